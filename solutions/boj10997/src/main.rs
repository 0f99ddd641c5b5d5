//! BOJ 10997: a square spiral of N turns.

use fractal_core::{nested, read_number, run};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let n =
            read_number("a number from 1 to 10000", |n| (1..=10_000).contains(&n).then_some(n))?;
        nested::write_spiral(n, out)
    })
}
