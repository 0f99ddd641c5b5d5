//! BOJ 6555: the Sierpinski triangle drawn with lines, for each n until 0.

use fractal_core::{run, Numbers, LINE_TRIANGLE};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let mut input = Numbers::default();
        loop {
            let n = input.next_in("n", 0..=15)?;
            if n == 0 {
                return Ok(());
            }
            LINE_TRIANGLE.at_depth(n as u32 - 1)?.write(&mut *out)?;
            writeln!(out)?;
            if input.at_end()? {
                return Ok(());
            }
        }
    })
}
