//! The search for a correct bundle: make a draft, examine it, and fix what is wrong.
//!
//! A `Program` and a first draft go in. A draft that may be given to the user comes out, or else an
//! error. The earlier stages do not know types, so they can remove an impl that is needed, or miss
//! a drop that another edition moves. The search lets the compiler find those faults. Each fault
//! leads to a *remedy*, which is a change to the `Recipe` from which the next draft is made.
//!
//! # Example
//!
//! The solution calls a method that the judge's std lacks, and uses a library of another edition:
//!
//! ```text
//! round 1  findings: Lacks     remedy: add a stand-in for the method
//! round 2  findings: Differs   remedy: spell out the order of drops in the function that differs
//! round 3  findings: Same      no remedy is needed, so this draft is the bundle
//! ```
//!
//! # Two kinds of shaking
//!
//! To *shake* is to remove unused code. Shaking *by names* keeps whatever the live code names. It
//! is the main line of the search, which always holds such a draft. Shaking *by types* (`typed/`)
//! asks rustc which functions are instantiated, and removes more. It is a branch that starts from a
//! draft shaken by names, and the search goes back to that draft if the branch fails.
//!
//! This file has the loop and the branch. `by_names.rs` chooses the remedies on the main line, and
//! `outcome.rs` turns the result into an error or into notes for the user.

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

/// The most rounds that a search may take. Real programs need fewer than twenty.
const ROUND_LIMIT: usize = 100;

/// The state of the search for one binary in one edition.
pub struct Search<'a> {
    program: &'a Program,
    setup: &'a Setup<'a>,
    /// This is `None` with `--no-check`, and the first draft is then the result.
    verifier: Option<&'a Verifier<'a>>,
    /// The main line: the drafts that are shaken by names.
    names: ByNames,
    /// The branch that shakes by types, if it is under way or has succeeded.
    types: Option<Branch>,
    /// The text of the draft from which shaking by types last started.
    branched_from: Option<String>,
    /// The error that ended the last branch with `Aim::Smaller`, for a note to the user.
    failure_by_types: Option<Error>,
    /// Whether a branch with `Aim::WithoutNewCalls` has been started.
    has_tried_without_new_calls: bool,
    rounds: usize,
    /// The sizes of the minified drafts on the main line. Each was compared with the judge's limit.
    sizes_by_names: BTreeSet<usize>,
}

/// The state of shaking by types.
struct Branch {
    aim: Aim,
    drafts: ByTypes,
    /// The draft that matched Cargo's build. It is `None` while the branch is under way.
    right: Option<Attempt>,
}

/// Why a bundle is shaken by types.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Aim {
    /// To make a minified bundle smaller, unless it is known to fit the judge's limit.
    Smaller,
    /// To remove a function that differs from Cargo's build, if types show that it never runs.
    WithoutDifferences,
    /// To remove a function that is too new for the judge's compiler, if it never runs.
    WithoutNewCalls,
}

