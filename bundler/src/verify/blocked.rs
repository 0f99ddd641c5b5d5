//! Warns about text in a bundle that the judge's web site may refuse at submission.

use std::cmp::Reverse;

use regex_lite::{Match, Regex};

use super::SHOWN;
use crate::base::error::{Error, Result};
use crate::base::notes::Note;
use crate::emit::Draft;
use crate::project::judge::Judge;

/// How many characters before and after the start of a match are compared, to tell it from other
/// matches. Whitespace is not counted.
const CONTEXT: usize = 200;

/// Returns a warning, with the user's file and line, for each match of the judge's `blocked-text`
/// patterns in the draft. At most `SHOWN` matches of each pattern are reported.
pub fn blocked_text(draft: &Draft, judge: &Judge) -> Result<Vec<Note>> {
    let (printed, name) = (draft.printed.source.as_str(), &judge.name);
    let mut notes = Vec::new();
    for (key, pattern) in &judge.blocked_text {
        let pattern = Regex::new(pattern).map_err(|cause| {
            Error::new(format!("`judges.{name}.blocked-text.{key}` is not valid: {cause}"))
        })?;
        let found: Vec<_> = pattern.find_iter(printed).take(SHOWN).collect();
        if found.is_empty() {
            continue;
        }
        // Only the text before formatting knows which file each byte came from. That text is laid
        // out differently and has more comments, so its offsets and its matches may differ. Each
        // match in the bundle is paired with the match there whose surroundings are most alike.
        let plain = draft.linked.plain();
        let mut origins: Vec<_> = pattern.find_iter(plain.as_str()).collect();
        for it in found {
            let similarity = |at: &usize| similarity(printed, it, plain.as_str(), origins[*at]);
            let nearest = (0..origins.len()).min_by_key(|at| Reverse(similarity(at)));
            let place = nearest.and_then(|at| plain.place(origins.remove(at).start()));
            let text = Vec::from_iter(it.as_str().split_whitespace()).join(" ");
            let warning =
                Error::new(format!("{name}'s site may refuse a source that has `{text}`"));
            let advice = "use another name or spelling there, such as `my_base` for `base`";
            notes.push(Note::Warning(warning.at(place).help(advice).to_string()));
        }
    }
    Ok(notes)
}

/// Counts the characters on which two texts agree, going backwards and forwards from the start of
/// their matches. Whitespace is ignored.
fn similarity(one: &str, in_one: Match, other: &str, in_other: Match) -> usize {
    let (one, other) = (one.split_at(in_one.start()), other.split_at(in_other.start()));
    common_prefix_length(one.0.chars().rev(), other.0.chars().rev())
        + common_prefix_length(one.1.chars(), other.1.chars())
}

fn common_prefix_length(
    one: impl Iterator<Item = char>,
    other: impl Iterator<Item = char>,
) -> usize {
    let is_seen = |c: &char| !c.is_whitespace();
    one.filter(is_seen).zip(other.filter(is_seen)).take(CONTEXT).take_while(|(a, b)| a == b).count()
}
