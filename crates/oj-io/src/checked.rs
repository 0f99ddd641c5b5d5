//! Reads values that are refused by name when they break a rule.

use crate::readable::parse_word;
use crate::reader::unexpected;
use crate::{Input, Word};
use std::fmt::Display;
use std::io::Result;
use std::ops::RangeInclusive;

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
        self.word(T::LONGEST, |word| {
            let (low, high) = (range.start(), range.end());
            let value = parse_word(word).filter(|value| range.contains(value));
            value.ok_or_else(|| unexpected(&format!("{name} from {low} to {high}"), word))
        })
    }

    /// Reads a value, which `accept` converts or refuses.
    pub fn read_if<T: Word, U>(
        &mut self,
        expected: &str,
        accept: impl Fn(T) -> Option<U>,
    ) -> Result<U> {
        // The word is copied so that `accept` runs with no lock held, and may itself read.
        let word = self.word(T::LONGEST, |word| Ok(word.to_vec()))?;
        parse_word(&word).and_then(accept).ok_or_else(|| unexpected(expected, &word))
    }
}
