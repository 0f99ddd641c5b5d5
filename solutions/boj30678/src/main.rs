//! BOJ 30678: a star made of stars, N levels deep.

use fractal_core::{read_number, run, STAR};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let depth = read_number("a number from 0 to 7", |n| (n <= 7).then_some(n as u32))?;
        STAR.at_depth(depth)?.write(out)
    })
}
