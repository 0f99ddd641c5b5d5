//! BOJ 2447: the Sierpinski carpet, N cells on a side.

use fractal_core::{read_number, run, CARPET};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let depth = read_number("a power of 3 from 1 to 59049", |n| {
            (0..=10).find(|&k| 3usize.pow(k) == n)
        })?;
        CARPET.at_depth(depth)?.write(out)
    })
}
