//! Compares a bundle with Cargo's own build, function by function, as the compiler sees them.
//!
//! One compiler prints the MIR of both. There every macro is expanded, every call is resolved and
//! every drop has its place, so a function that means something else reads differently. Nothing here
//! uses what the earlier layers worked out about names or macros: `subject` has all that they tell it.

mod aliases;
mod body;
mod definitions;
mod drops;
mod empty_values;
mod explain;
mod flags;
mod harmless;
mod holdings;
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
mod subject;
mod tested_rustc;
#[cfg(test)]
mod tests;
mod types;
mod variables;
mod wording;
mod words;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use cargo_metadata::semver::Version;
use rustc_hash::FxHashSet;

use self::body::Body;
use self::drops::Destructors;
use self::holdings::Holdings;
use self::listing::{Item, Listing};
use self::lockstep::{Lockstep, Mismatch};
use self::names::Names;
use self::never::{Fallback, JudgesChoice};
use self::origin::Origins;
use self::paths::Paths;
use self::subject::Subject;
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

pub struct Comparison {
    /// Functions, closures, constants and statics.
    pub matched: usize,
    pub differences: Vec<Difference>,
}

/// The MIR of each crate that Cargo built.
fn originals(program: &Program, build: &Build, draft: &Draft) -> Result<BTreeMap<CrateId, String>> {
    let ids = draft.linked.libraries.iter().map(|it| it.krate).chain([SOLUTION]);
    // Cargo does not build another platform's dependency, and here the bundle does not either.
    let files = ids.filter_map(|id| {
        Some((id, build.mir(&program.crates[id].package.id, &program.crates[id].root_file)?))
    });
    files.map(|(id, file)| Ok((id, read_text(&file)?))).collect()
}

/// `mir` is that of `probe`, from `rustc`. An error means that the comparison cannot be made.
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
    compare_mir(&Subject::new(program, draft, rustc)?, &originals, renames, probe, mir)
}

fn compare_mir(
    subject: &Subject,
    originals: &BTreeMap<CrateId, String>,
    renames: &Renames,
    probe: &Probe,
    mir: &str,
) -> Result<Comparison> {
    let bundle = Listing::read(mir)?;
    let listings = originals.iter().map(|(&id, text)| Ok((id, Listing::read(text)?)));
    let listings = listings.collect::<Result<BTreeMap<_, _>>>()?;
    let paths = Paths::new(subject, probe, renames, &listings);
    let names = Names::find(probe);
    let origins = Origins::new(&probe.source, &subject.plain);
    let find_destructors = || {
        let originals = Vec::from_iter(listings.values());
        let holdings = Holdings::find(&bundle, &originals, &probe.source, &names, &paths, &origins);
        Destructors::new(holdings, probe)
    };
    let mut comparer = Comparer {
        subject,
        fallback: Fallback::new(&bundle, &names, subject.may_implement_for_never),
        destructors: LazyCell::new(&find_destructors),
        origins: &origins,
        paths: &paths,
        taken: FxHashSet::default(),
    };
    let mut comparison = Comparison { matched: 0, differences: Vec::new() };
    for item in bundle.items.iter().filter(|item| !is_scaffolding(item) && !probe.is_added(item)) {
        let (krate, path) = paths.home(&item.path);
        let listing = listings.get(&krate);
        let listing = listing.ok_or_else(|| {
            Error::new(format!("Cargo did not build `{}`", subject.crates[krate].name))
        })?;
        let mut mismatch = comparer.item(item, krate, listing.named(path))?;
        for (&krate, listing) in listings.iter().filter(|_| paths.may_be_short(path)) {
            if mismatch.is_some()
                && comparer.item(item, krate, listing.ending_with(path))?.is_none()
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
                    subject.crates[krate].edition,
                    subject.edition,
                ));
            }
        }
    }
    if comparison.matched + comparison.differences.len() == 0 {
        return Err(Error::new("rustc printed no function"));
    }
    Ok(comparison)
}

