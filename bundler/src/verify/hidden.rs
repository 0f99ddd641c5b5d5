//! Finds the calls at which a method of this machine's std hides a trait's. The judge's std may lack
//! that method, and they would then reach the trait.
//!
//! In a copy of the draft, every bundled function of such a name is deprecated. rustc then warns at
//! each call that reaches one, and the other calls are std's.

use std::collections::BTreeSet;
use std::ops::Range;

use super::lacking::owners_in_std;
use super::{Checker, Probe};
use crate::base::error::Result;
use crate::emit::stand_ins::{is_call, Call, StandIns};
use crate::emit::Draft;
use crate::front::Program;
use crate::names::index::NodeKind;
use crate::syntax::cursor::{walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::tools::rustc::Product;
use crate::tools::standby::Standby;

const FLAGS: [&str; 2] = ["--emit=metadata", "--force-warn=deprecated"];

/// Notes those that are to reach one of these stand-ins. `draft` has none of them.
pub fn with_stand_ins(
    stand_ins: &mut StandIns,
    program: &Program,
    draft: &Draft,
    checker: &Checker,
) -> Result<()> {
    let mut names = members_of_traits(program, draft);
    names.retain(|name| stand_ins.chosen.iter().any(|it| it.is_method(name)));
    for stand_in in stand_ins.chosen.iter().filter(|it| it.clashes_in(&draft.linked)) {
        names.extend(stand_in.names.iter().filter(|name| stand_in.is_method(name)));
    }
    if names.is_empty() {
        return Ok(());
    }
    let marked = deprecate(draft, &names)?;
    let mut compiler = checker.start_local(Product::Metadata, &FLAGS)?;
    compiler.feed(marked.as_str());
    let own = warned_of(compiler)?;

    for (word, call) in Call::all(&marked, &names) {
        if is_call(word) && !is_in(&own, word) {
            stand_ins.hidden_calls.insert(call);
        } else {
            // In an earlier draft, this may have meant another word of a macro's output.
            stand_ins.hidden_calls.remove(&call);
        }
    }
    Ok(())
}

/// Those that reach a trait only with the judge's compiler, which has accepted `draft`.
/// Without that compiler, clippy refuses them as it does any call that is too new.
pub fn without_stand_ins(
    stand_ins: &StandIns,
    program: &Program,
    draft: &Draft,
    checker: &Checker,
    probe: &Probe,
    mir: &str,
) -> Result<BTreeSet<Call>> {
    if !checker.is_of_another_version()? {
        return Ok(BTreeSet::new());
    }
    let (mut names, covered) = (members_of_traits(program, draft), stand_ins.names());
    names.retain(|name| !covered.contains(name) && !owners_in_std(name, mir, probe).is_empty());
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
    let hidden = words.filter(|&(word, _)| is_in(&there, word) && !is_in(&here, word));
    Ok(hidden.map(|(_, call)| call).collect())
}

fn is_in(spans: &[Range<usize>], word: Cursor) -> bool {
    spans.iter().any(|span| span.contains(&word.token().start))
}

fn members_of_traits<'a>(program: &'a Program, draft: &Draft) -> BTreeSet<&'a str> {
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

/// The bytes of each use of a deprecated item.
fn warned_of(mut compiler: Standby) -> Result<Vec<Range<usize>>> {
    let mut warnings = compiler.finish()?.diagnostics;
    warnings.retain(|it| it.code.as_ref().is_some_and(|it| it.code == "deprecated"));
    let spans = warnings.iter().flat_map(|it| &it.spans);
    Ok(spans.map(|it| it.byte_start as usize..it.byte_end as usize).collect())
}
