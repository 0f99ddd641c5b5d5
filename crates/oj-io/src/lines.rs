//! Reads lines, and looks ahead for the end of the input.

use crate::reader::{unexpected, Reader};
use std::io::{Read, Result};
use std::str::from_utf8;

impl Reader {
    /// Returns whether only spaces are left. It passes them, but leaves `start` where it was.
    pub(crate) fn at_end(&mut self, from: &mut dyn Read) -> Result<bool> {
        while let length @ 1.. = self.space(from)? {
            self.end += length;
        }
        Ok(self.end == self.bytes.len())
    }

    /// Reads a line, which must be there.
    pub(crate) fn line(&mut self, from: &mut dyn Read) -> Result<String> {
        self.next_line(from)?.ok_or_else(|| unexpected("a line", b""))
    }

    /// Reads a line without its ending, or `None` at the end of the input. After a word, it reads
    /// the rest of the word's line, or the next line if the rest is blank.
    pub(crate) fn next_line(&mut self, from: &mut dyn Read) -> Result<Option<String>> {
        let bytes = self.line_with_ending(from)?;
        let text = from_utf8(bytes).map_err(|_| unexpected("a line in UTF-8", bytes))?;
        let line = text.trim_start_matches('\u{feff}');
        Ok((!line.is_empty()).then(|| line.trim_end_matches(['\r', '\n']).into()))
    }

    fn line_with_ending(&mut self, from: &mut dyn Read) -> Result<&[u8]> {
        // Go back for the spaces that `at_end` has passed. Lengths count from `start`, since
        // reading more moves the bytes.
        let passed = self.end - self.start;
        self.end = self.start;
        self.leave_word(from, passed)?;
        let skipped = self.end - self.start;
        while self.space(from)? > 0 || self.end < self.bytes.len() {
            self.end += 1;
            if self.bytes[self.end - 1] == b'\n' {
                break;
            }
        }
        let line = self.start + skipped..self.end;
        // What `at_end` has passed beyond this line, it need not pass again.
        (self.start, self.end) = (line.end, line.end.max(self.start + passed));
        Ok(&self.bytes[line])
    }

    /// If the next `passed` bytes start with a word, goes past it and the spaces on its line.
    fn leave_word(&mut self, from: &mut dyn Read, passed: usize) -> Result<()> {
        while self.end - self.start < passed && self.space(from)? == 0 {
            self.end += 1;
        }
        while self.end > self.start && self.bytes[self.end - 1] != b'\n' {
            let length @ 1.. = self.space(from)? else { break };
            let newline = self.bytes[self.end..][..length].iter().position(|&byte| byte == b'\n');
            self.end += newline.map_or(length, |at| at + 1);
        }
        Ok(())
    }
}
