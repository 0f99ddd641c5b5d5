//! Compares a bundle with Cargo's own build, function by function, as the compiler sees them.
//!
//! The MIR of each original crate and the MIR of the bundle go in, all printed by the same rustc. A
//! list of the functions that differ comes out. In MIR every macro is expanded, every call is
//! resolved and every drop is explicit, so a function whose meaning has changed reads differently.
//! Nothing here uses what the earlier stages worked out about names or macros, so a mistake in
//! those stages is not repeated here. `facts.rs` has what the comparison is told.
//!
//! # Example
//!
//! `main` calls `kit::a::run()`, and passes the result to `show`:
//!
//! ```text
//! Cargo's build               a correct bundle                 a wrong bundle
//! _1 = kit::a::run()          _2 = libs::kit::a::run()         _1 = libs::kit::b::run()
//! _0 = show(move _1)          _0 = show(move _2)               _0 = show(move _1)
//! ```
//!
//! The correct bundle matches: `libs::kit` is the module that the crate `kit` became, and its `_2`
//! is used wherever the original has `_1`. The wrong bundle compiles too, but calls another
//! function.
//!
//! If two bodies do not match exactly, what no run can observe is removed from both, and they are
//! compared again. `Comparer::compare_bodies` has those steps.
//!
//! # Files
//!
//! - Reading MIR: `probe.rs` prepares the bundle for compiling. `listing.rs` splits MIR into items,
//!   `body.rs` an item into blocks of steps, `words.rs` a step into words, and `types.rs` a type
//!   into its parts. `names.rs` tells from the source what a name in MIR may be.
//! - Matching: `lockstep.rs` walks two bodies together. `paths.rs` decides whether two paths mean
//!   the same item, with the help of `renames.rs` and `aliases.rs`. `variables.rs` compares types
//!   only.
//! - Harmless differences: `simplify.rs`, `drop_flags.rs`, `never.rs` and `empty_values.rs` remove
//!   them. `drop_policy.rs`, `drop_analysis.rs` and `drop_effects.rs` decide which drops matter.
//! - Reporting: `origin.rs` and `definitions.rs` find the user's code for an item. `explain.rs` and
//!   `describe.rs` write the message, and `tested_rustc.rs` adds a hint if rustc is very new.
//! - `older_forms.rs` is a second comparison, which checks the rewrites for an older rustc.

mod aliases;
mod body;
mod definitions;
mod describe;
mod drop_analysis;
mod drop_effects;
mod drop_flags;
mod drop_policy;
mod empty_values;
mod explain;
mod facts;
mod listing;
mod lockstep;
mod names;
mod never;
mod older_forms;
mod origin;
mod paths;
mod probe;
mod renames;
mod simplify;
mod tested_rustc;
#[cfg(test)]
mod tests;
mod types;
mod variables;
mod words;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use cargo_metadata::semver::Version;
use rustc_hash::FxHashSet;

use self::body::Body;
use self::drop_analysis::DropAnalysis;
use self::drop_policy::DropPolicy;
use self::facts::BundleFacts;
use self::listing::{Item, Listing};
use self::lockstep::{Lockstep, Mismatch};
use self::names::Names;
use self::never::{JudgesChoice, NeverFallback};
use self::origin::Origins;
use self::paths::Paths;
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::files::read_text;
use crate::emit::Draft;
use crate::front::Program;
use crate::project::crates::{CrateId, Role, SOLUTION};
use crate::tools::build::Build;

pub use self::explain::Difference;
pub use self::probe::{Positions, Probe, Stubs};
pub use self::renames::{Imports, Renames};

/// The result of comparing a bundle with Cargo's build.
pub struct Comparison {
    /// The number of functions, closures, constants and statics that match.
    pub matched: usize,
    pub differences: Vec<Difference>,
}

/// Reads the MIR that Cargo's build wrote for each crate in the bundle.
fn originals(program: &Program, build: &Build, draft: &Draft) -> Result<BTreeMap<CrateId, String>> {
    let ids = draft.linked.libraries.iter().map(|it| it.krate).chain([SOLUTION]);
    // A dependency for another platform has no MIR. The bundle does not compile its code here
    // either.
    let files = ids.filter_map(|id| {
        Some((id, build.mir(&program.crates[id].package.id, &program.crates[id].root_file)?))
    });
    files.map(|(id, file)| Ok((id, read_text(&file)?))).collect()
}

