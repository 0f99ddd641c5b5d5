//! Reads a format string, to find the variables that it captures and the traits that it formats
//! with.

use std::ops::Range;

/// Returns the byte range of each variable that `text` names, such as `a`, `b` and `c` in
/// `{a:b$.c$}`.
pub fn captures(text: &str) -> Vec<Range<usize>> {
    let is_word = |c: char| c == '_' || c.is_alphanumeric();
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(open) = text[at..].find('{').map(|offset| at + offset + 1) {
        if text[open..].starts_with('{') {
            at = open + 1;
            continue;
        }
        at = text[open..].find('}').map_or(text.len(), |length| open + length);
        let argument = text[open..at].find(|c| !is_word(c)).map_or(at, |length| open + length);
        found.push(open..argument);
        for (dollar, _) in text[open..at].match_indices('$') {
            let before = &text[open..open + dollar];
            // In `{:0width$}` the zero is a flag.
            let name = before[before.trim_end_matches(is_word).len()..].trim_start_matches('0');
            found.push(open + dollar - name.len()..open + dollar);
        }
    }
    found.retain(|range| text[range.clone()].starts_with(|c: char| !c.is_ascii_digit()));
    found
}

/// A formatting trait other than `Display`.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Format {
    Debug,
    Binary,
    Octal,
    LowerHex,
    UpperHex,
    LowerExp,
    UpperExp,
}

/// Returns the formatting traits that `text` may use, such as `Debug` for `{:?}`.
pub fn formats(text: &str) -> impl Iterator<Item = Format> + '_ {
    let specifications = text.split('}').filter(|before| before.contains(':'));
    specifications.filter_map(|before| match before.trim_end().chars().last()? {
        '?' => Some(Format::Debug),
        'b' => Some(Format::Binary),
        'o' => Some(Format::Octal),
        'x' => Some(Format::LowerHex),
        'X' => Some(Format::UpperHex),
        'e' => Some(Format::LowerExp),
        'E' => Some(Format::UpperExp),
        _ => None,
    })
}
