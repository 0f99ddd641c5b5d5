//! A shortcut for plain integers. It may decline any word, and `str::parse` then decides.

use crate::reader::Reader;
use crate::Input;
use std::io::Result;
use std::ops::RangeInclusive;

impl Input<'_> {
    /// Reads a row of integers in `range`, and any more that have arrived, up to `most` rows.
    ///
    /// It gives the errors of `read_in`, and is much faster, since it takes no lock for each number.
    ///
    /// ```
    /// let mut input = oj_io::Input::new(&b"1 2  3 -4"[..]);
    /// let mut pairs = Vec::new();
    /// while pairs.len() < 2 {
    ///     pairs.extend(input.read_rows(["A", "B"], -9..=9, 2 - pairs.len())?);
    /// }
    /// assert_eq!(pairs, [[1, 2], [3, -4]]);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn read_rows<const N: usize>(
        &mut self,
        names: [&str; N],
        range: RangeInclusive<i64>,
        most: usize,
    ) -> Result<Vec<[i64; N]>> {
        // 1,024 rows stay in the processor's cache.
        let mut rows = vec![[0; N]; most.min(1024)];
        let Some((first, others)) = rows.split_first_mut() else { return Ok(rows) };
        for (value, name) in first.iter_mut().zip(names) {
            *value = self.read_in(name, range.clone())?;
        }
        let more = self.with(|reader, _| scan_rows(reader, &range, others));
        rows.truncate(1 + more);
        Ok(rows)
    }
}

/// Fills as many of `rows` as have arrived whole, and returns how many that is.
#[inline(always)]
fn scan_rows<const N: usize>(
    reader: &mut Reader,
    range: &RangeInclusive<i64>,
    rows: &mut [[i64; N]],
) -> usize {
    let (mut count, mut end) = (0, reader.end);
    for row in rows {
        let Some(length) = scan_row(&reader.bytes[end..], range, row) else { break };
        (count, end) = (count + 1, end + length);
    }
    if end > reader.end {
        // Its last digit stands for the last word.
        (reader.start, reader.end) = (end - 1, end);
    }
    count
}

/// Fills `row`, and returns the bytes that it took.
#[inline(always)]
fn scan_row(bytes: &[u8], range: &RangeInclusive<i64>, row: &mut [i64]) -> Option<usize> {
    let mut end = 0;
    for place in row {
        let (value, length) = scan_integer(&bytes[end..]).filter(|it| range.contains(&it.0))?;
        (*place, end) = (value, end + length);
    }
    Some(end)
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
