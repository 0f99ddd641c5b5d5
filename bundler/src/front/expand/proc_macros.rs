//! Prepares each procedural macro's input as rustc would, and puts its output in the crate.

use std::collections::BTreeMap;
use std::ops::Range;

use super::hygiene::Renamer;
use super::shim::{self, Request};
use super::splice::{self, cursor_at};
use crate::base::edition::Edition;
use crate::base::error::Result;
use crate::base::text::Text;
use crate::front::edition;
use crate::names::index::{Index, Position, ProcCall, ProcSite, Site};
use crate::project::crates::{Crate, CrateId};
use crate::project::metadata::Workspace;
use crate::shake::sweep::with_comma;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex;
use crate::syntax::pretty::format_items;
use crate::syntax::tokens::{contains, list, walk, Attribute, Cursor, Token};
use crate::syntax::trees::each_under;

/// Expands the calls at the `wanted` sites of one crate.
pub fn expand(
    index: &Index,
    wanted: &[&Site],
    crates: &[Crate],
    edition: Edition,
    workspace: &Workspace,
    renamer: &mut Renamer,
) -> Result<Edits> {
    let mut edits = Edits::default();
    let mut calls: BTreeMap<usize, Vec<&ProcCall>> = BTreeMap::new();
    for call in index.proc_calls.iter().filter(|call| wanted.contains(&call.site.whole())) {
        let same_site = calls.entry(call.site.whole().range.start).or_default();
        // A macro that repeats its argument finds the same call again.
        if same_site.is_empty() || !matches!(call.site, ProcSite::Call { .. }) {
            same_site.push(call);
        }
    }
    let caller = &crates[wanted[0].krate];
    let Some(text) = caller.text.as_ref().filter(|_| !calls.is_empty()) else { return Ok(edits) };
    // If a macro panics or reports an error, Cargo's message has the user's line.
    workspace.cargo.build()?.succeeded()?;

    let tokens = lex(text)?;
    let planner = Planner { index, crates, text, tokens: &tokens };
    let mut jobs = Vec::new();
    for calls in calls.values() {
        planner.plan(calls, &mut jobs, &mut edits)?;
    }
    for (id, krate) in crates.iter().enumerate() {
        let jobs: Vec<&Job> = jobs.iter().filter(|job| job.krate == id).collect();
        let requests: Vec<&Request> = jobs.iter().map(|job| &job.request).collect();
        if requests.is_empty() {
            continue;
        }
        for (job, output) in jobs.iter().zip(shim::run(krate, &requests, caller, workspace)?) {
            let position =
                if let Goal::Call(position) = job.goal { position } else { Position::Item };
            let output = renamer.resolve(&output, position, text, &job.range)?;
            let output = edition::macro_output(output, edition);
            let items =
                |conditions| format_items(each_under(conditions, &output.as_str().into()).as_str());
            match &job.goal {
                Goal::Call(_) => {
                    splice::replace_call(text, &job.range, position, &output, &mut edits)?
                }
                Goal::Replace { conditions, derives } => {
                    edits.replace(job.range.clone(), format!("{derives}{}", items(conditions)));
                }
                Goal::Follow { conditions } => {
                    edits.insert(job.range.end, format!("\n{}", items(conditions)));
                }
            }
        }
    }
    Ok(edits)
}

struct Job<'a> {
    /// The crate that has the macro.
    krate: CrateId,
    request: Request<'a>,
    range: Range<usize>,
    goal: Goal,
}

/// What becomes of the output. `conditions` are the item's `cfg`s, which each output item needs.
enum Goal {
    Call(Position),
    /// `derives` came before the attribute, so they are not its input.
    Replace {
        conditions: String,
        derives: String,
    },
    Follow {
        conditions: String,
    },
}

struct Planner<'a> {
    index: &'a Index,
    crates: &'a [Crate],
    text: &'a Text,
    tokens: &'a [Token<'a>],
}

