//! Compares with a sample whose trailing spaces were stripped, as Competitive Companion and
//! archives do.

use super::{compare, Finding};
use crate::project::Settings;

/// Compares the texts after removing the trailing spaces and tabs from every line of both.
pub fn compare(expected: &[u8], output: &[u8], settings: &Settings) -> Option<Finding> {
    let [expected, output] = [expected, output].map(without_trailing_spaces);
    compare::compare(&expected, &output, settings)
}

/// Returns whether an accepted output might still fail at the judge because of trailing spaces.
pub fn may_matter(expected: &[u8], output: &[u8], settings: &Settings) -> bool {
    if !settings.sees_spaces() || settings.tolerance.is_some() {
        return false;
    }
    is_picture(expected) || compare::compare(expected, output, settings).is_some()
}

pub fn without_trailing_spaces(text: &[u8]) -> Vec<u8> {
    let trim = |line: &'_ [u8]| -> usize {
        line.iter().rposition(|byte| !matches!(byte, b' ' | b'\t')).map_or(0, |last| last + 1)
    };
    let lines = text.split(|&byte| byte == b'\n').map(|line| &line[..trim(line)]);
    lines.collect::<Vec<_>>().join(&b'\n')
}

/// Returns whether the text looks like ASCII art. The judge's answer may then be padded with
/// trailing spaces, even if the sample and the output are not.
fn is_picture(text: &[u8]) -> bool {
    let is_laid_out =
        text.starts_with(b" ") || text.windows(2).any(|it| it == b"  " || it == b"\n ");
    let has_lines = text.trim_ascii().contains(&b'\n');
    is_laid_out || has_lines && text.is_ascii() && !text.iter().any(u8::is_ascii_alphanumeric)
}
