//! The two comparisons in which whitespace matters: byte for byte, and BOJ's rule.
//!
//! Here a "gap" is a run of spaces and newlines, and a "word" is a run of any other bytes.

use super::cause;
use super::difference::{first_mismatch, lines, Difference, Position};

/// Compares byte for byte, and returns the first difference.
pub fn exactly<'a>(expected: &'a [u8], output: &'a [u8]) -> Option<Difference<'a>> {
    let same = |want: Option<Position>, got: Option<Position>| {
        want.map(|it| it.line) == got.map(|it| it.line)
    };
    if let Some((want, got)) = first_mismatch(lines(expected), lines(output), same) {
        return Some(within_lines(want, got));
    }
    // The lines are the same, so only the last newline can differ.
    (expected != output).then(|| Difference {
        expected: Position::at(expected, expected.len().min(output.len())),
        output: Position::at(output, expected.len().min(output.len())),
        cause: Some("the output lacks its last newline".into()),
    })
}

/// Compares by BOJ's rule, and returns the first difference. A line may end with one space more or
/// fewer, the newlines at the very end are optional, and a newline may stand for a space, or a
/// space for a newline.
pub fn as_boj<'a>(expected: &'a [u8], output: &'a [u8]) -> Option<Difference<'a>> {
    let (want_at, got_at) = first_disagreement(expected, output)?;
    let (want, got) = (Position::at(expected, want_at), Position::at(output, got_at));
    // If the mismatch is at the same position in both texts, comparing lines explains it better.
    let position = |place: Option<Position>| place.map_or((1, 0), |it| (it.number, it.offset));
    if position(want) == position(got) {
        let later = |text| lines(text).skip(position(want).0 - 1);
        let agree = |want: Option<Position>, got: Option<Position>| {
            let [want, got] = [want, got].map(|place| place.map_or(&[][..], |it| it.line));
            lines_agree(want, got)
        };
        if let Some((want, got)) = first_mismatch(later(expected), later(output), agree) {
            return Some(within_lines(want, got));
        }
    }
    Some(Difference { expected: want, output: got, cause: None })
}

/// Walks both texts, a gap and then a word at a time. Returns the byte offsets of the first pair
/// that does not match.
fn first_disagreement(expected: &[u8], output: &[u8]) -> Option<(usize, usize)> {
    let (mut want, mut got) = (expected, output);
    loop {
        let offsets =
            |want: &[u8], got: &[u8]| (expected.len() - want.len(), output.len() - got.len());
        let ((want_gap, want_rest), (got_gap, got_rest)) = (split_gap(want), split_gap(got));
        match (want_rest.is_empty(), got_rest.is_empty()) {
            (true, true) if gaps_agree_by_lines(want_gap, got_gap) => return None,
            (false, false) if gaps_agree(want_gap, got_gap) => {}
            _ => return Some(offsets(want, got)),
        }
        let (want_word, got_word);
        ((want_word, want), (got_word, got)) = (split_word(want_rest), split_word(got_rest));
        if want_word != got_word {
            return Some(offsets(want_rest, got_rest));
        }
    }
}

/// Returns whether two gaps that come before a word match under BOJ's rule.
fn gaps_agree(want: &[u8], got: &[u8]) -> bool {
    if want == got {
        return true;
    }
    let newlines = |gap: &[u8]| gap.iter().filter(|&&byte| byte == b'\n').count();
    if newlines(want) == newlines(got) {
        // Spaces directly before the word are not at the end of a line, so they must match exactly.
        let indent = |gap: &[u8]| gap.iter().rev().take_while(|&&byte| byte == b' ').count();
        return indent(want) == indent(got) && gaps_agree_by_lines(want, got);
    }
    let needed = |gap: &[u8]| gap.len() - gap.windows(2).filter(|pair| pair == b" \n").count();
    want.len() == got.len() || needed(want) == needed(got)
}

/// Compares two gaps line by line. A line that one gap lacks counts as an empty line.
fn gaps_agree_by_lines(want: &[u8], got: &[u8]) -> bool {
    let [mut want, mut got] = [want, got].map(|gap| gap.split(|&byte| byte == b'\n'));
    loop {
        match (want.next(), got.next()) {
            (None, None) => return true,
            (want, got) if lines_agree(want.unwrap_or(&[]), got.unwrap_or(&[])) => {}
            _ => return false,
        }
    }
}

/// Returns whether two lines are equal, apart from at most one trailing space.
fn lines_agree(want: &[u8], got: &[u8]) -> bool {
    want == got || want.strip_suffix(b" ") == Some(got) || got.strip_suffix(b" ") == Some(want)
}

fn split_gap(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().position(|byte| !is_gap(byte)).unwrap_or(text.len()))
}

fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().position(is_gap).unwrap_or(text.len()))
}

fn is_gap(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\n')
}

/// Builds the difference between two lines, moving both positions to the first differing character.
fn within_lines<'a>(
    mut expected: Option<Position<'a>>,
    mut output: Option<Position<'a>>,
) -> Difference<'a> {
    if let (Some(want), Some(got)) = (&mut expected, &mut output) {
        let same = want.line.iter().zip(got.line).take_while(|(a, b)| a == b);
        let same = &want.line[..same.count()];
        // Two characters may differ only in a later byte, so step back to the character's start.
        let last = same.utf8_chunks().last();
        want.offset = same.len() - last.map_or(0, |chunk| chunk.invalid().len());
        got.offset = want.offset;
    }
    Difference { cause: cause::of_lines(expected, output), expected, output }
}
