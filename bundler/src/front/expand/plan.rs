//! Prepares each procedural macro's input as rustc would.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::shim::Request;
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::names::index::{Index, Position, ProcCall, ProcSite, Site};
use crate::project::crates::{CrateId, Crates, ProcMacro};
use crate::syntax::cursor::{contains, walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex;
use crate::syntax::lists::with_comma;
use crate::syntax::shapes::Attribute;
use crate::syntax::tokens::{list, Token};

pub struct Job<'a> {
    /// The crate that has the macro.
    pub krate: CrateId,
    pub request: Request<'a>,
    /// The call, or the item that the macro is on.
    pub range: Range<usize>,
    pub placement: Placement,
}

/// What becomes of the output. `conditions` are the item's `cfg`s, which each output item needs.
pub enum Placement {
    Call(Position),
    /// `derives` came before the attribute, so they are not its input.
    ReplaceItem {
        conditions: String,
        derives: String,
    },
    AfterItem {
        conditions: String,
    },
}

/// The jobs for the calls at the `wanted` sites of one crate. `edits` gets the removal of derives.
pub fn jobs<'a>(
    index: &Index,
    wanted: &[&Site],
    crates: &'a Crates,
    edits: &mut Edits,
) -> Result<Vec<Job<'a>>> {
    let source = &crates[wanted[0].krate].source;
    let wanted: FxHashSet<&Site> = wanted.iter().copied().collect();
    let mut by_site: BTreeMap<usize, Vec<&ProcCall>> = BTreeMap::new();
    for call in index.proc_calls.iter().filter(|call| wanted.contains(call.site.whole())) {
        by_site.entry(call.site.whole().range.start).or_default().push(call);
    }
    let mut jobs = Vec::new();
    for calls in by_site.values() {
        let site = calls[0].site.whole();
        let Some(first) = Cursor::at_byte(source.tokens(), site.range.start) else { continue };
        let mut invocation = Invocation {
            index,
            text: source.text(),
            site,
            calls,
            tokens: &first.tokens[first.at..first.skip_to(site.range.end).at],
            attributes: first.attributes_from(),
            hidden: Edits::default(),
        };
        jobs.extend(invocation.plan(crates, edits)?);
    }
    Ok(jobs)
}

/// A call, or an item with macros on it.
struct Invocation<'a> {
    index: &'a Index,
    text: &'a Text,
    site: &'a Site,
    /// The macros, in order.
    calls: &'a [&'a ProcCall],
    tokens: &'a [Token<'a>],
    attributes: Vec<Attribute<'a, 'a>>,
    /// Takes out what the next macro does not see.
    hidden: Edits,
}

impl<'a> Invocation<'a> {
    fn plan<'c>(&mut self, crates: &'c Crates, edits: &mut Edits) -> Result<Vec<Job<'c>>> {
        let conditions = self.hide(|it| it.name() == "cfg");
        let mut jobs = Vec::new();
        for call in self.calls {
            let node = &self.index.nodes[call.target];
            let macros = &crates[node.krate].macros;
            let Some(function) = macros.iter().find(|it| it.name == node.name) else { continue };
            let (arguments, input, placement) = match &call.site {
                ProcSite::Call { position, .. } => {
                    (String::new(), self.inside(self.tokens.last()), Placement::Call(*position))
                }
                // An attribute macro runs alone, since it may change the rest.
                ProcSite::Attribute { .. } if !jobs.is_empty() => break,
                ProcSite::Attribute { attribute, .. } => {
                    let written = self.attribute_containing(attribute)?;
                    let (start, arguments) =
                        (written.range.start, self.inside(written.meta.last()));
                    self.hide(|it| it.range.start == start);
                    let derives = self.hide(|it| it.name() == "derive" && it.range.start < start);
                    let placement =
                        Placement::ReplaceItem { conditions: conditions.clone(), derives };
                    (arguments, self.visible()?.into_string(), placement)
                }
                ProcSite::Derive { path, .. } => {
                    self.remove_derive(path, function, edits)?;
                    let placement = Placement::AfterItem { conditions: conditions.clone() };
                    (String::new(), self.derive_input(path)?, placement)
                }
            };
            let request = Request { function, arguments, input };
            jobs.push(Job {
                krate: node.krate,
                request,
                range: self.site.range.clone(),
                placement,
            });
            // Only derives share a site.
            if !matches!(call.site, ProcSite::Derive { .. }) {
                break;
            }
        }
        Ok(jobs)
    }

    /// A derive sees its item with `cfg`s already applied.
    fn derive_input(&mut self, path: &Site) -> Result<String> {
        self.hide(|it| it.range.contains(&path.range.start));
        for off in self.index.switched_off.iter().filter(|off| self.site.contains(off)) {
            self.hidden.delete(with_comma(self.text, off.range.clone()));
        }
        let input = self.visible()?;
        let is_undecided = |cursor: Cursor| cursor.attribute().is_some_and(|it| it.name() == "cfg");
        if contains(&lex(&input)?, &is_undecided) {
            return Err(self.undecided_cfg_error(self.site.range.start));
        }
        Ok(input.into_string())
    }

    /// Takes the derive and its helper attributes off the item.
    fn remove_derive(&self, path: &Site, function: &ProcMacro, edits: &mut Edits) -> Result<()> {
        let is_expanded = |entry: &[Token]| {
            self.calls.iter().any(|call| matches!(&call.site, ProcSite::Derive { path, .. } if path.range.start == entry[0].start))
        };
        let written = self.attribute_containing(path)?;
        if written.meta.last().is_some_and(|group| list(&group.inner).all(is_expanded)) {
            edits.delete(self.text.with_its_line(written.range.clone()));
        } else {
            edits.delete(with_comma(self.text, path.range.clone()));
        }
        walk(self.tokens, &mut |cursor| {
            let Some(attribute) = cursor.attribute() else { return };
            if function.helpers.iter().any(|name| name == attribute.name()) {
                edits.delete(self.text.with_its_line(attribute.range));
            }
        });
        Ok(())
    }

    /// Hides some attributes from the macros that follow, and returns them, one on each line.
    fn hide(&mut self, accept: impl Fn(&Attribute) -> bool) -> String {
        let mut lines = String::new();
        for attribute in self.attributes.iter().filter(|it| accept(it)) {
            self.hidden.delete(attribute.range.clone());
            lines += &self.text.as_str()[attribute.range.clone()];
            lines += "\n";
        }
        lines
    }

    fn visible(&self) -> Result<Text> {
        self.hidden.apply_within(self.text, self.site.range.clone())
    }

    /// The attribute that `part` is in.
    fn attribute_containing(&self, part: &Site) -> Result<&Attribute<'a, 'a>> {
        match self.attributes.iter().find(|it| it.range.contains(&part.range.start)) {
            Some(attribute) if attribute.name() != "cfg_attr" => Ok(attribute),
            _ => Err(self.undecided_cfg_error(part.range.start)),
        }
    }

    /// The text between a group's brackets.
    fn inside(&self, token: Option<&Token>) -> String {
        match token {
            Some(group) if group.is_group() => self.text.as_str()[group.inside()].to_owned(),
            _ => String::new(),
        }
    }

    fn undecided_cfg_error(&self, at: usize) -> Error {
        let message =
            "a procedural macro here depends on a `cfg` that only the judge's compiler knows";
        let advice = "write the whole item once for each case, each under its own `#[cfg]`";
        self.text.refusal(at, message).help(advice)
    }
}
