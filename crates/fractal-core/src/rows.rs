use std::io::{Result, Write};

// Measured: half of this costs more system calls, and twice as much more page faults.
const BLOCK: usize = 1 << 17;

// Writes the rows that `draw` appends, in whole pages.
pub(crate) fn write_rows(
    mut out: impl Write,
    height: usize,
    draw: impl Fn(&mut Vec<u8>, usize),
) -> Result<()> {
    let mut buffer = Vec::with_capacity(2 * BLOCK);
    for row in 0..height {
        draw(&mut buffer, row);
        buffer.push(b'\n');
        let full = buffer.len() / BLOCK * BLOCK;
        out.write_all(&buffer[..full])?;
        buffer.drain(..full);
    }
    out.write_all(&buffer)?;
    out.flush()
}
