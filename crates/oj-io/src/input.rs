//! Input for a program that wants errors as values.

use crate::reader::{stdin_reader, unexpected, Reader};
use crate::Readable;
use std::io::{stdin, ErrorKind, Read, Result};

/// Reads words and lines as they arrive. Bad or missing input is an error that says what was expected.
///
/// ```
/// let mut input = oj_io::Input::new("2\r\nalice -7\r\nbob 1.5\r\n".as_bytes());
/// let count = input.read()?;
/// let scores: Vec<(String, f64)> = input.read_vec(count)?;
/// assert_eq!(scores, [("alice".into(), -7.0), ("bob".into(), 1.5)]);
/// assert!(input.at_end()?);
/// assert_eq!(input.read::<u8>().unwrap_err().kind(), std::io::ErrorKind::InvalidInput);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Input<'a>(Source<'a>);

enum Source<'a> {
    Stdin,
    Other(Reader, Box<dyn Read + 'a>),
}

impl<'a> Input<'a> {
    /// Reads standard input. Every reader of it goes on where the last one has stopped.
    pub fn stdin() -> Self {
        Self(Source::Stdin)
    }

    /// Reads `source`, such as a file or the bytes of a string.
    pub fn new(source: impl Read + 'a) -> Self {
        Self(Source::Other(Reader::default(), Box::new(Retrying(source))))
    }

    /// Returns whether only spaces and blank lines are left. The next read still sees them.
    pub fn at_end(&mut self) -> Result<bool> {
        self.with(Reader::at_end)
    }

    /// Reads a number, a word as a `String` or `char`, or a tuple of them.
    pub fn read<T: Readable>(&mut self) -> Result<T> {
        T::read_from(self)
    }

    /// Reads `count` values.
    pub fn read_vec<T: Readable>(&mut self, count: usize) -> Result<Vec<T>> {
        (0..count).map(|_| self.read()).collect()
    }

    /// Reads a word as bytes, which need not be UTF-8.
    pub fn read_bytes(&mut self) -> Result<Vec<u8>> {
        self.word(usize::MAX, |word| match word {
            [] => Err(unexpected("a word", b"")),
            word => Ok(word.into()),
        })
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
        self.with(Reader::line)
    }

    /// Gives the next word to `convert`. It is cut short once it has more than `limit` bytes.
    pub(crate) fn word<T>(
        &mut self,
        limit: usize,
        convert: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        self.with(|reader, source| convert(reader.word(source, limit)?))
    }

    /// Does `work` with the reader and its source. The reader of standard input is locked meanwhile.
    pub(crate) fn with<T>(&mut self, work: impl FnOnce(&mut Reader, &mut dyn Read) -> T) -> T {
        match &mut self.0 {
            Source::Stdin => work(&mut stdin_reader(), &mut stdin()),
            Source::Other(reader, source) => work(reader, source),
        }
    }
}

/// A source that is asked again when a read is interrupted.
struct Retrying<R>(R);

impl<R: Read> Read for Retrying<R> {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize> {
        loop {
            match self.0.read(bytes) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}
