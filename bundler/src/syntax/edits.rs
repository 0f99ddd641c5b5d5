//! Changes a text by replacing byte ranges. Every stage changes code this way, so that the rest of
//! the text stays as the user typed it.

use std::cmp::Reverse;
use std::ops::Range;

use crate::base::error::Result;
use crate::base::text::Text;

/// A set of replacements that are applied together. All ranges refer to the original text, so edits
/// can be added in any order. An edit inside a larger range that another edit replaces or deletes
/// is dropped without an error.
#[derive(Clone, Default)]
pub struct Edits(Vec<Edit>);

#[derive(Clone)]
struct Edit {
    range: Range<usize>,
    with: Text,
}

/// How an edit overlaps the edit that comes before it in the text.
enum Overlap {
    None,
    /// The edit is inside text that the earlier edit replaces or deletes, or repeats that edit. It
    /// is dropped.
    Covered,
    /// Both edits are deletions that share some text, such as a line break. They are merged.
    Extends,
    /// The two edits cannot both be made.
    Conflict,
}

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, with: impl Into<Text>) {
        self.0.push(Edit { range, with: with.into() });
    }

    /// Inserts `text` at the byte `at`. Insertions at the same byte appear in the order of the
    /// calls.
    pub fn insert(&mut self, at: usize, text: impl Into<Text>) {
        self.replace(at..at, text);
    }

    pub fn delete(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    pub fn append(&mut self, other: Edits) {
        self.0.extend(other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, text: &Text) -> Result<Text> {
        self.apply_within(text, 0..text.len())
    }

    pub fn apply_to_str(&self, text: &str) -> Result<String> {
        Ok(self.apply(&text.into())?.into_string())
    }

    /// Returns the range `part` of `text`, with the edits that lie inside it applied. Fails if two
    /// of them conflict.
    pub fn apply_within(&self, text: &Text, part: Range<usize>) -> Result<Text> {
        let inside = |edit: &&Edit| part.start <= edit.range.start && edit.range.end <= part.end;
        let mut edits: Vec<&Edit> = self.0.iter().filter(inside).collect();
        // Among edits with the same start, insertions come first, and then the longest edit. If two
        // have the same range, a deletion comes before a replacement.
        edits.sort_by_key(|edit| {
            let range = &edit.range;
            let is_replacement = !range.is_empty() && !edit.with.is_empty();
            (range.start, !range.is_empty(), Reverse(range.end), is_replacement)
        });
        let mut result = Text::default();
        let mut last: Option<&Edit> = None;
        for edit in edits {
            let done = last.map_or(part.start, |last| last.range.end);
            match last.map_or(Overlap::None, |last| edit.overlap(last)) {
                Overlap::None => {
                    result.push_slice(text, done..edit.range.start);
                    result.blame(text.place(edit.range.start));
                    result.push(&edit.with);
                }
                Overlap::Covered => continue,
                Overlap::Extends => {}
                Overlap::Conflict => {
                    let message = "the bundler would have to change this code in two ways at once";
                    return Err(text.refusal(edit.range.start, message));
                }
            }
            last = Some(edit);
        }
        result.push_slice(text, last.map_or(part.start, |last| last.range.end)..part.end);
        Ok(result)
    }
}

impl Edit {
    fn overlap(&self, earlier: &Edit) -> Overlap {
        if self.range.start >= earlier.range.end {
            Overlap::None
        } else if self.range == earlier.range {
            let is_settled = earlier.with.is_empty() || self.with.as_str() == earlier.with.as_str();
            if is_settled {
                Overlap::Covered
            } else {
                Overlap::Conflict
            }
        } else if self.range.end <= earlier.range.end {
            Overlap::Covered
        } else if self.with.is_empty() && earlier.with.is_empty() {
            Overlap::Extends
        } else {
            Overlap::Conflict
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(changes: &[(Range<usize>, &str)]) -> Result<String> {
        let mut edits = Edits::default();
        for (range, with) in changes {
            edits.replace(range.clone(), *with);
        }
        edits.apply_to_str("abcdef")
    }

    #[test]
    fn edits_that_agree_are_all_made() {
        assert_eq!(edit(&[(1..2, "B"), (1..1, "1"), (1..1, "2")]).unwrap(), "a12Bcdef");
        assert_eq!(edit(&[(1..2, "B"), (1..2, "B")]).unwrap(), "aBcdef");
        assert_eq!(edit(&[(0..3, ""), (2..5, "")]).unwrap(), "f");
    }

    #[test]
    fn an_edit_goes_with_the_text_that_it_changes() {
        assert_eq!(edit(&[(2..3, "C"), (1..4, "")]).unwrap(), "aef");
        assert_eq!(edit(&[(2..3, "C"), (2..3, "")]).unwrap(), "abdef");
    }

    #[test]
    fn edits_that_conflict_are_an_error() {
        assert!(edit(&[(0..3, "x"), (2..5, "y")]).is_err());
        assert!(edit(&[(0..3, ""), (2..5, "y")]).is_err());
        assert!(edit(&[(1..2, "x"), (1..2, "y")]).is_err());
    }
}