/// What the bundler or an edition's `panic!` adds, which the original cannot have.
fn is_scaffolding(item: &Item) -> bool {
    let is_added = |name: &&str| *name == "__by_value" || name.starts_with("panic_cold_");
    item.path.iter().any(is_added)
}

struct Comparer<'c, 'a> {
    subject: &'a Subject<'a>,
    paths: &'a Paths<'a>,
    fallback: Fallback<'a>,
    /// Most comparisons never ask.
    destructors: LazyCell<Destructors<'a>, &'c dyn Fn() -> Destructors<'a>>,
    origins: &'a Origins<'a>,
    /// The original items that have their match, by the address of their text.
    taken: FxHashSet<*const u8>,
}

impl<'a> Comparer<'_, 'a> {
    /// `None` if the item is the same as one of the `namesakes` in its crate.
    fn item(
        &mut self,
        item: &Item<'a>,
        krate: CrateId,
        namesakes: Vec<&Item<'a>>,
    ) -> Result<Option<Mismatch>> {
        let mut candidates = self.origins.narrow(item, namesakes);
        candidates.retain(|it| !self.taken.contains(&it.text.as_ptr()));
        // Macros make hundreds of namesakes, and most of those differ in their types.
        let lockstep = Lockstep::new(self.paths, &self.fallback, krate);
        let signature = words::split(item.signature, item);
        let fits =
            |it: &&Item| lockstep.clone().same_words(&words::split(it.signature, it), &signature);
        let body = Body::read(item)?;
        let mut nearest: Option<Mismatch> = None;
        for candidate in candidates.iter().copied().filter(fits) {
            match self.bodies(Body::read(candidate)?, body.clone(), krate, item.name()) {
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

    /// What only the judge's compiler would show. Published crates are written for either choice.
    fn differs_at_judge(&self, body: &Body<'a>, krate: CrateId) -> Option<Mismatch> {
        let is_users = matches!(self.subject.crates[krate].role, Role::Solution | Role::Own);
        if self.subject.judges_choice == JudgesChoice::AsPrinted || !is_users {
            return None;
        }
        self.fallback
            .telling_call(body)
            .map(|call| Mismatch::Fallback { step: call.line.to_owned() })
    }

    /// Tries the strictest reading first, since the others need more that can go wrong.
    fn bodies(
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
        let (from, to) = (self.subject.crates[krate].edition, self.subject.edition);
        // The function may have code from a macro of another edition.
        let exporters = self.subject.crates.iter().filter(|it| it.exports_macros);
        let mut editions = exporters.map(|it| &it.edition).chain([&from]);
        let is_reshaped = bundle.has_moved_locals()
            || original.iterator_calls() != bundle.iterator_calls()
                && editions.clone().any(|&it| it != to)
            || original.has_closure()
                && editions.any(|&it| (it < Edition::E2021) != (to < Edition::E2021));
        let view = self.destructors.view(function, from.cmp(&to), self.subject.crates[krate].role);
        never::end_at_early_exits(&mut original);
        never::end_at_early_exits(&mut bundle);
        empty_values::hide([&mut original, &mut bundle]);
        for body in [&mut original, &mut bundle] {
            simplify::keep_observable(body, &view);
        }
        if compare(&original, &bundle).is_ok() {
            return Ok(());
        }
        let without_flags = [&original, &bundle].map(|body| {
            let mut body = body.clone();
            flags::resolve(&mut body);
            simplify::keep_observable(&mut body, &view);
            body
        });
        let outcome = compare(&without_flags[0], &without_flags[1]);
        if outcome.is_ok() || !is_reshaped {
            return outcome;
        }
        // An outline does not show the types of variables.
        let (mut before, mut after) =
            (variables::variables(&original), variables::variables(&bundle));
        variables::remove_matches(&mut before, &mut after, |one, other| {
            Lockstep::new(self.paths, &self.fallback, krate).same_words(one, other)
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
