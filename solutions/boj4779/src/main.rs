//! BOJ 4779: the Cantor set after N steps, for each N to the end of the input.

use fractal_core::{run, Numbers, CANTOR};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let mut input = Numbers::default();
        loop {
            let depth = input.next_in("N", 0..=16)?;
            CANTOR.at_depth(depth as u32)?.write(&mut *out)?;
            if input.at_end()? {
                return Ok(());
            }
        }
    })
}
