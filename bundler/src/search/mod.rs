//! The search for a right bundle: make a draft, examine it, and remedy what is wrong.
//!
//! Drafts that are shaken by names are the main line, and one of them is always at hand. Shaking by
//! types branches off from such a draft, and the search goes back to that if the branch fails.

mod by_names;
mod outcome;

use std::collections::BTreeSet;

use self::by_names::ByNames;
use crate::base::error::{Error, Result};
use crate::base::log;
use crate::base::options::Options;
use crate::base::paths::spelled;
use crate::emit::stand_ins::StandIns;
use crate::emit::{self, Recipe};
use crate::front::borrows::Pins;
use crate::front::Program;
use crate::project::setup::Setup;
use crate::typed::ByTypes;
use crate::verify::{Attempt, Findings, Verifier};

/// Real programs settle in under twenty.
const ROUND_LIMIT: usize = 100;

pub struct Search<'a> {
    program: &'a Program,
    setup: &'a Setup<'a>,
    /// `None` with `--no-check`.
    verifier: Option<&'a Verifier<'a>>,
    names: ByNames,
    types: Option<Branch>,
    /// The text by names from which shaking by types last started.
    branched_from: Option<String>,
    /// Why the bundle is not shaken by types, though it should be.
    failure_by_types: Option<Error>,
    has_tried_without_new_calls: bool,
    rounds: usize,
    /// The sizes of the drafts by names that were tested against the judge's limit.
    sizes_by_names: BTreeSet<usize>,
}

/// Shaking by types, under way or done.
struct Branch {
    aim: Aim,
    drafts: ByTypes,
    right: Option<Attempt>,
}

/// Why a bundle is shaken by types.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Aim {
    Smaller,
    /// A function that differs does no harm if it never runs, and types can tell that.
    WithoutDifferences,
    /// Nor does one that is too new for the judge's compiler.
    WithoutNewCalls,
}

/// The draft that a search starts from. It is nearly always right.
pub fn first_attempt(program: &Program, options: &Options, setup: &Setup) -> Result<Attempt> {
    let mut recipe = Recipe::new(&options.style);
    if options.no_check {
        // Only the check can tell where the order of drops matters.
        recipe.pins.everywhere = true;
    } else {
        recipe.pins.functions = Pins::for_undecided(program);
    }
    let mut draft = emit::draft(program, &recipe)?;
    if options.no_check {
        recipe.stand_ins = StandIns::by_names(program, &draft.linked, setup.judge.as_ref());
        if !recipe.stand_ins.chosen.is_empty() {
            draft = emit::draft(program, &recipe)?;
        }
    }
    Ok(Attempt::unchecked(draft, recipe))
}

impl<'a> Search<'a> {
    pub fn new(
        program: &'a Program,
        first: Attempt,
        setup: &'a Setup<'a>,
        verifier: Option<&'a Verifier<'a>>,
    ) -> Self {
        let names = ByNames::new(first);
        let (types, branched_from, failure_by_types) = (None, None, None);
        Search {
            program,
            setup,
            verifier,
            names,
            types,
            branched_from,
            failure_by_types,
            has_tried_without_new_calls: false,
            rounds: 0,
            sizes_by_names: BTreeSet::new(),
        }
    }

    /// Goes on until a draft may be handed over, or fails with the reason why none may.
    pub fn run(&mut self) -> Result<()> {
        let Some(verifier) = self.verifier else { return Ok(()) };
        while self.rounds < ROUND_LIMIT {
            self.rounds += 1;
            self.sizes_by_names
                .extend(self.names.last.recipe.style.minify.then(|| self.names.last.size()));
            if let Some(branch) = self.types.take_if(|branch| branch.right.is_none()) {
                let aim = branch.aim;
                let next = self.round_by_types(branch, verifier);
                self.follow(next, aim);
            } else if self.types.is_some() {
                return Ok(());
            } else if let Some(aim) = self.aim_for_types() {
                let first = self.branch(aim, verifier);
                self.follow(first, aim);
            } else if self.names.is_settled {
                return outcome::accept(&self.names.last, self.program, verifier);
            } else {
                self.round_by_names(verifier)?;
            }
        }
        Err(Error::new(format!("no bundle was right after {ROUND_LIMIT} rounds of remedies"))
            .help("this is a fault in the bundler; please report it, with the log of OJ_LOG=debug"))
    }

    /// Examines the first draft, and tries no remedy. Returns whether that draft is right.
    pub fn run_once(&mut self) -> Result<bool> {
        let Some(verifier) = self.verifier else { return Ok(false) };
        self.round_by_names(verifier)?;
        Ok(matches!(self.names.last.findings, Findings::Same(_)))
    }

    /// The last draft that was shaken by names. It is made from the whole program.
    pub fn attempt_by_names(&self) -> &Attempt {
        &self.names.last
    }

