//! Finds the calls at which a method of this machine's std hides a trait's, and has no stand-in. If
//! the judge's std lacks that method, they would reach the trait there.
//!
//! In a copy of the draft, every bundled function of such a name is deprecated. Each compiler then
//! warns at the calls that reach a bundled function, and the two lists of warnings are compared.

use std::collections::BTreeSet;
use std::ops::Range;

use super::lacking::calls_of_std;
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

/// The MIR of one draft, from both compilers.
pub struct Listings<'a> {
    pub probe: &'a Probe,
    /// The MIR of `probe`, from this machine's compiler.
    pub local: &'a str,
    /// The MIR of the draft itself, from the judge's compiler.
    pub judges: &'a str,
    /// The module that holds the libraries.
    pub module: &'a str,
    pub renames: &'a Renames,
}

impl Listings<'_> {
    /// Keeps the names of the std methods that the judge may lack: the draft calls them here, and
    /// the judge's MIR has no call of a method with that name and that owner.
    fn retain_doubtful(&self, names: &mut BTreeSet<&str>, program: &Program) {
        let here = calls_of_std(names, self.local, &|word| self.probe.names.contains(word));
        // The judge's MIR has short paths, so only what the program defines can be told from std's.
        let items = program.index.nodes.iter().filter(|it| !matches!(it.kind, NodeKind::Import(_)));
        let defined: BTreeSet<&str> = items.map(|it| it.name.as_str()).collect();
        let is_bundled = |word: &str| {
            defined.contains(word) || word == self.module || self.renames.is_new_name(word)
        };
        let there = calls_of_std(names, self.judges, &is_bundled);
        // Each version of `format_args!` makes other calls, and no code can write those itself.
        let doubtful = here.difference(&there).filter(|it| !it.owner.starts_with("Argument"));
        let doubtful = Vec::from_iter(doubtful);
        doubtful.iter().for_each(|it| log::debug(format_args!("the judge may lack {it:?}")));
        names.retain(|name| doubtful.iter().any(|it| it.name == *name));
    }
}

/// Those that reach a trait only with the judge's compiler, which has accepted `draft`.
/// Without that compiler, clippy refuses them as it does any call that is too new.
pub fn without_stand_ins(
    stand_ins: &StandIns,
    program: &Program,
    draft: &Draft,
    checker: &Checker,
    listings: &Listings,
) -> Result<BTreeSet<Call>> {
    if !checker.is_of_another_version()? {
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
        checker.start_judges(Product::Metadata, &FLAGS)?,
    );
    local.feed(marked.as_str());
    judges.feed(marked.as_str());
    let (here, there) = (warned_of(local)?, warned_of(judges)?);

    let words = Call::all(&marked, &names).into_iter();
    let hidden = words.filter(|&(word, _)| count_at(word, &there) > count_at(word, &here));
    Ok(hidden.map(|(_, call)| call).collect())
}

/// A word in a macro's body gets a warning for each expansion.
fn count_at(word: Cursor, spans: &[Range<usize>]) -> usize {
    spans.iter().filter(|span| span.contains(&word.token().start)).count()
}

/// The names of the live members of the bundled traits.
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

/// rustc does not warn of a deprecated function in its own body. So a default method gets an empty
/// loop, and its body goes to a second method with the same signature.
fn move_body_out(name: Cursor, text: &str, edits: &mut Edits) {
    let Some(body) = name.item_end().and_then(|it| it.of_kind(TokenKind::Braces)) else { return };
    let signature = &text[name.token().end()..body.start];
    edits.insert(body.start, format!("{{ loop {{}} }} fn __body_{}{signature}", body.start));
}

/// The bytes of each use of a deprecated item.
fn warned_of(mut compiler: PrestartedRustc) -> Result<Vec<Range<usize>>> {
    let mut warnings = compiler.finish()?.diagnostics;
    warnings.retain(|it| it.code.as_ref().is_some_and(|it| it.code == "deprecated"));
    let spans = warnings.iter().flat_map(|it| &it.spans);
    Ok(spans.map(|it| it.byte_start as usize..it.byte_end as usize).collect())
}