/// Makes the draft that a search starts from. It nearly always turns out to be correct.
pub fn first_attempt(program: &Program, options: &Options, setup: &Setup) -> Result<Attempt> {
    let mut recipe = Recipe::new(&options.style);
    if options.no_check {
        // Only the check can tell where the order of drops matters, so spell it out everywhere.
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

    /// Runs rounds until a draft may be given to the user, or fails with the reason why none may.
    pub fn run(&mut self) -> Result<()> {
        let Some(verifier) = self.verifier else { return Ok(()) };
        while self.rounds < ROUND_LIMIT {
            self.rounds += 1;
            self.sizes_by_names
                .extend(self.names.last.recipe.style.minify.then(|| self.names.last.size()));
            if let Some(branch) = self.types.take_if(|branch| branch.right.is_none()) {
                let aim = branch.aim;
                let next = self.round_by_types(branch, verifier);
                self.update_branch(next, aim);
            } else if self.types.is_some() {
                return Ok(());
            } else if let Some(aim) = self.aim_for_types() {
                let first = self.start_branch(aim, verifier);
                self.update_branch(first, aim);
            } else if self.names.is_settled {
                return outcome::accept(&self.names.last, self.program, verifier);
            } else {
                self.round_by_names(verifier)?;
            }
        }
        Err(Error::new(format!("no bundle was right after {ROUND_LIMIT} rounds of remedies"))
            .help("this is a fault in the bundler; please report it, with the log of OJ_LOG=debug"))
    }

    /// Examines the first draft and tries no remedy. Returns whether it matches Cargo's build.
    pub fn run_once(&mut self) -> Result<bool> {
        let Some(verifier) = self.verifier else { return Ok(false) };
        self.round_by_names(verifier)?;
        Ok(matches!(self.names.last.findings, Findings::Same(_)))
    }

    /// Returns the last draft that was shaken by names. It is made from the whole program.
    pub fn attempt_by_names(&self) -> &Attempt {
        &self.names.last
    }

    /// Returns the sizes that were compared with the judge's limit to decide on shaking by types.
    pub fn deciding_sizes(&self) -> impl Iterator<Item = usize> + '_ {
        self.sizes_by_names.iter().copied()
    }

    /// Whether more than the first draft was needed.
    pub fn has_remedied(&self) -> bool {
        self.has_branched() || self.names.has_remedied
    }

    /// Whether shaking by types was tried, even if it failed.
    pub fn has_branched(&self) -> bool {
        self.branched_from.is_some()
    }

    /// Returns the draft that the search ended with.
    pub fn attempt(&self) -> &Attempt {
        self.types.as_ref().and_then(|it| it.right.as_ref()).unwrap_or(&self.names.last)
    }

    /// Returns the program that [`Search::attempt`] was made from. Shaking by types has its own.
    pub fn program(&self) -> &Program {
        self.types.as_ref().map_or(self.program, |branch| branch.drafts.program())
    }

    /// Continues the search with `--minify`, and returns the size of the resulting bundle. This
    /// replaces the search's result.
    fn minified_size(&mut self) -> Result<usize> {
        log::debug("remedy: minify, to see whether that would fit");
        self.names.minify(self.program)?;
        (self.types, self.has_tried_without_new_calls) = (None, false);
        self.run()?;
        Ok(self.attempt().size())
    }

    /// Tries the next remedy on the main line, and examines the new draft if there is one.
    fn round_by_names(&mut self, verifier: &Verifier) -> Result<()> {
        if self.names.advance(self.program, verifier)? {
            self.names.last.findings = self.examine(self.program, &self.names.last, verifier)?;
        }
        Ok(())
    }

    /// Makes and examines the branch's next draft, and returns the updated branch. Returns `None`
    /// if the branch aims at a smaller bundle and cannot give one.
    fn round_by_types(&self, mut branch: Branch, verifier: &Verifier) -> Result<Option<Branch>> {
        let mut attempt = branch.drafts.draft(verifier)?;
        // Later drafts only put code back. If this draft is not smaller, none of them will be.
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

    /// Examines a draft. If the debug log is on, a draft that does not match is also saved to a
    /// file.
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

    /// Returns the reason to start shaking by types from the latest draft, if there is one.
    fn aim_for_types(&self) -> Option<Aim> {
        let Attempt { recipe, draft, findings } = &self.names.last;
        if matches!(findings, Findings::Rejected(_))
            && self.names.is_too_new
            && !recipe.style.no_shake
        {
            // This is tried even if an earlier branch started from the same text, since that branch
            // did not know which functions the judge's compiler rejects.
            return (!self.has_tried_without_new_calls).then_some(Aim::WithoutNewCalls);
        }
        if recipe.style.no_shake || self.branched_from.as_ref() == Some(&draft.printed.source) {
            return None;
        }
        let fits = self.limit().is_some_and(|limit| draft.printed.source.len() <= limit);
        let smaller = (recipe.style.minify && !fits).then_some(Aim::Smaller);
        match findings {
            // If the smaller bundle is correct, the draft that it starts from needs no check.
            Findings::Unchecked | Findings::Same(_) => smaller,
            Findings::Differs(_) if self.names.is_settled => Some(Aim::WithoutDifferences),
            _ => None,
        }
    }

    /// Starts shaking by types from the latest draft. Returns `None` if there is nothing to gain.
    fn start_branch(&mut self, aim: Aim, verifier: &Verifier) -> Result<Option<Branch>> {
        log::debug(format_args!("remedy: shake by types ({aim:?})"));
        self.has_tried_without_new_calls |= aim == Aim::WithoutNewCalls;
        self.branched_from = Some(self.names.last.draft.printed.source.clone());
        let drafts = ByTypes::start(self.program, &self.names.last, verifier)?;
        Ok(drafts.map(|drafts| Branch { aim, drafts, right: None }))
    }

    /// Stores the branch's new state. `None` or an error ends the branch, but not the search.
    fn update_branch(&mut self, branch: Result<Option<Branch>>, aim: Aim) {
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

    /// Returns the judge's limit on the size of a source file, in bytes.
    fn limit(&self) -> Option<usize> {
        self.setup.judge.as_ref()?.source_limit
    }
}
