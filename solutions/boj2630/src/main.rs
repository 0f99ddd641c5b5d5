//! BOJ 2630: the white and the blue pieces of a paper that is cut in four until each is plain.

use fractal_core::subdivide::{cut, is_power, Step};
use oj_io::{run, Input};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let mut input = Input::stdin();
        let n = input.read_if("N, a power of 2 from 1 to 4096", |n| {
            (n <= 4096 && is_power(n, 2)).then_some(n)
        })?;
        let mut paper = vec![vec![0i8; n]; n];
        for cell in paper.iter_mut().flatten() {
            *cell = input.read_in("a colour", 0..=1)?;
        }

        let steps = cut(&paper, 2)?;
        for colour in 0..=1 {
            let pieces = steps.iter().filter(|&&step| step == Step::Uniform(colour));
            writeln!(out, "{}", pieces.count())?;
        }
        Ok(())
    })
}
