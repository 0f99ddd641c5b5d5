//! Finds the calls that have to reach a stand-in under another name, because something else in the
//! bundle has the stand-in's own name too.
//!
//! Spelling does not tell what a word means, so this machine's compiler is asked. Its std has the
//! real items, so a draft compiles whichever calls are renamed. A set of calls is rightly renamed if
//! the draft still compiles, and its MIR has lost no use of any function but the missing ones.
//! A set that fails this trial loses the calls that the errors point at, or else is split in two.

use std::collections::BTreeSet;

use super::compare::Positions;
use super::hidden::members_of_traits;
use super::lacking::uses_of;
use super::{Checker, Probe, Stubs};
use crate::base::error::Result;
use crate::base::log;
use crate::emit::stand_ins::{self, is_call, Call, StandIns};
use crate::emit::{Draft, Linked};
use crate::front::Program;
use crate::syntax::cursor::walk;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::tools::rustc::{self, Product, MIR_FLAGS};

/// Decides which of the chosen stand-ins' methods are renamed, and at which calls.
/// `draft` has no stand-ins.
pub fn rename_calls(
    stand_ins: &mut StandIns,
    program: &Program,
    draft: &Draft,
    checker: &Checker,
) -> Result<()> {
    let names = contested_names(stand_ins, program, draft);
    let covered = stand_ins.names();
    stand_ins.hidden_calls.retain(|it| !covered.contains(it.name.as_str()));
    stand_ins.renamed.clear();
    if names.is_empty() {
        return Ok(());
    }
    let chosen = stand_ins.chosen.clone();
    let renaming = StandIns { chosen, renamed: names.clone(), ..StandIns::default() };
    let prefix = renaming.prefix(&draft.linked);
    let Outcome::Compiled(original) = compile(&draft.linked, &renaming, &prefix, checker)? else {
        return Ok(());
    };
    let trials = Trials { linked: &draft.linked, renaming, prefix, checker, original };

    let plain = Source::new(draft.linked.plain())?;
    let words = Call::all(&plain, &names).into_iter();
    let calls = words.filter(|(word, _)| is_call(*word)).map(|(_, call)| call).collect();
    let Some(Passed { calls, uses }) = trials.largest_right_set(calls)? else { return Ok(()) };

    // A use of the missing item is left over if one call in a macro means two things. Renaming the
    // stand-in would send that call to another trait, so the stand-in keeps its name. The judge's
    // compiler then either picks it or reports that the call is ambiguous.
    let complete = names.iter().zip(uses).filter(|(_, uses)| uses.of_missing == 0);
    stand_ins.renamed.extend(complete.map(|(name, _)| name));
    let calls = calls.into_iter().filter(|it| stand_ins.renamed.contains(it.name.as_str()));
    stand_ins.hidden_calls.extend(calls);
    Ok(())
}

/// The methods whose stand-ins cannot simply keep their names.
fn contested_names(
    stand_ins: &StandIns,
    program: &Program,
    draft: &Draft,
) -> BTreeSet<&'static str> {
    let of_traits = members_of_traits(program, draft);
    let mut names = BTreeSet::new();
    for stand_in in &stand_ins.chosen {
        // The traits of the judge's own crates are not known.
        let always = stand_in.clashes_in(&draft.linked) || program.index.has_provided_crates;
        names.extend(stand_in.methods().filter(|name| always || of_traits.contains(name)));
    }
    // In a constant, only the calls of std's function may be sent to `Const`.
    let mut in_constants = stand_ins.names_for_constants();
    in_constants.retain(|name| stand_ins::has_const_fn(&draft.linked, name));
    names.append(&mut in_constants);
    names
}

struct Trials<'a> {
    linked: &'a Linked,
    /// The stand-ins with all the contested names renamed, and no call yet.
    renaming: StandIns,
    prefix: String,
    checker: &'a Checker<'a>,
    /// The uses in the draft as it was written.
    original: Vec<Uses>,
}

/// How often a draft's MIR uses the functions that have one name.
#[derive(Clone, Copy)]
struct Uses {
    /// Those of std that the judge lacks.
    of_missing: usize,
    of_others: usize,
}

enum Outcome {
    /// With the uses of each renamed name, in the order of the names.
    Compiled(Vec<Uses>),
    /// With the renamed words that resolve to nothing, numbered in the order of the text.
    Rejected(BTreeSet<usize>),
}

/// Calls that are rightly renamed, and the uses that remain when they are.
struct Passed {
    calls: Vec<Call>,
    uses: Vec<Uses>,
}

