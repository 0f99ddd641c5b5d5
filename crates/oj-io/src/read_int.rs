// A shortcut for plain integers. It may decline any word, and `str::parse` then decides.

use crate::Input;
use std::io::Result;
use std::ops::RangeInclusive;

impl Input<'_> {
    /// As `read_in`, but faster.
    ///
    /// ```
    /// assert_eq!(oj_io::Input::new(&b"-15"[..]).read_int("N", -20..=20)?, -15);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[inline(always)]
    pub fn read_int(&mut self, name: &str, range: RangeInclusive<i64>) -> Result<i64> {
        let mut reader = self.0.lock().unwrap();
        match scan_integer(&reader.bytes[reader.end..]) {
            Some((value, length)) if range.contains(&value) => {
                reader.end += length;
                // Its last digit stands for the word.
                reader.start = reader.end - 1;
                Ok(value)
            }
            _ => {
                drop(reader);
                self.read_in(name, range)
            }
        }
    }
}

/// Scans spaces, a minus and up to 18 digits, and returns the value and the bytes that it took.
///
/// It declines anything else, and whatever is near the end of `bytes`.
#[inline(always)]
fn scan_integer(bytes: &[u8]) -> Option<(i64, usize)> {
    let spaces = bytes.iter().position(|byte| !byte.is_ascii_whitespace())?;
    if bytes[spaces] != b'-' {
        return scan_digits(bytes, spaces);
    }
    scan_digits(bytes, spaces + 1).map(|(value, end)| (-value, end))
}

#[inline(always)]
fn scan_digits(bytes: &[u8], start: usize) -> Option<(i64, usize)> {
    let window: &[u8; 19] = bytes.get(start..start + 19)?.try_into().ok()?;
    let (mut value, mut count) = scan_eight(window[..8].try_into().ok()?)?;
    while !window[count].is_ascii_whitespace() {
        if count == 18 || !window[count].is_ascii_digit() {
            return None;
        }
        value = 10 * value + i64::from(window[count] - b'0');
        count += 1;
    }
    Some((value, start + count))
}

/// The value and number of the digits that start `text`, which it treats as one `u64`.
///
/// The XOR makes each digit 0 to 9, and any other byte has its top bit set or gets it from adding
/// 0x76. The shift drops what follows the digits, and fails if there are none. Each step after
/// that joins neighbours: digits to pairs, pairs to fours, and fours to the whole.
#[inline(always)]
fn scan_eight(text: [u8; 8]) -> Option<(i64, usize)> {
    let bytes = u64::from_le_bytes(text) ^ 0x3030_3030_3030_3030;
    let others = (bytes | bytes.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080;
    let count = others.trailing_zeros() / 8;
    let ones = bytes.checked_shl(64 - 8 * count)?;
    let pairs = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let whole = (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff;
    Some((whole as i64, count as usize))
}
