// Lines, and words as bytes.

use crate::{unexpected, Input, Reader};
use std::io::{Read, Result};
use std::str::from_utf8;

impl Input<'_> {
    /// Reads a word as bytes, which need not be UTF-8.
    pub fn read_bytes(&mut self) -> Result<Vec<u8>> {
        match self.0.lock().unwrap().word(&mut self.1, usize::MAX)? {
            [] => Err(unexpected("a word", b"")),
            word => Ok(word.into()),
        }
    }

    /// Reads a line, without its ending. A blank line counts, and a line keeps its spaces.
    ///
    /// After a word it reads the rest of that line, or the next line if the rest is blank.
    ///
    /// ```
    /// let mut input = oj_io::Input::new("1 \n a b\n2 c d\n".as_bytes());
    /// assert_eq!((input.read()?, input.read_line()?), (1, " a b".into()));
    /// assert_eq!((input.read()?, input.read_line()?), (2, "c d".into()));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn read_line(&mut self) -> Result<String> {
        let mut reader = self.0.lock().unwrap();
        let bytes = reader.line(&mut self.1)?;
        match from_utf8(bytes).map(|line| line.trim_start_matches('\u{feff}')) {
            Ok("") => Err(unexpected("a line", b"")),
            Ok(line) => Ok(line.trim_end_matches(['\r', '\n']).into()),
            Err(_) => Err(unexpected("a line in UTF-8", bytes)),
        }
    }
}

impl Reader {
    /// The next line, with its ending.
    fn line(&mut self, from: &mut dyn Read) -> Result<&[u8]> {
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
