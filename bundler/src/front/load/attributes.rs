//! Settles `cfg` and `cfg_attr`.

use super::flatten::{Flattener, Position, Within};
use crate::base::error::Result;
use crate::project::crates::Role;
use crate::syntax::cfg::Truth;
use crate::syntax::edits::Edits;
use crate::syntax::tokens::{contains, list, range_of, Attribute, Cursor, Kind, Token};

impl Flattener<'_> {
    /// Returns whether the code under the attribute is compiled.
    pub fn attribute(
        &mut self,
        attribute: &Attribute,
        here: &Position,
        edits: &mut Edits,
    ) -> Result<Truth> {
        match (attribute.name(), attribute.meta) {
            ("cfg", [_, group]) => {
                let truth = self.predicate(group, edits);
                if truth == Truth::Yes && here.within == Within::Code {
                    edits.delete(here.text.with_its_line(attribute.range.clone()));
                }
                Ok(truth)
            }
            ("cfg_attr", [name, group]) if here.within == Within::Code => {
                self.meta(attribute.meta, here, edits)?;
                let parts: Vec<_> = list(&group.inner).collect();
                match (self.predicate(group, edits), &parts[..]) {
                    (Truth::Open, _) => {}
                    (Truth::No, _) | (_, [] | [_]) => {
                        edits.delete(here.text.with_its_line(attribute.range.clone()));
                        return Ok(Truth::Yes);
                    }
                    (Truth::Yes, [_, parts @ ..]) => {
                        let opening = &here.text.as_str()[attribute.range.start..name.start];
                        let mut gap = name.start..name.start;
                        for (index, part) in parts.iter().map(|part| range_of(part)).enumerate() {
                            let joint =
                                if index == 0 { String::new() } else { format!("] {opening}") };
                            edits.replace(gap.start..part.start, joint);
                            gap = part.end..group.end();
                        }
                        edits.delete(gap);
                    }
                }
                Ok(Truth::Open)
            }
            ("test" | "bench", [_]) => Ok(Truth::No),
            ("doc", [_, _, value, ..])
                if value.kind == Kind::Ident && here.within == Within::Code =>
            {
                // Docs that a macro makes, often a whole README, are of no use to a judge.
                edits.delete(attribute.range.clone());
                Ok(Truth::Yes)
            }
            _ => {
                self.meta(attribute.meta, here, edits)?;
                Ok(if attribute.name() == "cfg_attr" { Truth::Open } else { Truth::Yes })
            }
        }
    }

    fn meta(&mut self, meta: &[Token], here: &Position, edits: &mut Edits) -> Result<()> {
        match meta {
            [name, group] if name.text == "cfg" => drop(self.predicate(group, edits)),
            [name, group] if name.text == "cfg_attr" => {
                if self.predicate(group, edits) != Truth::No {
                    let here = Position { compiled: Truth::Open, ..*here };
                    list(&group.inner)
                        .skip(1)
                        .try_for_each(|part| self.meta(part, &here, edits))?;
                }
            }
            [name, _, value @ ..] if name.text == "doc" && self.is_included_doc(value) => {
                edits.replace(range_of(value), "\"\"");
            }
            _ => self.tokens(meta, here, edits)?,
        }
        Ok(())
    }

    /// A procedural macro's crate is built in another folder, where no form of the include would work.
    fn is_included_doc(&self, value: &[Token]) -> bool {
        let is_include = |cursor: Cursor| cursor.text(0) == "include_str";
        is_include(Cursor { tokens: value, at: 0 })
            || self.krate.role == Role::ProcMacro && contains(value, &is_include)
    }

    /// Settles the first predicate in a group.
    pub fn predicate(&self, group: &Token, edits: &mut Edits) -> Truth {
        list(&group.inner).next().map_or(Truth::Open, |first| self.krate.flags.settle(first, edits))
    }
}
