//! BOJ 1780: the pieces of -1, 0 and 1 in a paper that is cut in nine until each is uniform.

use fractal_core::subdivide::{cut, is_power, Step};
use oj_io::{run, Input};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let mut input = Input::stdin();
        let n = input.read_if("N, a power of 3 from 1 to 6561", |n| {
            (n <= 6561 && is_power(n, 3)).then_some(n)
        })?;
        let mut paper = vec![vec![0i8; n]; n];
        for cell in paper.iter_mut().flatten() {
            *cell = input.read_in("a number", -1..=1)?;
        }

        let steps = cut(&paper, 3)?;
        for number in -1..=1 {
            let pieces = steps.iter().filter(|&&step| step == Step::Uniform(number));
            writeln!(out, "{}", pieces.count())?;
        }
        Ok(())
    })
}
