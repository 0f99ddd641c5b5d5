//! Writes integers four digits at a time.

use std::fmt::Display;
use std::io::{Result, Write};

/// Writes integers as `write!` does, but faster.
///
/// ```
/// use oj_io::WriteInt;
///
/// let mut out = Vec::new();
/// out.writeln_int(-12)?;
/// out.writeln_ints(&[1, 2, 3])?;
/// out.write_int(u128::MAX)?;
/// assert_eq!(out, format!("-12\n1 2 3\n{}", u128::MAX).as_bytes());
/// # Ok::<(), std::io::Error>(())
/// ```
pub trait WriteInt: Write {
    /// Writes `value`.
    #[inline]
    fn write_int(&mut self, value: impl TryInto<i64> + Display + Copy) -> Result<()> {
        write_ended(self, value, b"")
    }

    /// Writes `value` and a newline.
    #[inline]
    fn writeln_int(&mut self, value: impl TryInto<i64> + Display + Copy) -> Result<()> {
        write_ended(self, value, b"\n")
    }

    /// Writes a line of `values`, with a space between them.
    fn writeln_ints(&mut self, values: &[impl TryInto<i64> + Display + Copy]) -> Result<()> {
        let Some((&last, others)) = values.split_last() else {
            return self.write_all(b"\n");
        };
        others.iter().try_for_each(|&value| write_ended(self, value, b" "))?;
        self.writeln_int(last)
    }
}

impl<W: Write + ?Sized> WriteInt for W {}

/// Writes `value` and then `end`, which is one byte or none, in a single call.
#[inline]
fn write_ended(
    out: &mut (impl Write + ?Sized),
    value: impl TryInto<i64> + Display + Copy,
    end: &[u8],
) -> Result<()> {
    let Ok(small) = value.try_into() else {
        write!(out, "{value}")?;
        return out.write_all(end);
    };
    // Room for five groups of digits and the end. It fills from the right.
    let mut text = [0; 21];
    let text = &mut text[..20 + end.len()];
    text[20..].copy_from_slice(end);
    let (mut start, mut rest) = (16, small.unsigned_abs());
    while rest >= 10_000 {
        text[start..start + 4].copy_from_slice(&GROUPS[(rest % 10_000) as usize]);
        start -= 4;
        rest /= 10_000;
    }
    text[start..start + 4].copy_from_slice(&GROUPS[rest as usize]);
    let leading_zeros = [1000, 100, 10].iter().filter(|&&power| rest < power);
    start += leading_zeros.count();
    if small < 0 {
        start -= 1;
        text[start] = b'-';
    }
    out.write_all(&text[start..])
}

/// The digits of 0000 to 9999.
static GROUPS: [[u8; 4]; 10_000] = {
    let mut groups = [*b"0000"; 10_000];
    let mut n = 0;
    while n < 10_000 {
        groups[n] = [digit(n / 1000), digit(n / 100), digit(n / 10), digit(n)];
        n += 1;
    }
    groups
};

const fn digit(n: usize) -> u8 {
    b'0' + (n % 10) as u8
}
