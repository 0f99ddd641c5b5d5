use crate::output::Output;
use crate::text::is_space;
use std::io::{ErrorKind, Read, Result, Write};
use std::str::from_utf8;

const BLOCK: usize = 1 << 16;

/// The bytes that have arrived and are not yet used. Offsets count from the first of them.
pub(crate) struct Buffer<'a> {
    source: Box<dyn Read + 'a>,
    bytes: Vec<u8>,
    start: usize,
    end: usize,
    ended: bool,
}

/// What stands at an offset. A character comes with its length in bytes.
#[derive(PartialEq)]
pub(crate) enum Next {
    Space(usize),
    Text(usize),
    End,
}

impl<'a> Buffer<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        Self { source: Box::new(source), bytes: Vec::new(), start: 0, end: 0, ended: false }
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    #[inline]
    pub fn skip(&mut self, length: usize) {
        self.start += length;
    }

    pub fn take(&mut self, length: usize) -> &[u8] {
        self.skip(length);
        &self.bytes[self.start - length..self.start]
    }

    /// Looks at one character, and waits only if it has not all arrived.
    #[inline]
    pub fn peek(&mut self, offset: usize) -> Result<Next> {
        match self.unread().get(offset) {
            Some(b'!'..=b'~') => Ok(Next::Text(1)),
            Some(b' ' | b'\n') => Ok(Next::Space(1)),
            _ => self.decode(offset),
        }
    }

    #[cold]
    fn decode(&mut self, offset: usize) -> Result<Next> {
        let mut length = 1;
        while self.unread().len() >= offset + length || self.refill()? {
            match from_utf8(&self.unread()[offset..offset + length]) {
                Ok(text) if text.starts_with(is_space) => return Ok(Next::Space(length)),
                Ok(_) => return Ok(Next::Text(length)),
                Err(error) if error.error_len().is_none() => length += 1,
                Err(_) => return Ok(Next::Text(1)),
            }
        }
        Ok(if length == 1 { Next::End } else { Next::Text(1) })
    }

    /// Waits for more bytes, after it shows what was written. Returns whether any came.
    fn refill(&mut self) -> Result<bool> {
        if self.ended {
            return Ok(false);
        }
        Output.flush()?;
        if self.start > 0 {
            self.bytes.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == self.bytes.len() {
            self.bytes.resize(self.end + BLOCK, 0);
        }
        let count = loop {
            match self.source.read(&mut self.bytes[self.end..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.end += count;
        self.ended = count == 0;
        Ok(!self.ended)
    }
}
