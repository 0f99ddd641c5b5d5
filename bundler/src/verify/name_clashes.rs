//! Finds the calls that must reach a stand-in under another name, because something else in the
//! bundle has the same name as the stand-in.
//!
//! The spelling of a call does not tell which function it means, so the local rustc is asked. Its
//! std has the real items, so a call that keeps its name still compiles. In a *trial*, a set of
//! calls is renamed. The set passes if the draft still compiles, and its MIR has lost no use of any
//! function other than those that the judge lacks. If a set fails, the calls that the errors point
//! at are removed from it, or else it is split in two.

use std::collections::BTreeSet;

use super::compare::Positions;
use super::hidden_methods::members_of_traits;
use super::needed_stand_ins::uses_of;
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

/// Decides which methods of the chosen stand-ins are renamed, and at which calls, and records that
/// in `stand_ins`. `draft` must be a bare draft, with no stand-ins.
pub fn rename_calls(
    stand_ins: &mut StandIns,
    program: &Program,
    draft: &Draft,
    checker: &Checker,
) -> Result<()> {
    let names = clashing_names(stand_ins, program, draft);
    let covered = stand_ins.names();
    stand_ins.renamed_calls.retain(|it| !covered.contains(it.name.as_str()));
    stand_ins.renamed.clear();
    if names.is_empty() {
        return Ok(());
    }
    let chosen = stand_ins.chosen.clone();
    let renaming = StandIns { chosen, renamed: names.clone(), ..StandIns::default() };
    let prefix = renaming.prefix(&draft.linked);
    let TrialOutcome::Compiled(original) = compile(&draft.linked, &renaming, &prefix, checker)?
    else {
        return Ok(());
    };
    let trials = Trials { linked: &draft.linked, renaming, prefix, checker, original };

    let plain = Source::new(draft.linked.plain())?;
    let words = Call::all(&plain, &names).into_iter();
    let calls = words.filter(|(word, _)| is_call(*word)).map(|(_, call)| call).collect();
    let Some(Passed { calls, uses }) = trials.largest_right_set(calls)? else { return Ok(()) };

    // A use of std's item is left over if one call in a macro means different functions in
    // different expansions. Renaming the stand-in would send that call to another trait, so the
    // stand-in keeps its name. The judge's compiler then either picks it or reports an ambiguity.
    let complete = names.iter().zip(uses).filter(|(_, uses)| uses.of_missing == 0);
    stand_ins.renamed.extend(complete.map(|(name, _)| name));
    let calls = calls.into_iter().filter(|it| stand_ins.renamed.contains(it.name.as_str()));
    stand_ins.renamed_calls.extend(calls);
    Ok(())
}

/// Returns the names of the stand-ins' methods that something else in the bundle may have too.
fn clashing_names(
    stand_ins: &StandIns,
    program: &Program,
    draft: &Draft,
) -> BTreeSet<&'static str> {
    let of_traits = members_of_traits(program, draft);
    let mut names = BTreeSet::new();
    for stand_in in &stand_ins.chosen {
        // The traits of the judge's own crates are not indexed, so they may have any name.
        let always = stand_in.clashes_in(&draft.linked) || program.index.has_provided_crates;
        names.extend(stand_in.methods().filter(|name| always || of_traits.contains(name)));
    }
    // In a constant, a call reaches its stand-in through the type `Const`. Only calls of std's
    // function may go there, so they must be told from calls of a bundled `const fn`.
    let mut in_constants = stand_ins.names_for_constants();
    in_constants.retain(|name| stand_ins::has_const_fn(&draft.linked, name));
    names.append(&mut in_constants);
    names
}

/// What all the trials on one draft share.
struct Trials<'a> {
    linked: &'a Linked,
    /// The stand-ins with every clashing name renamed, but with no call renamed yet.
    renaming: StandIns,
    /// The text that renaming puts in front of a name.
    prefix: String,
    checker: &'a Checker<'a>,
    /// The uses of each clashing name in the draft before any call is renamed.
    original: Vec<Uses>,
}

/// How often a draft's MIR uses the functions with a given name.
#[derive(Clone, Copy)]
struct Uses {
    /// The uses of std's functions that the judge lacks.
    of_missing: usize,
    /// The uses of all other functions with that name.
    of_others: usize,
}

