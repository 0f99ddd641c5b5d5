//! Reads no further than a line's end.

use crate::{is_space, unexpected, Input, Output, Reader};
use std::io::{stdin, BufRead, Read, Result, Write};
use std::mem::take;
use std::ops::RangeInclusive;

/// Reads a line with one number, which `accept` converts or refuses.
pub fn read_number<T>(expected: &str, accept: impl Fn(usize) -> Option<T>) -> Result<T> {
    let line = Input::stdin().0.lock().unwrap().next_filled_line()?;
    line.parse().ok().and_then(accept).ok_or_else(|| unexpected(expected, line.as_bytes()))
}

/// The numbers on standard input, on any number of lines.
///
/// A line is read only when it is needed, so each value can be answered as it is typed.
#[derive(Debug, Default)]
pub struct Numbers(());

impl Numbers {
    /// Whether the input has ended.
    pub fn at_end(&mut self) -> Result<bool> {
        let input = Input::stdin();
        let mut reader = input.0.lock().unwrap();
        while reader.end < reader.bytes.len() || reader.fetch_line()? > 0 {
            match reader.space(&mut stdin())? {
                0 => return Ok(false),
                length => reader.end += length,
            }
        }
        Ok(true)
    }

    /// Reads the next number, which must be in `range`. An error calls it `name`.
    pub fn next_in(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let expected = format!("{name} from {} to {}", range.start(), range.end());
        self.next_if(&expected, |number| range.contains(&number).then_some(number))
    }

    /// Reads the next number, which `accept` converts or refuses.
    pub fn next_if<T>(&mut self, expected: &str, accept: impl Fn(usize) -> Option<T>) -> Result<T> {
        if self.at_end()? {
            return Err(unexpected(expected, b""));
        }
        Input::stdin().read_if(expected, accept)
    }
}

impl Reader {
    // The rest of the first line that is not blank, trimmed. It is empty at the end.
    fn next_filled_line(&mut self) -> Result<String> {
        loop {
            let is_whole = self.bytes[self.end..].contains(&b'\n');
            if !is_whole && self.fetch_line()? == 1 << 20 {
                return Err(unexpected("a line under 1 MiB", b"more"));
            }
            let length = (&self.bytes[self.end..]).read_until(b'\n', &mut vec![])?;
            let line = String::from_utf8_lossy(&self.bytes[self.end..][..length]);
            self.end += length;
            self.start = self.end;
            match line.trim_matches(is_space) {
                "" if length > 0 => {}
                text => return Ok(text.into()),
            }
        }
    }

    // Takes one line from std's `stdin`, which may then be read itself. Returns its length.
    fn fetch_line(&mut self) -> Result<usize> {
        if !self.ready {
            Output.flush()?;
        }
        self.end -= self.bytes.drain(..take(&mut self.start)).len();
        let mut source = stdin().lock().take(1 << 20);
        let ahead = source.fill_buf()?;
        // The first newline ends this line, and a second one the next.
        self.ready = ahead.split(|&byte| byte == b'\n').nth(2).is_some();
        // A terminal reports the end once, so it must not be read again.
        if ahead.is_empty() {
            return Ok(0);
        }
        source.read_until(b'\n', &mut self.bytes)
    }
}
