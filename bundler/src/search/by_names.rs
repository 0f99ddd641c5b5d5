//! The main line of the search: the drafts that are shaken by names, and the remedies that lead
//! from each draft to the next.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::base::log;
use crate::emit::stand_ins::StandIns;
use crate::emit::{self, Recipe};
use crate::front::Program;
use crate::shake::mark::Shaking;
use crate::syntax::functions::FunctionId;
use crate::verify::{Attempt, Findings, Verifier};

/// The state of the main line.
pub struct ByNames {
    /// The latest draft. Once `is_settled` is set, this is the first correct draft, or else the
    /// draft that came nearest to being correct.
    pub last: Attempt,
    /// Whether the main line has ended, because no remedy is needed or none is left.
    pub is_settled: bool,
    /// Whether `last` is rejected only because the judge's compiler is older than the local one.
    pub is_too_new: bool,
    /// Whether any remedy has been applied.
    pub has_remedied: bool,
    /// The recipe with every remedy so far. It is ahead of the recipe in `last` if a remedy did not
    /// change the text.
    recipe: Recipe,
    /// The earlier draft with the smallest `distance`.
    nearest: Option<Attempt>,
}

/// A change to the recipe that may fix a draft.
#[derive(Debug)]
enum Remedy {
    /// Rewrite these functions so that they drop values in the order of their crate's edition.
    SpellOutDrops(BTreeSet<FunctionId>),
    /// Rewrite every function in that way.
    SpellOutDropsEverywhere,
    /// Keep the items and impls with these names, which shaking may have removed wrongly.
    PutBack(BTreeSet<String>),
    /// Keep more impls, since type inference may need an impl that no code names.
    ShakeCautiously,
    DoNotShake,
    /// Allow these lints, which are errors by default but which Cargo hides in dependencies.
    AllowLints(BTreeSet<String>),
    /// Replace the recipe's stand-ins with this set.
    UseStandIns(StandIns),
}

impl ByNames {
    pub fn new(first: Attempt) -> ByNames {
        ByNames {
            recipe: first.recipe.clone(),
            last: first,
            is_settled: false,
            is_too_new: false,
            has_remedied: false,
            nearest: None,
        }
    }

    /// Applies the next remedy and makes a new draft, or settles if there is no remedy. It does
    /// nothing if `last` has not been examined yet. Returns whether `last` now needs examining.
    pub fn advance(&mut self, program: &Program, verifier: &Verifier) -> Result<bool> {
        if matches!(self.last.findings, Findings::Unchecked) {
            return Ok(true);
        }
        let Some(remedy) = self.remedy(verifier)? else {
            self.settle();
            return Ok(false);
        };
        log::debug(format_args!("remedy: {remedy:?}"));
        remedy.apply(&mut self.recipe);
        self.has_remedied = true;
        let draft = emit::draft(program, &self.recipe)?;
        let is_unfinished = matches!(self.last.findings, Findings::Lacks(_));
        if draft.printed.source == self.last.draft.printed.source && !is_unfinished {
            return Ok(false);
        }
        let next = Attempt::unchecked(draft, self.recipe.clone());
        let earlier = std::mem::replace(&mut self.last, next);
        if distance(&earlier) < self.nearest.as_ref().map_or(usize::MAX, distance) {
            self.nearest = Some(earlier);
        }
        Ok(true)
    }

    /// Makes the last draft again, minified. The code stays the same, so its findings still hold.
    pub fn minify(&mut self, program: &Program) -> Result<()> {
        self.last.recipe.style.minify = true;
        self.last.draft = emit::draft(program, &self.last.recipe)?;
        Ok(())
    }

    /// Ends the main line. If an earlier draft had no more differences than the last, it is
    /// restored.
    fn settle(&mut self) {
        self.is_settled = true;
        let is_nearer = |it: &Attempt| {
            matches!(it.findings, Findings::Differs(_)) && distance(it) <= distance(&self.last)
        };
        if let Some(nearest) = self.nearest.take().filter(is_nearer) {
            self.last = nearest;
        }
    }

