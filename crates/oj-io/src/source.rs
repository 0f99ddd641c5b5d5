// Input from somewhere other than standard input.

use crate::Input;
use std::io::{ErrorKind, Read, Result};

impl<'a> Input<'a> {
    /// Reads `source`, such as a file or the bytes of a string.
    pub fn new(source: impl Read + 'a) -> Self {
        Self(Default::default(), Box::new(Patient(source)))
    }
}

/// Asks again when a read is interrupted.
struct Patient<R>(R);

impl<R: Read> Read for Patient<R> {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize> {
        loop {
            match self.0.read(bytes) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}
