//! Drops docs, or only their examples.

use std::ops::Range;

use crate::base::error::Result;
use crate::syntax::cursor::cursors;
use crate::syntax::edits::Edits;
use crate::syntax::shapes::Attribute;
use crate::syntax::source::Source;
use crate::syntax::tokens::{list, Token, TokenKind};
use crate::syntax::watchers::Watchers;

#[derive(Clone, Copy, PartialEq)]
pub enum Docs {
    None,
    WithoutExamples,
}

pub fn strip(source: &Source, docs: Docs, watchers: &Watchers) -> Result<Source> {
    let mut stripper = Stripper { docs, watchers, edits: Edits::default() };
    stripper.tokens(source.tokens());
    source.edited(&stripper.edits)
}

fn is_missing_docs(token: &Token) -> bool {
    token.text == "missing_docs"
}

struct Stripper<'a> {
    docs: Docs,
    watchers: &'a Watchers,
    edits: Edits,
}

impl Stripper<'_> {
    fn tokens(&mut self, tokens: &[Token]) {
        let is_one_comment = |a: &Token, b: &Token| {
            a.kind == TokenKind::Doc && b.kind == TokenKind::Doc && a.text[..3] == b.text[..3]
        };
        for comment in
            tokens.chunk_by(is_one_comment).filter(|chunk| chunk[0].kind == TokenKind::Doc)
        {
            match self.docs {
                Docs::None => comment.iter().for_each(|line| self.edits.replace(line.range(), " ")),
                Docs::WithoutExamples => self.examples(comment),
            }
        }
        for cursor in cursors(tokens) {
            // `$(#[doc = $line])*` would be left with nothing to repeat.
            let is_repeated = cursor.follows("$")
                && matches!(&cursor.token().inner[..], [hash, _] if hash.text == "#");
            match cursor.attribute() {
                Some(attribute) if attribute.name() == "doc" && self.docs == Docs::None => {
                    self.edits.replace(attribute.range, " ")
                }
                Some(Attribute { range, meta: [level, lints], .. })
                    if self.docs == Docs::None
                        && matches!(level.text, "warn" | "deny" | "forbid")
                        && lints.inner.iter().any(is_missing_docs) =>
                {
                    self.excuse(range, lints)
                }
                _ if is_repeated || self.watchers.see_docs(cursor) => {}
                _ => cursor.code_inside().into_iter().for_each(|code| self.tokens(code)),
            }
        }
    }

    /// Takes `missing_docs` out of a lint level, which could make an error of what was dropped.
    fn excuse(&mut self, attribute: Range<usize>, lints: &Token) {
        let others = list(&lints.inner).filter(|lint| !lint.iter().any(is_missing_docs));
        let spell = |lint: &[Token]| lint.iter().map(|it| it.text).collect::<String>();
        match others.map(spell).collect::<Vec<_>>().join(",") {
            others if others.is_empty() => self.edits.replace(attribute, " "),
            others => self.edits.replace(lints.range(), format!("({others})")),
        }
    }

    fn examples(&mut self, comment: &[Token]) {
        let is_fence = |line: &str| line.starts_with("```") || line.starts_with("~~~");
        if comment[0].text.starts_with("/*") {
            for block in comment {
                if let Some(fence) =
                    block.text.find("```").filter(|&at| !block.text[3..at].contains("/*"))
                {
                    self.edits.replace(block.start + fence..block.end(), " */");
                }
            }
            return;
        }
        let mut kept: Vec<&Token> = Vec::new();
        let mut fence: Option<&str> = None;
        let words = |line: &Token| line.text[3..].trim().to_owned();
        for line in comment {
            let text = line.text[3..].trim();
            let opening = fence.or(Some(text).filter(|text| is_fence(text)));
            fence = if fence.is_some() && is_fence(text) { None } else { opening };
            // A block of plain text is a picture or a table.
            let is_example = opening.is_some_and(|opening| !opening.ends_with("text"));
            let is_heading = opening.is_none()
                && text.starts_with('#')
                && text.to_lowercase().contains("example");
            let is_spare_blank = opening.is_none()
                && text.is_empty()
                && kept.last().is_none_or(|last| words(last).is_empty());
            if is_example || is_heading || is_spare_blank {
                self.edits.delete(line.range());
            } else {
                kept.push(line);
            }
        }
        kept.last()
            .filter(|last| words(last).is_empty())
            .inspect(|last| self.edits.delete(last.range()));
    }
}
