//! BOJ 10993: N triangles, each upside down inside the last.

use fractal_core::{nested, read_number, run};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let n = read_number("a number from 1 to 15", |n| (1..=15).contains(&n).then_some(n))?;
        nested::write_triangles(n, out)
    })
}
