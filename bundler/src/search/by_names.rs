//! The drafts that are shaken by names, and the remedies that lead from one to the next.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::base::log;
use crate::emit::stand_ins::StandIns;
use crate::emit::{self, Recipe};
use crate::front::Program;
use crate::shake::mark::Shaking;
use crate::syntax::functions::FunctionId;
use crate::verify::{Attempt, Findings, Verifier};

pub struct ByNames {
    /// Once they are settled, it is the first that is right, or else the one that came nearest.
    pub last: Attempt,
    /// Whether no remedy is needed, or none is left.
    pub is_settled: bool,
    /// Whether the last is rejected only because the judge's compiler is older.
    pub is_too_new: bool,
    /// Whether any remedy has been applied.
    pub has_remedied: bool,
    /// With every remedy so far. It is ahead of `last` if one of them changed nothing in the text.
    recipe: Recipe,
    nearest: Option<Attempt>,
}

#[derive(Debug)]
enum Remedy {
    /// In the functions where their order may be wrong.
    SpellOutDrops(BTreeSet<FunctionId>),
    SpellOutDropsEverywhere,
    /// The names of what shaking may have taken.
    PutBack(BTreeSet<String>),
    ShakeCautiously,
    DoNotShake,
    AllowLints(BTreeSet<String>),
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

    /// Tries the next remedy. Returns whether `last` is now waiting to be examined.
    pub fn has_new_draft(&mut self, program: &Program, verifier: &Verifier) -> Result<bool> {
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

    /// The code stays the same, and so do the findings.
    pub fn minify(&mut self, program: &Program) -> Result<()> {
        self.last.recipe.style.minify = true;
        self.last.draft = emit::draft(program, &self.last.recipe)?;
        Ok(())
    }

    fn settle(&mut self) {
        self.is_settled = true;
        let is_nearer = |it: &Attempt| {
            matches!(it.findings, Findings::Differs(_)) && distance(it) <= distance(&self.last)
        };
        if let Some(nearest) = self.nearest.take().filter(is_nearer) {
            self.last = nearest;
        }
    }

    /// The smallest change that may help.
    fn remedy(&mut self, verifier: &Verifier) -> Result<Option<Remedy>> {
        let recipe = &self.recipe;
        Ok(match &self.last.findings {
            Findings::Unchecked | Findings::Same(_) => None,
            // Nothing can tell where the order of drops matters.
            Findings::NotCompared(_) => {
                (!recipe.pins.everywhere).then_some(Remedy::SpellOutDropsEverywhere)
            }
            Findings::Lacks(stand_ins) => Some(Remedy::UseStandIns(stand_ins.clone())),
            Findings::Differs(_) => self.for_complaints()?,
            Findings::Rejected(_)
                if verifier
                    .checker
                    .compiles_only_here(&self.last.draft.bare().printed.source)? =>
            {
                self.is_too_new = true;
                None
            }
            // This comes last, as a lint that only the shaken bundle breaks is a sign of a wrong shake.
            Findings::Rejected(rejection) => self.for_complaints()?.or_else(|| {
                let lints: BTreeSet<_> = rejection.lints().collect();
                (!lints.is_subset(&recipe.allowed_lints)).then_some(Remedy::AllowLints(lints))
            }),
        })
    }

    fn for_complaints(&self) -> Result<Option<Remedy>> {
        let (recipe, complaints) = (&self.recipe, self.last.complaints()?);
        let of_borrows = complaints.iter().filter(|it| it.is_of_borrow);
        let borrowers: BTreeSet<_> = of_borrows.filter_map(|it| it.function.clone()).collect();
        if !borrowers.is_subset(&recipe.pins.functions) {
            return Ok(Some(Remedy::SpellOutDrops(borrowers)));
        }
        let names: BTreeSet<_> = complaints.into_iter().flat_map(|it| it.names).collect();
        Ok(match recipe.shaking {
            Shaking::Tight if !names.is_subset(&recipe.put_back) => Some(Remedy::PutBack(names)),
            // The cause may be in a macro that those functions call.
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
                // With the lints allowed, shaking starts afresh.
                recipe.shaking = Recipe::new(&recipe.style).shaking;
                recipe.put_back.clear();
            }
        }
    }
}

/// How far an attempt is from being right.
fn distance(attempt: &Attempt) -> usize {
    match &attempt.findings {
        Findings::Same(_) | Findings::NotCompared(_) => 0,
        Findings::Differs(differences) => differences.len(),
        Findings::Unchecked | Findings::Rejected(_) | Findings::Lacks(_) => usize::MAX,
    }
}
