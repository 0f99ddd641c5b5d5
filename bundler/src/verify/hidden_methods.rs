//! Finds the calls at which a method of the local std hides a trait's method of the same name, and
//! has no stand-in. If the judge's older std lacks the method, such a call would silently reach the
//! trait's method there.
//!
//! In a copy of the draft, every bundled function with such a name is marked `#[deprecated]`. Each
//! compiler then warns at the calls that reach a bundled function. A call at which only the judge's
//! compiler warns has changed its meaning.

use std::collections::BTreeSet;
use std::ops::Range;

use super::needed_stand_ins::calls_of_std;
use super::{Checker, Probe, Renames};
use crate::base::error::Result;
use crate::base::log;
use crate::emit::stand_ins::{Call, StandIns};
use crate::emit::Draft;
use crate::front::Program;
use crate::names::index::NodeKind;
use crate::syntax::cursor::{cursors, walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;
use crate::tools::prestarted::PrestartedRustc;
use crate::tools::rustc::Product;

const FLAGS: [&str; 2] = ["--emit=metadata", "--force-warn=deprecated"];

/// The MIR of one draft from the local rustc and from the judge's, with what is needed to read it.
pub struct MirOfBothCompilers<'a> {
    pub probe: &'a Probe,
    /// The MIR of `probe`, from the local rustc.
    pub local: &'a str,
    /// The MIR of the draft itself, from the judge's compiler.
    pub judges: &'a str,
    /// The name of the bundle's module that holds the libraries.
    pub module: &'a str,
    pub renames: &'a Renames,
}

impl MirOfBothCompilers<'_> {
    /// Keeps in `names` only the std methods that the judge may lack. The local MIR calls such a
    /// method, and the judge's MIR calls no method with the same name and the same type or trait.
    fn retain_doubtful(&self, names: &mut BTreeSet<&str>, program: &Program) {
        let here = calls_of_std(names, self.local, &|word| self.probe.names.contains(word));
        // The judge's MIR has shortened paths, so a name counts as std's unless the program defines
        // it.
        let items = program.index.nodes.iter().filter(|it| !matches!(it.kind, NodeKind::Import(_)));
        let defined: BTreeSet<&str> = items.map(|it| it.name.as_str()).collect();
        let is_bundled = |word: &str| {
            defined.contains(word) || word == self.module || self.renames.is_new_name(word)
        };
        let there = calls_of_std(names, self.judges, &is_bundled);
        // `format_args!` expands to different calls in each version of Rust, and no program can
        // write those calls itself.
        let doubtful = here.difference(&there).filter(|it| !it.owner.starts_with("Argument"));
        let doubtful = Vec::from_iter(doubtful);
        doubtful.iter().for_each(|it| log::debug(format_args!("the judge may lack {it:?}")));
        names.retain(|name| doubtful.iter().any(|it| it.name == *name));
    }
}

/// Returns the calls that reach a bundled trait only with the judge's compiler, which must have
/// accepted `draft`. If that compiler is not installed, the result is empty, and clippy refuses
/// these calls as it does any call that is too new.
pub fn find_calls(
    stand_ins: &StandIns,
    program: &Program,
    draft: &Draft,
    checker: &Checker,
    listings: &MirOfBothCompilers,
) -> Result<BTreeSet<Call>> {
    if !checker.uses_another_version()? {
        return Ok(BTreeSet::new());
    }
    let (mut names, covered) = (members_of_traits(program, draft), stand_ins.names());
    names.retain(|name| !covered.contains(name));
    listings.retain_doubtful(&mut names, program);
    if names.is_empty() {
        return Ok(BTreeSet::new());
    }
    let marked = deprecate(draft, &names)?;
    let (mut local, mut judges) = (
        checker.start_local(Product::Metadata, &FLAGS)?,
        checker.start_judge_compiler(Product::Metadata, &FLAGS)?,
    );
    local.feed(marked.as_str());
    judges.feed(marked.as_str());
    let (here, there) = (deprecated_uses(local)?, deprecated_uses(judges)?);

    let words = Call::all(&marked, &names).into_iter();
    let hidden = words.filter(|&(word, _)| count_at(word, &there) > count_at(word, &here));
    Ok(hidden.map(|(_, call)| call).collect())
}

/// Counts the warnings that cover `word`. A word in a macro's body gets one for each expansion.
fn count_at(word: Cursor, spans: &[Range<usize>]) -> usize {
    spans.iter().filter(|span| span.contains(&word.token().start)).count()
}

/// Returns the names of the members of bundled traits that shaking has kept.
pub fn members_of_traits<'a>(program: &'a Program, draft: &Draft) -> BTreeSet<&'a str> {
    let nodes = &program.index.nodes;
    let members = nodes.iter_enumerated().filter(|(id, node)| match &node.kind {
        NodeKind::Member(member) => {
            matches!(nodes[member.of].kind, NodeKind::Trait) && draft.liveness.has(*id)
        }
        _ => false,
    });
    members.map(|(_, node)| &*node.name).filter(|name| !name.is_empty()).collect()
}

/// Returns the draft's text with `#[deprecated]` on each function that has one of these names.
fn deprecate(draft: &Draft, names: &BTreeSet<&str>) -> Result<Source> {
    let (plain, mut edits) = (Source::new(draft.linked.plain())?, Edits::default());
    walk(plain.tokens(), &mut |word| {
        if let Some(members) = word.is("trait").then(|| word.item_end()).flatten() {
            let functions = cursors(&members.token().inner).filter(|it| it.follows("fn"));
            for name in functions.filter(|it| names.contains(it.text())) {
                move_body_out(name, plain.as_str(), &mut edits);
            }
        }
        if word.follows("fn") && names.contains(word.text()) {
            let mut head = word.previous();
            while ["const", "unsafe", "async"].iter().any(|it| head.follows(it)) {
                head = head.previous();
            }
            let head = head.with_visibility();
            if !head.attributes_before().iter().any(|it| it.name() == "deprecated") {
                edits.insert(head.token().start, "#[deprecated] ");
            }
        }
    });
    plain.edited(&edits)
}

/// Gives a trait's default method `loop {}` for a body, and moves the real body to a second method
/// with the same signature. This is needed because rustc does not warn about a call of a deprecated
/// function in that function's own body.
fn move_body_out(name: Cursor, text: &str, edits: &mut Edits) {
    let Some(body) = name.item_end().and_then(|it| it.of_kind(TokenKind::Braces)) else { return };
    let signature = &text[name.token().end()..body.start];
    edits.insert(body.start, format!("{{ loop {{}} }} fn __body_{}{signature}", body.start));
}

/// Waits for the compiler, and returns the byte range of each use of a deprecated item.
fn deprecated_uses(mut compiler: PrestartedRustc) -> Result<Vec<Range<usize>>> {
    let mut warnings = compiler.finish()?.diagnostics;
    warnings.retain(|it| it.code.as_ref().is_some_and(|it| it.code == "deprecated"));
    let spans = warnings.iter().flat_map(|it| &it.spans);
    Ok(spans.map(|it| it.byte_start as usize..it.byte_end as usize).collect())
}
