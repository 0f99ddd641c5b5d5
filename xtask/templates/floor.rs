//! The write floor: reads a count, and prints that many bytes from one ready 64 KiB buffer.

use std::io::{self, Write};

const BLOCK: usize = 1 << 16;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let count: usize = input.trim().parse().expect("a number of bytes");
    // Newlines, because `Stdout` passes whole lines on without copying them.
    let buffer = vec![b'\n'; BLOCK];
    let mut out = io::stdout().lock();
    for start in (0..count).step_by(BLOCK) {
        out.write_all(&buffer[..BLOCK.min(count - start)])?;
    }
    Ok(())
}