impl Trials<'_> {
    /// `calls` are in the order of the text. Returns `None` if no set of them passes.
    fn largest_right_set(&self, mut calls: Vec<Call>) -> Result<Option<Passed>> {
        if let Some(uses) = self.attempt(&mut calls)? {
            return Ok(Some(Passed { calls, uses }));
        }
        let mut calls = self.right_in_each_half(&calls)?;
        Ok(self.attempt(&mut calls)?.map(|uses| Passed { calls, uses }))
    }

    /// Those that are right, among calls that fail together.
    fn right_in_each_half(&self, calls: &[Call]) -> Result<Vec<Call>> {
        let mut right = Vec::new();
        if calls.len() < 2 {
            return Ok(right);
        }
        for half in calls.chunks(calls.len().div_ceil(2)) {
            let mut half = half.to_vec();
            match self.attempt(&mut half)? {
                Some(_) => right.extend(half),
                None => right.extend(self.right_in_each_half(&half)?),
            }
        }
        Ok(right)
    }

    /// Removes from `calls` those that resolve to nothing when renamed. If the rest are rightly
    /// renamed, returns the uses that remain.
    fn attempt(&self, calls: &mut Vec<Call>) -> Result<Option<Vec<Uses>>> {
        loop {
            let hidden_calls = calls.iter().cloned().collect();
            let stand_ins = StandIns { hidden_calls, ..self.renaming.clone() };
            let linked = stand_ins::add(self.linked, &stand_ins)?;
            match compile(&linked, &stand_ins, &self.prefix, self.checker)? {
                Outcome::Compiled(uses) => {
                    let mut pairs = uses.iter().zip(&self.original);
                    let keeps_others = pairs.all(|(now, was)| now.of_others == was.of_others);
                    return Ok(keeps_others.then_some(uses));
                }
                Outcome::Rejected(blamed) if blamed.iter().any(|&it| it < calls.len()) => {
                    let numbered = std::mem::take(calls).into_iter().enumerate();
                    calls.extend(numbered.filter(|(it, _)| !blamed.contains(it)).map(|it| it.1));
                }
                Outcome::Rejected(_) => return Ok(None),
            }
        }
    }
}

/// `prefix` is the one that the renamed words have.
fn compile(
    linked: &Linked,
    stand_ins: &StandIns,
    prefix: &str,
    checker: &Checker,
) -> Result<Outcome> {
    let probe =
        Probe::of(&with_assertions(Source::new(linked.plain())?)?, Stubs::None, Positions::Named)?;
    let mut compiler = checker.start_local(Product::Mir, &MIR_FLAGS)?;
    compiler.feed(probe.source.as_str());
    let diagnosis = compiler.finish()?;
    if let Some(error) = diagnosis.errors().next() {
        log::debug(format_args!(
            "renaming {} calls: {}",
            stand_ins.hidden_calls.len(),
            error.message
        ));
        let places: BTreeSet<usize> = diagnosis.errors().filter_map(rustc::offset).collect();
        let mut renamed = Vec::new();
        walk(probe.source.tokens(), &mut |word| {
            let name = word.text().strip_prefix(prefix);
            if name.is_some_and(|it| stand_ins.renamed.contains(it)) {
                renamed.push(word);
            }
        });
        let blamed =
            renamed.iter().enumerate().filter(|(_, it)| places.contains(&it.token().start));
        return Ok(Outcome::Rejected(blamed.map(|(number, _)| number).collect()));
    }
    let mir = compiler.output(Product::Mir)?;
    let count = |name: &&str| {
        let is_missing =
            |owner: &str| stand_ins.chosen.iter().any(|it| it.owner == owner && it.is_method(name));
        // The other lines define functions, and a probe defines one for each word of the bundle.
        let bodies = mir.lines().filter(|line| line.starts_with(' '));
        let owners: Vec<_> = bodies
            .flat_map(|line| uses_of(name, line, &|word| probe.names.contains(word)))
            .collect();
        let of_missing = owners.iter().filter(|it| it.is_some_and(is_missing)).count();
        Uses { of_missing, of_others: owners.len() - of_missing }
    };
    Ok(Outcome::Compiled(stand_ins.renamed.iter().map(count).collect()))
}

/// The source with `assert!` for `debug_assert!`, whose code rustc would leave out. A judge may
/// build with debug assertions.
pub fn with_assertions(source: Source) -> Result<String> {
    let mut edits = Edits::default();
    walk(source.tokens(), &mut |cursor| {
        if let Some(plain @ ("assert" | "assert_eq" | "assert_ne")) =
            cursor.call().and_then(|it| it.name.strip_prefix("debug_"))
        {
            edits.replace(cursor.token().range(), plain);
        }
    });
    edits.apply_to_str(source.as_str())
}
