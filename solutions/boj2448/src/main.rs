//! BOJ 2448: the Sierpinski triangle, N rows high.

use fractal_core::{read_number, run, TRIANGLE};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let depth = read_number("3 times a power of 2, from 3 to 49152", |n| {
            (0..=14).find(|&k| 3 << k == n)
        })?;
        TRIANGLE.at_depth(depth)?.write(out)
    })
}
