//! BOJ 4779: the Cantor set after N steps, for each N to the end of the input.

use fractal_core::CANTOR;
use oj_io::{run, Input};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let mut input = Input::stdin();
        loop {
            let depth = input.read_in("N", 0..=16)?;
            CANTOR.at_depth(depth)?.write(&mut *out)?;
            if input.at_end()? {
                return Ok(());
            }
        }
    })
}