/// Compares a bare draft with Cargo's build. `mir` is the MIR of the draft's `probe`, and `rustc`
/// is the version that printed it. An error means that the comparison cannot be made.
pub fn compare(
    program: &Program,
    build: &Build,
    draft: &Draft,
    renames: &Renames,
    probe: &Probe,
    mir: &str,
    rustc: &Version,
) -> Result<Comparison> {
    let originals = originals(program, build, draft)?;
    compare_mir(&BundleFacts::new(program, draft, rustc)?, &originals, renames, probe, mir)
}

/// Compares each item in the bundle's MIR with its original. It reads no file of Cargo's build, so
/// tests can call it.
fn compare_mir(
    facts: &BundleFacts,
    originals: &BTreeMap<CrateId, String>,
    renames: &Renames,
    probe: &Probe,
    mir: &str,
) -> Result<Comparison> {
    let bundle = Listing::read(mir)?;
    let listings = originals.iter().map(|(&id, text)| Ok((id, Listing::read(text)?)));
    let listings = listings.collect::<Result<BTreeMap<_, _>>>()?;
    let paths = Paths::new(facts, probe, renames, &listings);
    let names = Names::find(probe);
    let origins = Origins::new(&probe.source, &facts.plain);
    let analyze_drops = || {
        let originals = Vec::from_iter(listings.values());
        let analysis =
            DropAnalysis::find(&bundle, &originals, &probe.source, &names, &paths, &origins);
        DropPolicy::new(analysis, probe)
    };
    let mut comparer = Comparer {
        facts,
        fallback: NeverFallback::new(&bundle, &names, facts.may_implement_for_never),
        drop_policy: LazyCell::new(&analyze_drops),
        origins: &origins,
        paths: &paths,
        taken: FxHashSet::default(),
    };
    let mut comparison = Comparison { matched: 0, differences: Vec::new() };
    for item in bundle.items.iter().filter(|item| !is_scaffolding(item) && !probe.is_added(item)) {
        let (krate, path) = paths.home(&item.path);
        let listing = listings.get(&krate);
        let listing = listing.ok_or_else(|| {
            Error::new(format!("Cargo did not build `{}`", facts.crates[krate].name))
        })?;
        let mut mismatch = comparer.compare_item(item, krate, listing.named(path))?;
        // A shortened path does not tell which crate the item came from, so every crate is tried.
        for (&krate, listing) in listings.iter().filter(|_| paths.may_be_short(path)) {
            if mismatch.is_some()
                && comparer.compare_item(item, krate, listing.ending_with(path))?.is_none()
            {
                mismatch = None;
            }
        }
        match mismatch {
            None => comparison.matched += 1,
            Some(mismatch) => {
                comparison.differences.push(Difference::new(
                    comparer.origins.function_of(item),
                    comparer.origins.place_of(item),
                    &mismatch,
                    facts.crates[krate].edition,
                    facts.edition,
                ));
            }
        }
    }
    if comparison.matched + comparison.differences.len() == 0 {
        return Err(Error::new("rustc printed no function"));
    }
    Ok(comparison)
}

/// Whether the bundler or an edition's `panic!` added this item, so that it has no original.
fn is_scaffolding(item: &Item) -> bool {
    let is_added = |name: &&str| *name == "__by_value" || name.starts_with("panic_cold_");
    item.path.iter().any(is_added)
}

/// Matches the items of one bundle with their originals.
struct Comparer<'c, 'a> {
    facts: &'a BundleFacts<'a>,
    paths: &'a Paths<'a>,
    fallback: NeverFallback<'a>,
    /// This is computed on first use, since most comparisons never need it.
    drop_policy: LazyCell<DropPolicy<'a>, &'c dyn Fn() -> DropPolicy<'a>>,
    origins: &'a Origins<'a>,
    /// The original items that are matched already, identified by the address of their text.
    taken: FxHashSet<*const u8>,
}