impl<'a> Planner<'a> {
    /// `calls` are at one site, in order. An attribute macro runs alone, since it may change the rest.
    fn plan(&self, calls: &[&ProcCall], jobs: &mut Vec<Job<'a>>, edits: &mut Edits) -> Result<()> {
        let source = self.text.as_str();
        let range = calls[0].site.whole().range.clone();
        let Some(first) = cursor_at(self.tokens, range.start) else { return Ok(()) };
        let whole = &first.tokens[first.at..];
        let whole = &whole[..whole.partition_point(|token| token.start < range.end)];
        let attributes = leading_attributes(whole);
        let joined = |accept: &dyn Fn(&Attribute) -> bool| -> String {
            let chosen = attributes.iter().filter(|it| accept(it));
            chosen.map(|it| format!("{}\n", &source[it.range.clone()])).collect()
        };
        let holder = |part: &Site| {
            let holder = attributes.iter().find(|it| it.range.contains(&part.range.start));
            holder
                .filter(|it| it.name() != "cfg_attr")
                .ok_or_else(|| self.undecided(part.range.start))
        };
        let conditions = joined(&|it| it.name() == "cfg");
        let mut input = Edits::default();
        attributes
            .iter()
            .filter(|it| it.name() == "cfg")
            .for_each(|it| input.delete(it.range.clone()));
        let input_of =
            |input: &Edits| input.apply_within(self.text, range.clone()).as_str().to_owned();

        for (number, call) in calls.iter().enumerate() {
            let node = &self.index.nodes[call.target];
            let macros = &self.crates[node.krate].macros;
            let Some(function) = macros.iter().find(|it| it.name == node.name) else { continue };
            let mut add = |arguments: &str, input: String, goal: Goal| {
                let request = Request { function, arguments: arguments.to_owned(), input };
                jobs.push(Job { krate: node.krate, request, range: range.clone(), goal });
            };
            match &call.site {
                ProcSite::Call { position, .. } => {
                    let arguments = whole.last().map_or("", |group| &source[group.inside()]);
                    add("", arguments.to_owned(), Goal::Call(*position));
                }
                ProcSite::Attribute { .. } if number > 0 => break,
                ProcSite::Attribute { attribute, .. } => {
                    let attribute = holder(attribute)?;
                    let is_earlier = |it: &Attribute| {
                        it.name() == "derive" && it.range.start < attribute.range.start
                    };
                    let removed = attributes.iter().filter(|it| is_earlier(it)).chain([attribute]);
                    removed.for_each(|it| input.delete(it.range.clone()));
                    let arguments = attribute.meta.last().filter(|last| last.is_group());
                    let goal = Goal::Replace { conditions, derives: joined(&is_earlier) };
                    add(
                        arguments.map_or("", |group| &source[group.inside()]),
                        input_of(&input),
                        goal,
                    );
                    break;
                }
                ProcSite::Derive { item, path } => {
                    let attribute = holder(path)?;
                    input.delete(attribute.range.clone());
                    // A derive sees its item with `cfg`s already applied.
                    for off in self.index.switched_off.iter().filter(|off| item.contains(off)) {
                        input.delete(with_comma(self.text, off.range.clone()));
                    }
                    let input = Text::from(input_of(&input));
                    let is_open =
                        |cursor: Cursor| cursor.attribute().is_some_and(|it| it.name() == "cfg");
                    if contains(&lex(&input)?, &is_open) {
                        return Err(self.undecided(range.start));
                    }
                    add(
                        "",
                        input.as_str().to_owned(),
                        Goal::Follow { conditions: conditions.clone() },
                    );
                    self.remove_derive(attribute, path, calls, edits);
                    walk(whole, &mut |cursor| {
                        let helper = cursor
                            .attribute()
                            .filter(|it| function.helpers.iter().any(|name| name == it.name()));
                        helper
                            .inspect(|it| edits.delete(self.text.with_its_line(it.range.clone())));
                    });
                }
            }
        }
        Ok(())
    }

    fn remove_derive(
        &self,
        attribute: &Attribute,
        path: &Site,
        calls: &[&ProcCall],
        edits: &mut Edits,
    ) {
        let is_expanded = |entry: &[Token]| {
            calls.iter().any(|it| matches!(&it.site, ProcSite::Derive { path, .. } if path.range.start == entry[0].start))
        };
        match attribute.meta.last().is_some_and(|group| list(&group.inner).all(is_expanded)) {
            true => edits.delete(self.text.with_its_line(attribute.range.clone())),
            false => edits.delete(with_comma(self.text, path.range.clone())),
        }
    }

    fn undecided(&self, at: usize) -> crate::base::error::Error {
        let message =
            "a procedural macro here depends on a `cfg` that only the judge's compiler knows";
        self.text
            .error(at, message)
            .help("write the whole item once for each case, each under its own `#[cfg]`")
    }
}

fn leading_attributes<'t, 'a>(item: &'t [Token<'a>]) -> Vec<Attribute<'t, 'a>> {
    let mut found = Vec::new();
    let mut cursor = Cursor { tokens: item, at: 0 };
    loop {
        match cursor.attribute() {
            Some(attribute) => {
                cursor.at += attribute.width();
                found.push(attribute);
            }
            None if cursor.of_kind(0, crate::syntax::tokens::Kind::Doc).is_some() => cursor.at += 1,
            None => return found,
        }
    }
}
