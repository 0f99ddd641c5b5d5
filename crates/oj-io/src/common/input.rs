/// Reads words as they arrive.
///
/// ```
/// let mut input = oj_io::Input::new("2\r\nalice -7\r\nbob 1.5\r\n".as_bytes());
/// let count = input.read()?;
/// let scores: Vec<(String, f64)> = input.read_vec(count)?;
/// assert_eq!(scores, [("alice".into(), -7.0), ("bob".into(), 1.5)]);
/// assert!(input.at_end()?);
///
/// // Bad or missing input is an error that says what was expected.
/// assert_eq!(input.read::<u8>().unwrap_err().kind(), std::io::ErrorKind::InvalidInput);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Input<'a>(Arc<Mutex<Reader>>, Box<dyn Read + 'a>);

impl Input<'_> {
    /// ```no_run
    /// // All readers of standard input share one place, so each goes on where the last has stopped.
    /// let (mut first, mut second) = (oj_io::Input::stdin(), oj_io::Input::stdin());
    /// let in_order: [u8; 3] = [first.read()?, second.read()?, first.read()?];
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn stdin() -> Self {
        static SHARED: OnceLock<Arc<Mutex<Reader>>> = OnceLock::new();
        Self(SHARED.get_or_init(Arc::default).clone(), Box::new(stdin()))
    }

    /// ```
    /// // Whether only spaces and blank lines are left. It takes nothing from the input.
    /// assert!(oj_io::Input::new(&b" \n\n"[..]).at_end()?);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn at_end(&mut self) -> Result<bool> {
        self.0.lock().unwrap().at_end(&mut self.1)
    }

    /// ```
    /// // Reads a number, a word as a `String` or `char`, or a tuple of them.
    /// let (name, age): (String, u8) = oj_io::Input::new(&b"alice 7"[..]).read()?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn read<T: Readable>(&mut self) -> Result<T> {
        T::read_from(self)
    }

    /// Reads `count` values.
    pub fn read_vec<T: Readable>(&mut self, count: usize) -> Result<Vec<T>> {
        (0..count).map(|_| self.read()).collect()
    }
}

// `bytes[start..end]` is the last word, if its line is not finished, and then any spaces that
// `at_end` has passed. `read_line` goes back for those.
#[derive(Default)]
struct Reader {
    bytes: Vec<u8>,
    start: usize,
    end: usize,
    // Whether std's `stdin` is known to hold a whole line. It cannot be asked without waiting.
    ready: bool,
}

impl Reader {
    #[inline]
    fn at_end(&mut self, from: &mut dyn Read) -> Result<bool> {
        while let length @ 1.. = self.space(from)? {
            self.end += length;
        }
        Ok(self.end == self.bytes.len())
    }

    // It is empty at the end, and gives up once it has over `limit` bytes.
    #[inline]
    fn word(&mut self, from: &mut dyn Read, limit: usize) -> Result<&[u8]> {
        let mut more = !self.at_end(from)?;
        self.start = self.end;
        while more && self.end - self.start <= limit {
            let rest = self.bytes[self.end + 1..].iter();
            self.end += 1 + rest.take_while(|b| b.is_ascii_graphic()).count();
            more = self.space(from)? == 0 && self.end < self.bytes.len();
        }
        Ok(&self.bytes[self.start..self.end])
    }

    /// The length of spaces at `end`.
    fn space(&mut self, from: &mut dyn Read) -> Result<usize> {
        match self.bytes.get(self.end) {
            Some(b'!'..=0xbf) => Ok(0),
            Some(b' ' | b'\n') => Ok(1),
            _ => self.refill(from),
        }
    }

    // The same for any other character, or for one that has not arrived yet.
    #[cold]
    fn refill(&mut self, from: &mut dyn Read) -> Result<usize> {
        let rest = &self.bytes[self.end..];
        let text = String::from_utf8_lossy(&rest[..rest.len().min(4)]);
        // With either of these, no whole character has arrived.
        if !matches!(&*text, "" | "\u{fffd}") {
            return Ok(text.len() - text.trim_start_matches(is_space).len());
        }
        Output.flush()?;
        self.ready = false;
        self.end -= self.bytes.drain(..take(&mut self.start)).len();
        let mut block = vec![0; 1 << 16];
        let count = from.read(&mut block)?;
        self.bytes.extend(&block[..count]);
        if count > 0 {
            self.space(from)
        } else {
            Ok(0)
        }
    }
}

fn is_space(c: char) -> bool {
    // U+FEFF is the byte-order mark.
    c.is_whitespace() || c == '\u{feff}'
}

fn unexpected(what: &str, word: &[u8]) -> Error {
    let word = if word.is_empty() { b"nothing" } else { word };
    let text = String::from_utf8_lossy(word).escape_debug().to_string();
    Error::new(ErrorKind::InvalidInput, format!("expected {what}, found {text:.50}"))
}
