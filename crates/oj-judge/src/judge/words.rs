//! Compares word by word, ignoring the amount of whitespace, with an optional tolerance for
//! numbers.

use super::cause;
use super::difference::{first_mismatch, lines, Difference, Position};
use crate::project::Tolerance;
use crate::text::printable;

#[derive(Clone, Copy)]
pub struct Rule {
    /// Whether lines must break between the same words.
    pub by_line: bool,
    /// The error that a number may have. With `None`, numbers are compared as text.
    pub tolerance: Option<Tolerance>,
}

impl Rule {
    /// Returns the first difference, or `None` if the output is accepted.
    pub fn compare<'a>(self, expected: &'a [u8], output: &'a [u8]) -> Option<Difference<'a>> {
        let (expected, output) = first_mismatch(words(expected), words(output), |want, got| {
            self.agree(want.map_or(&[], word), got.map_or(&[], word))
                && (!self.by_line || want.map(starts_line) == got.map(starts_line))
        })?;
        let cause = match (expected.map(word), output.map(word)) {
            (Some(want), Some(got)) if self.agree(want, got) => {
                Some("the lines break at another place".into())
            }
            (Some(want), Some(got)) => self.cause(want, got),
            _ => cause::of_lines(expected, output),
        };
        Some(Difference { expected, output, cause })
    }

    /// Returns a tolerance that would accept the output, if only the last digits of decimals
    /// differ.
    pub fn suggest_tolerance(self, expected: &[u8], output: &[u8]) -> Option<f64> {
        let is_decimal = |word: &[u8]| word.contains(&b'.');
        let mut pairs = words(expected).map(word).zip(words(output).map(word));
        let only_decimals = pairs.all(|(a, b)| self.agree(a, b) || is_decimal(a) || is_decimal(b));
        if !only_decimals || self.compare(expected, output).is_none() {
            return None;
        }
        [1e-6, 1e-5, 1e-4, 1e-3, 1e-2].into_iter().find(|&tolerance| {
            Self { tolerance: Some(Tolerance::of(tolerance)), ..self }
                .compare(expected, output)
                .is_none()
        })
    }

    fn agree(self, want: &[u8], got: &[u8]) -> bool {
        if want == got {
            return true;
        }
        let (Some(tolerance), Some(want), Some(got)) = (self.tolerance, number(want), number(got))
        else {
            return false;
        };
        // Allow for floating-point rounding, so that an error of exactly the tolerance is accepted.
        let rounding = 2.0 * f64::EPSILON * want.abs().max(1.0);
        (want - got).abs() <= tolerance.absolute.max(tolerance.relative * want.abs()) + rounding
    }

    fn cause(self, want: &[u8], got: &[u8]) -> Option<String> {
        if want.eq_ignore_ascii_case(got) {
            return Some("the words differ only in upper and lower case".into());
        }
        let tolerance = number(want).and(number(got)).and(self.tolerance)?;
        let [want, got] = [want, got].map(|word| printable(&String::from_utf8_lossy(word)));
        Some(format!("{got:.40} is not within {tolerance} of {want:.40}"))
    }
}

pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Returns the position at which each word starts.
fn words(text: &[u8]) -> impl Iterator<Item = Position<'_>> {
    lines(text).flat_map(|position| {
        let line = position.line;
        let starts =
            move |&at: &usize| !is_space(&line[at]) && (at == 0 || is_space(&line[at - 1]));
        let offsets = (0..line.len()).filter(starts);
        offsets.map(move |offset| Position { offset, ..position })
    })
}

fn starts_line(position: Position) -> bool {
    position.line[..position.offset].iter().all(is_space)
}

/// Returns the word that starts at `position`.
fn word(position: Position<'_>) -> &[u8] {
    position.rest().split(is_space).next().unwrap_or_default()
}

fn number(word: &[u8]) -> Option<f64> {
    let number: f64 = std::str::from_utf8(word).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}