    /// Returns the smallest change that may help. Sets `is_too_new` if the judge's compiler is the
    /// cause.
    fn remedy(&mut self, verifier: &Verifier) -> Result<Option<Remedy>> {
        let recipe = &self.recipe;
        Ok(match &self.last.findings {
            Findings::Unchecked | Findings::Same(_) => None,
            // Without the comparison, nothing can tell where the order of drops matters.
            Findings::NotCompared(_) => {
                (!recipe.pins.everywhere).then_some(Remedy::SpellOutDropsEverywhere)
            }
            Findings::Lacks(stand_ins) => Some(Remedy::UseStandIns(stand_ins.clone())),
            Findings::Differs(_) => self.remedy_for_complaints()?,
            Findings::Rejected(_)
                if verifier
                    .checker
                    .compiles_only_here(&self.last.draft.bare().printed.source)? =>
            {
                self.is_too_new = true;
                None
            }
            // Allowing a lint is the last resort, since a lint that only the shaken bundle breaks
            // is a sign that shaking removed too much.
            Findings::Rejected(rejection) => self.remedy_for_complaints()?.or_else(|| {
                let lints: BTreeSet<_> = rejection.lints().collect();
                (!lints.is_subset(&recipe.allowed_lints)).then_some(Remedy::AllowLints(lints))
            }),
        })
    }

    /// Chooses a remedy for compile errors or differences. Remedies for single functions and names
    /// are tried before remedies for the whole program.
    fn remedy_for_complaints(&self) -> Result<Option<Remedy>> {
        let (recipe, complaints) = (&self.recipe, self.last.complaints()?);
        let of_borrows = complaints.iter().filter(|it| it.is_about_lifetime);
        let borrowers: BTreeSet<_> = of_borrows.filter_map(|it| it.function.clone()).collect();
        if !borrowers.is_subset(&recipe.pins.functions) {
            return Ok(Some(Remedy::SpellOutDrops(borrowers)));
        }
        let names: BTreeSet<_> = complaints.into_iter().flat_map(|it| it.names).collect();
        Ok(match recipe.shaking {
            Shaking::Tight if !names.is_subset(&recipe.put_back) => Some(Remedy::PutBack(names)),
            // The cause may be in a macro that the functions in `borrowers` call.
            _ if !borrowers.is_empty() && !recipe.pins.everywhere => {
                Some(Remedy::SpellOutDropsEverywhere)
            }
            Shaking::Tight => Some(Remedy::ShakeCautiously),
            Shaking::Cautious => Some(Remedy::DoNotShake),
            Shaking::Off => None,
        })
    }
}

impl Remedy {
    fn apply(self, recipe: &mut Recipe) {
        match self {
            Remedy::SpellOutDrops(functions) => recipe.pins.functions.extend(functions),
            Remedy::SpellOutDropsEverywhere => recipe.pins.everywhere = true,
            Remedy::PutBack(names) => recipe.put_back.extend(names),
            Remedy::ShakeCautiously => recipe.shaking = Shaking::Cautious,
            Remedy::UseStandIns(stand_ins) => recipe.stand_ins = stand_ins,
            Remedy::DoNotShake => recipe.shaking = Shaking::Off,
            Remedy::AllowLints(lints) => {
                recipe.allowed_lints.extend(lints);
                // The earlier remedies may have been aimed at these lints, so shaking starts
                // afresh.
                recipe.shaking = Recipe::new(&recipe.style).shaking;
                recipe.put_back.clear();
            }
        }
    }
}

/// Measures how far an attempt is from being correct, as the number of functions that differ.
fn distance(attempt: &Attempt) -> usize {
    match &attempt.findings {
        Findings::Same(_) | Findings::NotCompared(_) => 0,
        Findings::Differs(differences) => differences.len(),
        Findings::Unchecked | Findings::Rejected(_) | Findings::Lacks(_) => usize::MAX,
    }
}
