//! BOJ 16505: the right-angled Sierpinski triangle, 2^N rows high.

use fractal_core::{read_number, run, RIGHT_TRIANGLE};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let depth = read_number("a number from 0 to 16", |n| (n <= 16).then_some(n as u32))?;
        RIGHT_TRIANGLE.at_depth(depth)?.write(out)
    })
}