    /// The sizes that decided whether to shake by types, by being over or under the judge's limit.
    pub fn deciding_sizes(&self) -> impl Iterator<Item = usize> + '_ {
        self.sizes_by_names.iter().copied()
    }

    /// Whether more than the first draft was needed.
    pub fn has_remedied(&self) -> bool {
        self.has_branched() || self.names.has_remedied
    }

    /// Whether shaking by types was tried, with success or without.
    pub fn has_branched(&self) -> bool {
        self.branched_from.is_some()
    }

    /// The draft that the search ended with.
    pub fn attempt(&self) -> &Attempt {
        self.types.as_ref().and_then(|it| it.right.as_ref()).unwrap_or(&self.names.last)
    }

    /// The program that it was made from.
    pub fn program(&self) -> &Program {
        self.types.as_ref().map_or(self.program, |branch| branch.drafts.program())
    }

    /// Goes on with `--minify`, from the recipe that was found, and returns the size that it gives.
    fn minified_size(&mut self) -> Result<usize> {
        log::debug("remedy: minify, to see whether that would fit");
        self.names.minify(self.program)?;
        (self.types, self.has_tried_without_new_calls) = (None, false);
        self.run()?;
        Ok(self.attempt().size())
    }

    fn round_by_names(&mut self, verifier: &Verifier) -> Result<()> {
        if self.names.has_new_draft(self.program, verifier)? {
            self.names.last.findings = self.examine(self.program, &self.names.last, verifier)?;
        }
        Ok(())
    }

    /// `None` if there is nothing to gain.
    fn round_by_types(&self, mut branch: Branch, verifier: &Verifier) -> Result<Option<Branch>> {
        let mut attempt = branch.drafts.draft(verifier)?;
        // Drafts only grow from here, so a smaller bundle is now out of reach.
        let bare_size = |it: &Attempt| it.draft.bare().printed.source.len();
        if branch.aim == Aim::Smaller && bare_size(&attempt) >= bare_size(&self.names.last) {
            return Ok(None);
        }
        attempt.findings = self.examine(branch.drafts.program(), &attempt, verifier)?;
        match attempt.findings {
            Findings::Same(_) => branch.right = Some(attempt),
            Findings::NotCompared(cause) => return Err(cause),
            Findings::Lacks(stand_ins) => branch.drafts.use_stand_ins(stand_ins),
            _ => branch.drafts.put_back(&attempt)?,
        }
        Ok(Some(branch))
    }

    fn examine(
        &self,
        program: &Program,
        attempt: &Attempt,
        verifier: &Verifier,
    ) -> Result<Findings> {
        log::debug(format_args!("recipe: {}", attempt.recipe));
        let findings = verifier.examine(program, attempt)?;
        log::debug(format_args!("found in {} bytes: {findings}", attempt.size()));
        if log::is_on() && !matches!(findings, Findings::Same(_)) {
            let name = format!("drafts/{}-{}.rs", self.setup.cargo.target.name, self.rounds);
            match self.setup.cache.leave(&name, &attempt.draft.printed.source) {
                Ok(path) => log::debug(format_args!("that draft is kept as {}", spelled(&path))),
                Err(cause) => log::debug(cause),
            }
        }
        Ok(findings)
    }

    /// Whether to branch off from the latest draft by names.
    fn aim_for_types(&self) -> Option<Aim> {
        let Attempt { recipe, draft, findings } = &self.names.last;
        if matches!(findings, Findings::Rejected(_))
            && self.names.is_too_new
            && !recipe.style.no_shake
        {
            // An earlier branch from this text did not know which functions are at fault.
            return (!self.has_tried_without_new_calls).then_some(Aim::WithoutNewCalls);
        }
        if recipe.style.no_shake || self.branched_from.as_ref() == Some(&draft.printed.source) {
            return None;
        }
        let fits = self.limit().is_some_and(|limit| draft.printed.source.len() <= limit);
        let smaller = (recipe.style.minify && !fits).then_some(Aim::Smaller);
        match findings {
            // If the smaller bundle is right, the first draft needs no check of its own.
            Findings::Unchecked | Findings::Same(_) => smaller,
            Findings::Differs(_) if self.names.is_settled => Some(Aim::WithoutDifferences),
            _ => None,
        }
    }

    fn branch(&mut self, aim: Aim, verifier: &Verifier) -> Result<Option<Branch>> {
        log::debug(format_args!("remedy: shake by types ({aim:?})"));
        self.has_tried_without_new_calls |= aim == Aim::WithoutNewCalls;
        self.branched_from = Some(self.names.last.draft.printed.source.clone());
        let drafts = ByTypes::start(self.program, &self.names.last, verifier)?;
        Ok(drafts.map(|drafts| Branch { aim, drafts, right: None }))
    }

    /// An error ends only the branch.
    fn follow(&mut self, branch: Result<Option<Branch>>, aim: Aim) {
        let failure;
        (self.types, failure) = match branch {
            Ok(branch) => (branch, None),
            Err(cause) => (None, Some(cause)),
        };
        if self.types.is_none() {
            let why = failure.as_ref().map_or("there is nothing to gain".into(), Error::to_string);
            log::debug(format_args!("remedy: go back to shaking by names, since {why}"));
        }
        if aim == Aim::Smaller {
            self.failure_by_types = failure;
        }
    }

    fn limit(&self) -> Option<usize> {
        self.setup.judge.as_ref()?.source_limit
    }
}
