//! Prepares the input of each procedural macro call, as rustc would pass it.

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

/// One run of a procedural macro.
pub struct Job<'a> {
    /// The crate that defines the macro.
    pub krate: CrateId,
    pub request: Request<'a>,
    /// The byte range of the call, or of the item that the macro is attached to.
    pub range: Range<usize>,
    pub placement: Placement,
}

/// Where a macro's output goes. `conditions` is the text of the input item's `cfg` attributes,
/// which must be repeated on each output item.
pub enum Placement {
    /// The output of a function-like macro replaces the call.
    Call(Position),
    /// The output of an attribute macro replaces the item. `derives` holds the `#[derive]`s that
    /// came before the attribute. They are not part of its input, and are put back before its
    /// output.
    ReplaceItem { conditions: String, derives: String },
    /// The output of a derive macro follows the item.
    AfterItem { conditions: String },
}

/// Returns the jobs for the procedural macro calls at the `wanted` sites, which are all in one
/// crate. Also adds to `edits` the removal of the derives that these jobs expand.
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

/// A function-like macro call, or an item with the attribute and derive macros that are on it.
struct Invocation<'a> {
    index: &'a Index,
    text: &'a Text,
    site: &'a Site,
    /// The procedural macros that apply here, in source order.
    calls: &'a [&'a ProcCall],
    tokens: &'a [Token<'a>],
    attributes: Vec<Attribute<'a, 'a>>,
    /// Deletions that turn the item's text into the input of the next macro.
    hidden: Edits,
}

impl<'a> Invocation<'a> {
    /// Returns the jobs that can run in this round: one call, one attribute macro, or some derives.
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
                // An attribute macro runs in a round of its own, since it may change the item and
                // its other attributes.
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
            // Only derives can run together on one item.
            if !matches!(call.site, ProcSite::Derive { .. }) {
                break;
            }
        }
        Ok(jobs)
    }

    /// Returns the item as a derive macro sees it, without the parts whose `cfg` is false. Fails if
    /// the item has a `cfg` that only the judge can decide.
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

    /// Removes the attributes that `accept` selects from the input of the macros that follow.
    /// Returns their text, one attribute on each line.
    fn hide(&mut self, accept: impl Fn(&Attribute) -> bool) -> String {
        let mut lines = String::new();
        for attribute in self.attributes.iter().filter(|it| accept(it)) {
            self.hidden.delete(attribute.range.clone());
            lines += &self.text.as_str()[attribute.range.clone()];
            lines += "\n";
        }
        lines
    }

    /// Returns the item's text without the hidden parts.
    fn visible(&self) -> Result<Text> {
        self.hidden.apply_within(self.text, self.site.range.clone())
    }

    /// Returns the attribute that contains `part`. Fails if that is a `cfg_attr`, since any that
    /// loading has left can only be decided by the judge.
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
