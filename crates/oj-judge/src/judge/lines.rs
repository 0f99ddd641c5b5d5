//! The comparisons in which whitespace counts.

use super::cause;
use super::difference::{first_mismatch, lines, Difference, Place};

pub fn exactly<'a>(expected: &'a [u8], output: &'a [u8]) -> Option<Difference<'a>> {
    let same =
        |want: Option<Place>, got: Option<Place>| want.map(|it| it.line) == got.map(|it| it.line);
    if let Some((want, got)) = first_mismatch(lines(expected), lines(output), same) {
        return Some(within_lines(want, got));
    }
    // The lines are the same, so only the last newline can differ.
    (expected != output).then(|| Difference {
        expected: Place::at(expected, expected.len().min(output.len())),
        output: Place::at(output, expected.len().min(output.len())),
        cause: Some("the output lacks its last newline".into()),
    })
}

/// BOJ's rule. A line may end with one space more or fewer, the newlines at the very end are
/// optional, and a newline may stand for a space, or a space for a newline.
pub fn as_boj<'a>(expected: &'a [u8], output: &'a [u8]) -> Option<Difference<'a>> {
    let (want_at, got_at) = first_disagreement(expected, output)?;
    let (want, got) = (Place::at(expected, want_at), Place::at(output, got_at));
    // Where the two still have the same layout, their lines tell more.
    let position = |place: Option<Place>| place.map_or((1, 0), |it| (it.number, it.offset));
    if position(want) == position(got) {
        let later = |text| lines(text).skip(position(want).0 - 1);
        let agree = |want: Option<Place>, got: Option<Place>| {
            let [want, got] = [want, got].map(|place| place.map_or(&[][..], |it| it.line));
            lines_agree(want, got)
        };
        if let Some((want, got)) = first_mismatch(later(expected), later(output), agree) {
            return Some(within_lines(want, got));
        }
    }
    Some(Difference { expected: want, output: got, cause: None })
}

/// Walks both texts by turns of a gap and a word, and returns the offsets of the first that differ.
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

/// Whether the spaces and newlines before a word agree.
fn gaps_agree(want: &[u8], got: &[u8]) -> bool {
    if want == got {
        return true;
    }
    let newlines = |gap: &[u8]| gap.iter().filter(|&&byte| byte == b'\n').count();
    if newlines(want) == newlines(got) {
        // The spaces before the word end no line.
        let indent = |gap: &[u8]| gap.iter().rev().take_while(|&&byte| byte == b' ').count();
        return indent(want) == indent(got) && gaps_agree_by_lines(want, got);
    }
    let needed = |gap: &[u8]| gap.len() - gap.windows(2).filter(|pair| pair == b" \n").count();
    want.len() == got.len() || needed(want) == needed(got)
}

/// A line that only one of them has counts as an empty line in the other.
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

/// The difference between two lines, at the first character that they do not share.
fn within_lines<'a>(
    mut expected: Option<Place<'a>>,
    mut output: Option<Place<'a>>,
) -> Difference<'a> {
    if let (Some(want), Some(got)) = (&mut expected, &mut output) {
        let same = want.line.iter().zip(got.line).take_while(|(a, b)| a == b);
        let same = &want.line[..same.count()];
        // Two characters may differ only in their last byte.
        let last = same.utf8_chunks().last();
        want.offset = same.len() - last.map_or(0, |chunk| chunk.invalid().len());
        got.offset = want.offset;
    }
    Difference { cause: cause::of_lines(expected, output), expected, output }
}
