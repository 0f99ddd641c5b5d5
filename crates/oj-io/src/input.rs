use crate::buffer::{Buffer, Next};
use crate::text::{describe_range, unexpected};
use crate::{Readable, Word};
use std::fmt::Display;
use std::io::{stdin, Read, Result};
use std::ops::RangeInclusive;
use std::str::from_utf8;

/// Reads words and lines as they arrive. It keeps what it reads ahead, so make only one.
///
/// Bad or missing input is an error of kind `InvalidInput` that says what was expected.
///
/// ```
/// let mut input = oj_io::Input::new("2\r\nalice -7\r\nbob 1.5\r\n".as_bytes());
/// let count = input.read()?;
/// let scores: Vec<(String, f64)> = input.read_vec(count)?;
/// assert_eq!(scores, [("alice".into(), -7.0), ("bob".into(), 1.5)]);
/// assert!(input.at_end()?);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Input<'a> {
    buffer: Buffer<'a>,
    // Whether a word has been taken from the current line.
    mid_line: bool,
    // How many bytes ahead `at_end` has found to be spaces, so that it passes each only once.
    known_spaces: usize,
}

impl<'a> Input<'a> {
    /// Reads standard input.
    pub fn stdin() -> Self {
        Self::new(stdin())
    }

    /// Reads `source`, such as a file or the bytes of a string.
    pub fn new(source: impl Read + 'a) -> Self {
        Self { buffer: Buffer::new(source), mid_line: false, known_spaces: 0 }
    }

    /// Whether only spaces and blank lines are left. It takes nothing from the input.
    pub fn at_end(&mut self) -> Result<bool> {
        loop {
            match self.buffer.peek(self.known_spaces)? {
                Next::Space(length) => self.known_spaces += length,
                next => return Ok(next == Next::End),
            }
        }
    }

    /// Reads a number, a word as a `String` or `char`, or a tuple of them.
    #[inline]
    pub fn read<T: Readable>(&mut self) -> Result<T> {
        T::read_from(self)
    }

    /// Reads `count` values.
    pub fn read_vec<T: Readable>(&mut self, count: usize) -> Result<Vec<T>> {
        (0..count).map(|_| self.read()).collect()
    }

    /// Reads a value that must be in `range`. An error calls it `name`.
    ///
    /// ```
    /// let error = oj_io::Input::new(&b"16"[..]).read_in("N", 1..=15).unwrap_err();
    /// assert_eq!(error.to_string(), "expected N from 1 to 15, found 16");
    /// ```
    #[inline(always)]
    pub fn read_in<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: Word + PartialOrd + Display + Copy,
    {
        let (low, high) = range.into_inner();
        let accept = move |value| (low <= value && value <= high).then_some(value);
        self.convert(move || describe_range(name, &(low..=high)), accept)
    }

    /// Reads a value, which `accept` converts or refuses.
    pub fn read_if<T: Word, U>(
        &mut self,
        expected: &str,
        accept: impl Fn(T) -> Option<U>,
    ) -> Result<U> {
        self.convert(|| expected.into(), accept)
    }

    /// Reads a word as bytes, which need not be UTF-8.
    pub fn read_bytes(&mut self) -> Result<Vec<u8>> {
        match self.next_word(usize::MAX)? {
            [] => Err(unexpected("a word", "")),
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
        while self.mid_line {
            let Next::Space(length) = self.buffer.peek(0)? else { break };
            self.mid_line = self.consume(length) != b"\n";
        }
        self.mid_line = false;
        let mut length = 0;
        while let Next::Space(more) | Next::Text(more) = self.buffer.peek(length)? {
            length += more;
            if self.buffer.unread()[length - 1] == b'\n' {
                break;
            }
        }
        let bytes = self.consume(length);
        let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        match from_utf8(line) {
            Ok("") => Err(unexpected("a line", "")),
            Ok(line) => Ok(line.trim_end_matches(['\r', '\n']).into()),
            Err(_) => Err(unexpected("a line in UTF-8", &String::from_utf8_lossy(line))),
        }
    }

    /// Takes a plain integer straight from the buffer, and leaves the rest to `str::parse`.
    #[inline(always)]
    pub(crate) fn convert<T: Word, U>(
        &mut self,
        expected: impl Fn() -> String,
        accept: impl Fn(T) -> Option<U>,
    ) -> Result<U> {
        if let Some((value, length)) = T::scan(self.buffer.unread()) {
            if let Some(accepted) = accept(value) {
                (self.mid_line, self.known_spaces) = (true, 0);
                self.buffer.skip(length);
                return Ok(accepted);
            }
        }
        self.parse(expected, accept)
    }

    #[cold]
    fn parse<T: Word, U>(
        &mut self,
        expected: impl Fn() -> String,
        accept: impl Fn(T) -> Option<U>,
    ) -> Result<U> {
        let word = self.next_word(T::LONGEST)?;
        let is_whole = (1..=T::LONGEST).contains(&word.len());
        let value = from_utf8(word).ok().filter(|_| is_whole).and_then(T::from_word);
        let refuse = || unexpected(&expected(), &String::from_utf8_lossy(word));
        value.and_then(accept).ok_or_else(refuse)
    }

    /// The next word, which is empty at the end. Gives up once it has over `longest` bytes.
    fn next_word(&mut self, longest: usize) -> Result<&[u8]> {
        while let Next::Space(length) = self.buffer.peek(0)? {
            self.consume(length);
        }
        let mut length = 0;
        while length <= longest {
            let Next::Text(more) = self.buffer.peek(length)? else { break };
            length += more;
        }
        self.mid_line = true;
        Ok(self.consume(length))
    }

    fn consume(&mut self, length: usize) -> &[u8] {
        self.known_spaces = self.known_spaces.saturating_sub(length);
        self.buffer.take(length)
    }
}
