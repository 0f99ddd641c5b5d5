// Values that are refused by name when they break a rule.

use crate::{unexpected, Input, Word};
use std::fmt::Display;
use std::io::{Error, Result};
use std::ops::RangeInclusive;
use std::str::from_utf8;

impl Input<'_> {
    /// Reads a value that must be in `range`. An error calls it `name`.
    ///
    /// ```
    /// let error = oj_io::Input::new(&b"16"[..]).read_in("N", 1..=15).unwrap_err();
    /// assert_eq!(error.to_string(), "expected N from 1 to 15, found 16");
    /// ```
    pub fn read_in<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: Word + PartialOrd + Display + Copy,
    {
        let value = self.try_read()?.filter(|value| range.contains(value));
        let (low, high) = range.into_inner();
        value.ok_or_else(|| self.refuse(&format!("{name} from {low} to {high}")))
    }

    /// Reads a value, which `accept` converts or refuses.
    pub fn read_if<T: Word, U>(
        &mut self,
        expected: &str,
        accept: impl Fn(T) -> Option<U>,
    ) -> Result<U> {
        self.try_read()?.and_then(accept).ok_or_else(|| self.refuse(expected))
    }

    /// `None` if the next word is no `T`.
    fn try_read<T: Word>(&mut self) -> Result<Option<T>> {
        // Not through `read`, which would bring the tuples into the bundle.
        let mut reader = self.0.lock().unwrap();
        let word = from_utf8(reader.word(&mut self.1, T::LONGEST)?).unwrap_or_default();
        let is_whole = (1..=T::LONGEST).contains(&word.len());
        Ok(if is_whole { T::from_word(word) } else { None })
    }

    /// The error for the word that was read last.
    fn refuse(&self, expected: &str) -> Error {
        let reader = self.0.lock().unwrap();
        unexpected(expected, &reader.bytes[reader.start..reader.end])
    }
}