enum TrialOutcome {
    /// The draft compiles. This has the uses of each renamed name, in the order of the names.
    Compiled(Vec<Uses>),
    /// The draft does not compile. This has the indexes, in text order, of the renamed words that
    /// the errors point at.
    Rejected(BTreeSet<usize>),
}

/// A set of calls that passed its trial, and the uses that remain when those calls are renamed.
struct Passed {
    calls: Vec<Call>,
    uses: Vec<Uses>,
}

impl Trials<'_> {
    /// Finds as many of `calls` as can be renamed together, or returns `None` if no set passes.
    /// `calls` must be in text order.
    fn largest_right_set(&self, mut calls: Vec<Call>) -> Result<Option<Passed>> {
        if let Some(uses) = self.attempt(&mut calls)? {
            return Ok(Some(Passed { calls, uses }));
        }
        let mut calls = self.right_in_each_half(&calls)?;
        Ok(self.attempt(&mut calls)?.map(|uses| Passed { calls, uses }))
    }

    /// Bisects a set of calls that failed its trial, and returns the calls of each part that
    /// passes.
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

    /// Runs a trial, and removes from `calls` each call that does not compile when it is renamed.
    /// If the remaining calls pass, returns the uses that are left.
    fn attempt(&self, calls: &mut Vec<Call>) -> Result<Option<Vec<Uses>>> {
        loop {
            let renamed_calls = calls.iter().cloned().collect();
            let stand_ins = StandIns { renamed_calls, ..self.renaming.clone() };
            let linked = stand_ins::add(self.linked, &stand_ins)?;
            match compile(&linked, &stand_ins, &self.prefix, self.checker)? {
                TrialOutcome::Compiled(uses) => {
                    let mut pairs = uses.iter().zip(&self.original);
                    let keeps_others = pairs.all(|(now, was)| now.of_others == was.of_others);
                    return Ok(keeps_others.then_some(uses));
                }
                TrialOutcome::Rejected(blamed) if blamed.iter().any(|&it| it < calls.len()) => {
                    let numbered = std::mem::take(calls).into_iter().enumerate();
                    calls.extend(numbered.filter(|(it, _)| !blamed.contains(it)).map(|it| it.1));
                }
                TrialOutcome::Rejected(_) => return Ok(None),
            }
        }
    }
}

/// Compiles `linked` with the local rustc, and counts the uses of each renamed name in its MIR.
/// `prefix` is the text that renamed words start with.
fn compile(
    linked: &Linked,
    stand_ins: &StandIns,
    prefix: &str,
    checker: &Checker,
) -> Result<TrialOutcome> {
    let probe =
        Probe::of(&with_assertions(Source::new(linked.plain())?)?, Stubs::None, Positions::Named)?;
    let mut compiler = checker.start_local(Product::Mir, &MIR_FLAGS)?;
    compiler.feed(probe.source.as_str());
    let diagnosis = compiler.finish()?;
    if let Some(error) = diagnosis.errors().next() {
        log::debug(format_args!(
            "renaming {} calls: {}",
            stand_ins.renamed_calls.len(),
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
        return Ok(TrialOutcome::Rejected(blamed.map(|(number, _)| number).collect()));
    }
    let mir = compiler.output(Product::Mir)?;
    let count = |name: &&str| {
        let is_missing =
            |owner: &str| stand_ins.chosen.iter().any(|it| it.owner == owner && it.is_method(name));
        // Only indented lines are code. The others declare items, and a probe declares an item for
        // every word of the bundle.
        let bodies = mir.lines().filter(|line| line.starts_with(' '));
        let owners: Vec<_> = bodies
            .flat_map(|line| uses_of(name, line, &|word| probe.names.contains(word)))
            .collect();
        let of_missing = owners.iter().filter(|it| it.is_some_and(is_missing)).count();
        Uses { of_missing, of_others: owners.len() - of_missing }
    };
    Ok(TrialOutcome::Compiled(stand_ins.renamed.iter().map(count).collect()))
}

/// Returns the source with each `debug_assert!` turned into `assert!`. rustc would leave that code
/// out here, but a judge may build with debug assertions.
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
