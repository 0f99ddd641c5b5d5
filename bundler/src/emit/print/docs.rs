//! Removes doc comments, or a part of each, to keep a bundle short.

use std::ops::Range;

use cargo_metadata::Package;
use serde::Deserialize;

use crate::base::error::{Error, Result};
use crate::base::paths::spelled;
use crate::syntax::cursor::cursors;
use crate::syntax::edits::Edits;
use crate::syntax::shapes::Attribute;
use crate::syntax::source::Source;
use crate::syntax::token_sensitive::TokenSensitiveMacros;
use crate::syntax::tokens::{list, Token, TokenKind};

/// How much of each doc comment a bundle keeps.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Docs {
    /// Doc comments are removed.
    None,
    /// Only the first paragraph is kept.
    Summary,
    /// Everything but the examples is kept.
    Text,
}

impl Docs {
    /// Reads a library's own choice, which is `docs` under `[package.metadata.oj-bundle]`. The
    /// default is `Text`.
    pub fn chosen_by(package: &Package) -> Result<Docs> {
        let Some(setting) = package.metadata.pointer("/oj-bundle/docs") else {
            return Ok(Docs::Text);
        };
        Docs::deserialize(setting).map_err(|_| {
            Error::new(format!(
                "`docs` under `[package.metadata.oj-bundle]` in {} must be \"text\", \"summary\" or \
                 \"none\", not {setting}",
                spelled(package.manifest_path.as_std_path())
            ))
        })
    }
}

/// Returns `source` with its doc comments cut down as `docs` says. Doc comments stay in the
/// arguments of a macro whose output may depend on them.
pub fn strip(
    source: &Source,
    docs: Docs,
    sensitive_macros: &TokenSensitiveMacros,
) -> Result<Source> {
    let mut stripper = Stripper { docs, sensitive_macros, edits: Edits::default() };
    stripper.tokens(source.tokens());
    source.edited(&stripper.edits)
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

fn is_missing_docs(token: &Token) -> bool {
    token.text == "missing_docs"
}

struct Stripper<'a> {
    docs: Docs,
    sensitive_macros: &'a TokenSensitiveMacros,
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
                Docs::Summary => self.keep_summary(comment),
                Docs::Text => self.remove_examples(comment),
            }
        }
        for cursor in cursors(tokens) {
            // In a macro, `$(#[doc = $line])*` must stay, or the repetition would be empty.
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
                    self.remove_missing_docs(range, lints)
                }
                _ if is_repeated || self.sensitive_macros.see_docs(cursor) => {}
                _ => cursor.code_inside().into_iter().for_each(|code| self.tokens(code)),
            }
        }
    }

    /// Removes `missing_docs` from a lint level, since that lint could reject the code once its
    /// docs are gone.
    fn remove_missing_docs(&mut self, attribute: Range<usize>, lints: &Token) {
        let others = list(&lints.inner).filter(|lint| !lint.iter().any(is_missing_docs));
        let spell = |lint: &[Token]| lint.iter().map(|it| it.text).collect::<String>();
        match others.map(spell).collect::<Vec<_>>().join(",") {
            others if others.is_empty() => self.edits.replace(attribute, " "),
            others => self.edits.replace(lints.range(), format!("({others})")),
        }
    }

    /// Deletes what follows the first paragraph of a comment.
    fn keep_summary(&mut self, comment: &[Token]) {
        let ends_summary = |line: &str| line.trim().is_empty() || is_fence(line.trim());
        if comment[0].text.starts_with("/*") {
            for block in comment {
                let lines = block.text.split_inclusive('\n').enumerate();
                let is_kept = |&(number, line): &(usize, &str)| {
                    number == 0 || !ends_summary(line.trim_start().trim_start_matches('*'))
                };
                let kept: usize = lines.take_while(is_kept).map(|(_, line)| line.len()).sum();
                // A nested comment that opens in the summary would lose its end.
                if kept < block.text.len() && !block.text[3..kept].contains("/*") {
                    self.edits.replace(block.start + kept..block.end(), " */");
                }
            }
            return;
        }
        let text = comment.iter().skip_while(|line| line.text[3..].trim().is_empty());
        for line in text.skip_while(|line| !ends_summary(&line.text[3..])) {
            self.edits.delete(line.range());
        }
    }

    /// Deletes a comment's code blocks, its "Examples" headings, and the blank lines left over. A
    /// block comment is cut off at its first code block.
    fn remove_examples(&mut self, comment: &[Token]) {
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
            // A block marked `text` is a picture or a table, so it stays.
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
