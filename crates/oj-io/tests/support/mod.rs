use fastrand::Rng;
use std::io::{ErrorKind, Read, Result};

/// What people and their editors put between words.
pub const SPACES: [&str; 9] =
    [" ", " ", "\n", "\r\n", " \t\n\n ", "\u{a0}", "\u{3000}", "\u{feff}", "\u{b}"];

/// A source that gives its bytes in pieces of random length, and is sometimes interrupted.
pub struct Pieces<'a> {
    bytes: &'a [u8],
    longest: usize,
    random: Rng,
}

impl<'a> Pieces<'a> {
    pub fn new(bytes: &'a [u8], seed: u64) -> Self {
        let longest = [1, 7, 60, 1000][seed as usize % 4];
        Self { bytes, longest, random: Rng::with_seed(seed) }
    }
}

impl Read for Pieces<'_> {
    fn read(&mut self, room: &mut [u8]) -> Result<usize> {
        if self.random.u8(..10) == 0 {
            return Err(ErrorKind::Interrupted.into());
        }
        let length = self.random.usize(1..=self.longest).min(room.len());
        self.bytes.read(&mut room[..length])
    }
}
