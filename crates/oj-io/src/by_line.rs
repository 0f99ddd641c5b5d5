//! Reads no further than a line's end.

use crate::output::Output;
use crate::text::{describe_range, is_space, unexpected};
use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{stdin, BufRead, Error, ErrorKind, Read, Result, Write};
use std::ops::RangeInclusive;

/// Reads a line with one number, which `accept` converts or refuses.
pub fn read_number<T>(expected: &str, accept: impl Fn(usize) -> Option<T>) -> Result<T> {
    let line = next_line()?;
    line.parse().ok().and_then(accept).ok_or_else(|| unexpected(expected, &line))
}

/// The numbers on standard input, on any number of lines.
///
/// A line is read only when it is needed, so each value can be answered as it is typed.
#[derive(Debug, Default)]
pub struct Numbers {
    words: VecDeque<String>,
}

impl Numbers {
    /// Whether the input has ended.
    pub fn at_end(&mut self) -> Result<bool> {
        if self.words.is_empty() {
            let line = next_line()?;
            let words = line.split(is_space).filter(|word| !word.is_empty());
            self.words.extend(words.map(String::from));
        }
        Ok(self.words.is_empty())
    }

    /// Reads the next number, which must be in `range`. An error calls it `name`.
    pub fn next_in(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let expected = describe_range(name, &range);
        self.next_if(&expected, |number| range.contains(&number).then_some(number))
    }

    /// Reads the next number, which `accept` converts or refuses.
    pub fn next_if<T>(&mut self, expected: &str, accept: impl Fn(usize) -> Option<T>) -> Result<T> {
        self.at_end()?;
        let word = self.words.pop_front().unwrap_or_default();
        word.parse().ok().and_then(accept).ok_or_else(|| unexpected(expected, &word))
    }
}

// Whether the buffer of std's `stdin` lacks a whole line. It cannot be asked without waiting.
thread_local!(static MAY_WAIT: Cell<bool> = true.into());

// The next line that is not blank, or an empty one at the end.
fn next_line() -> Result<String> {
    loop {
        if MAY_WAIT.get() {
            Output.flush()?;
        }
        let mut input = stdin().lock().take(1 << 20);
        let ahead = input.fill_buf()?;
        // The first newline ends this line, and a second one the next.
        MAY_WAIT.set(ahead.split(|&byte| byte == b'\n').nth(2).is_none());
        let mut bytes = Vec::new();
        // A terminal reports the end once, so it must not be read again.
        if !ahead.is_empty() {
            input.read_until(b'\n', &mut bytes)?;
        }
        if input.limit() == 0 {
            return Err(Error::new(ErrorKind::InvalidInput, "expected a line under 1 MiB"));
        }
        let line = String::from_utf8_lossy(&bytes).trim_matches(is_space).to_string();
        if bytes.is_empty() || !line.is_empty() {
            return Ok(line);
        }
    }
}
