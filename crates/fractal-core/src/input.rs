use super::error::invalid;
use std::collections::VecDeque;
use std::io::{stdin, BufRead, Error, Read, Result};
use std::ops::RangeInclusive;

/// Reads a line with one number, which `accept` converts or refuses.
pub fn read_number<T>(expected: &str, accept: impl Fn(usize) -> Option<T>) -> Result<T> {
    let line = next_line()?;
    let number = line.trim().parse().ok().and_then(accept);
    number.ok_or_else(|| unexpected(expected, line.trim()))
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
            self.words.extend(line.split_whitespace().map(String::from));
        }
        Ok(self.words.is_empty())
    }

    /// Reads the next number, which must be in `range`. An error calls it `name`.
    pub fn next_in(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let expected = format!("{name} from {} to {}", range.start(), range.end());
        self.next_if(&expected, |number| range.contains(&number).then_some(number))
    }

    /// Reads the next number, which `accept` converts or refuses.
    pub fn next_if<T>(&mut self, expected: &str, accept: impl Fn(usize) -> Option<T>) -> Result<T> {
        self.at_end()?;
        let word = self.words.pop_front().unwrap_or_default();
        let number = word.parse().ok().and_then(accept);
        number.ok_or_else(|| unexpected(expected, &word))
    }
}

fn unexpected(expected: &str, text: &str) -> Error {
    let found = if text.is_empty() { "nothing" } else { text };
    let found = found.escape_debug().to_string();
    invalid(&format!("expected {expected}, found {found:.50}"))
}

/// The next line that is not blank, or an empty one at the end.
fn next_line() -> Result<String> {
    loop {
        let mut bytes = Vec::new();
        let mut input = stdin().lock().take(1 << 20);
        input.read_until(b'\n', &mut bytes)?;
        if input.limit() == 0 {
            return Err(invalid("expected a line under 1 MiB"));
        }
        let line = String::from_utf8_lossy(&bytes).replace('\u{feff}', " ");
        if bytes.is_empty() || !line.trim().is_empty() {
            return Ok(line);
        }
    }
}
