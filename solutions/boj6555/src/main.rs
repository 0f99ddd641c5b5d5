//! BOJ 6555: the Sierpinski triangle drawn with lines, for each n until 0.

use fractal_core::LINE_TRIANGLE;
use oj_io::{run, Input};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let mut input = Input::stdin();
        loop {
            let n = input.read_in("n", 0..=15)?;
            if n == 0 {
                return Ok(());
            }
            LINE_TRIANGLE.at_depth(n - 1)?.write(&mut *out)?;
            writeln!(out)?;
            if input.at_end()? {
                return Ok(());
            }
        }
    })
}