impl<'a> Comparer<'_, 'a> {
    /// Looks for the item's original among `namesakes`, the items of `krate` with the same path.
    /// Returns `None` if the item matches, and otherwise the mismatch. An original is matched only
    /// once.
    fn compare_item(
        &mut self,
        item: &Item<'a>,
        krate: CrateId,
        namesakes: Vec<&Item<'a>>,
    ) -> Result<Option<Mismatch>> {
        let mut candidates = self.origins.narrow(item, namesakes);
        candidates.retain(|it| !self.taken.contains(&it.text.as_ptr()));
        // Macros can make hundreds of items with one path. Comparing signatures rules out most of
        // them.
        let lockstep = Lockstep::new(self.paths, &self.fallback, krate);
        let signature = words::split(item.signature, item);
        let fits =
            |it: &&Item| lockstep.clone().unify_words(&words::split(it.signature, it), &signature);
        let body = Body::read(item)?;
        let mut nearest: Option<Mismatch> = None;
        for candidate in candidates.iter().copied().filter(fits) {
            match self.compare_bodies(Body::read(candidate)?, body.clone(), krate, item.name()) {
                Ok(()) => {
                    self.taken.insert(candidate.text.as_ptr());
                    return Ok(self.differs_at_judge(&body, krate));
                }
                Err(mismatch) => nearest = nearest.or(Some(mismatch)),
            }
        }
        Ok(nearest.or_else(|| {
            Some(Mismatch::Signature {
                original: candidates.first().map(|it| it.signature.to_owned()),
                bundle: item.signature.to_owned(),
            })
        }))
    }

    /// Finds a call that matches here, but may differ at a judge whose rustc infers `()` where the
    /// local rustc infers `!`. Published crates are skipped, since they are written to work with
    /// both.
    fn differs_at_judge(&self, body: &Body<'a>, krate: CrateId) -> Option<Mismatch> {
        let is_users = matches!(self.facts.crates[krate].role, Role::Solution | Role::Own);
        if self.facts.judges_choice == JudgesChoice::AsPrinted || !is_users {
            return None;
        }
        self.fallback
            .sensitive_call(body)
            .map(|call| Mismatch::NeverFallback { step: call.line.to_owned() })
    }

    /// Compares two bodies in up to four ways, and succeeds as soon as one way matches:
    ///
    /// 1. exactly;
    /// 2. without what no run can observe, such as drops that only free memory;
    /// 3. also without rustc's drop flags;
    /// 4. only in outline, if a change of edition or a rewrite has given the body other statements.
    ///
    /// The strictest way comes first, since each later way relies on more analysis that could be
    /// wrong.
    fn compare_bodies(
        &self,
        mut original: Body<'a>,
        mut bundle: Body<'a>,
        krate: CrateId,
        function: &'a str,
    ) -> Result<(), Mismatch> {
        let compare = |original: &Body<'a>, bundle: &Body<'a>| {
            Lockstep::new(self.paths, &self.fallback, krate).run(original, bundle)
        };
        if compare(&original, &bundle).is_ok() {
            return Ok(());
        }
        let (from, to) = (self.facts.crates[krate].edition, self.facts.edition);
        // The function may contain code from a macro of a crate in another edition.
        let exporters = self.facts.crates.iter().filter(|it| it.exports_macros);
        let mut editions = exporters.map(|it| &it.edition).chain([&from]);
        let is_reshaped = bundle.has_moved_locals()
            || original.iterator_calls() != bundle.iterator_calls()
                && editions.clone().any(|&it| it != to)
            || original.has_closure()
                && editions.any(|&it| (it < Edition::E2021) != (to < Edition::E2021));
        let filter =
            self.drop_policy.filter_for(function, from.cmp(&to), self.facts.crates[krate].role);
        never::end_at_early_exits(&mut original);
        never::end_at_early_exits(&mut bundle);
        empty_values::hide([&mut original, &mut bundle]);
        for body in [&mut original, &mut bundle] {
            simplify::keep_observable(body, &filter);
        }
        if compare(&original, &bundle).is_ok() {
            return Ok(());
        }
        let without_flags = [&original, &bundle].map(|body| {
            let mut body = body.clone();
            drop_flags::resolve(&mut body);
            simplify::keep_observable(&mut body, &filter);
            body
        });
        let outcome = compare(&without_flags[0], &without_flags[1]);
        if outcome.is_ok() || !is_reshaped {
            return outcome;
        }
        // An outline does not show the types of variables, so they are compared separately.
        let (mut before, mut after) =
            (variables::variables(&original), variables::variables(&bundle));
        variables::remove_matches(&mut before, &mut after, |one, other| {
            Lockstep::new(self.paths, &self.fallback, krate).unify_words(one, other)
        });
        if let Some(mismatch) = variables::changed_type(&before, &after) {
            return Err(mismatch);
        }
        let compare_outlines = |mut bodies: [Body<'a>; 2]| {
            bodies.iter_mut().for_each(simplify::keep_outline);
            compare(&bodies[0], &bodies[1])
        };
        compare_outlines([original, bundle]).or_else(|_| compare_outlines(without_flags))
    }
}
