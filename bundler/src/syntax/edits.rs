//! Changes to a text by byte range. Every stage changes code this way, so the rest stays as typed.

use std::cmp::Reverse;
use std::ops::Range;

use crate::base::text::Text;

#[derive(Clone, Default)]
pub struct Edits(Vec<Edit>);

#[derive(Clone)]
struct Edit {
    range: Range<usize>,
    with: Text,
}

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, with: impl Into<Text>) {
        self.0.push(Edit { range, with: with.into() });
    }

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

    pub fn apply(&self, text: &Text) -> Text {
        self.apply_within(text, 0..text.len())
    }

    /// The edited form of one part of `text`. An edit inside a replaced range is lost with it;
    /// insertions at one point keep their order.
    pub fn apply_within(&self, text: &Text, part: Range<usize>) -> Text {
        let inside = |edit: &&Edit| part.start <= edit.range.start && edit.range.end <= part.end;
        let mut edits: Vec<&Edit> = self.0.iter().filter(inside).collect();
        edits
            .sort_by_key(|Edit { range, .. }| (range.start, !range.is_empty(), Reverse(range.end)));
        let mut result = Text::default();
        let mut done = part.start;
        for Edit { range, with } in edits {
            if range.start >= done {
                result.push_slice(text, done..range.start);
                result.blame(text.place(range.start));
                result.push(with);
                done = range.end;
            }
        }
        result.push_slice(text, done..part.end);
        result
    }
}
