//! The status line of `contest`, such as `[ abc1_a AC | abc1_b WA | abc1_c - ]`. It also copies
//! bundles, and remembers which was copied last.

use crate::companion::Batch;
use crate::project::Repository;
use crate::terminal::{say, warn, BAD, GOOD};
use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};

/// How long the line is delayed after a problem arrives. A contest's problems come one after
/// another, and should get one line after the last.
const BATCH_GAP: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Board {
    problems: BTreeMap<String, ProblemStatus>,
    /// The contest that the line shows. It is empty for the problems that belong to no contest.
    contest: String,
    /// The last batch that was received. Its problems count as one contest, whatever their names.
    batch: Option<Batch>,
    clipboard: Option<Copied>,
    /// Whether a verdict has come since the clipboard was last mentioned.
    has_verdict: bool,
    /// When to print the line next, if it needs printing.
    due: Option<Instant>,
}

struct ProblemStatus {
    contest: String,
    state: State,
}

#[derive(PartialEq)]
pub enum State {
    Unjudged,
    Passed,
    /// The solution compiles, but was not run, since its problem lacks an interactor.
    NotRun,
    /// The solution failed, with a verdict code such as `WA`.
    Failed(String),
    /// A file that the last verdict depends on has been saved since.
    Changed,
}

struct Copied {
    name: String,
    is_outdated: bool,
}

impl Board {
    /// Creates a board that shows the contest that the user was last working on.
    pub fn of(repository: &Repository) -> Self {
        let mut board = Self::default();
        if let Some(contest) = repository.current_contest() {
            board.switch_to(repository, contest);
            board.due = Some(Instant::now());
        }
        board
    }

    /// Adds a problem that has just been received, and switches the line to its contest.
    pub fn add_received(&mut self, repository: &Repository, name: &str, batch: Option<Batch>) {
        if batch.is_none() || batch != self.batch {
            self.join(repository, name);
        }
        let contest = self.contest.clone();
        self.add(name, &contest).contest = contest.clone();
        self.batch = batch;
        self.due = Some(Instant::now() + BATCH_GAP);
    }

    /// Adds a solution to the board if needed, and switches the line to its contest.
    pub fn join(&mut self, repository: &Repository, name: &str) {
        let target = repository.targets.iter().find(|it| it.label == name);
        let by_name = target.and_then(|it| it.contest()).unwrap_or_default();
        let contest = self.add(name, by_name).contest.clone();
        self.switch_to(repository, &contest);
    }

    /// Removes the problems whose solutions are no longer in the project.
    pub fn remove_deleted(&mut self, repository: &Repository) {
        self.problems.retain(|name, _| repository.targets.iter().any(|it| it.label == *name));
    }

    pub fn set(&mut self, name: &str, state: State) {
        if let Some(problem) = self.problems.get_mut(name) {
            problem.state = state;
        }
        (self.has_verdict, self.due) = (true, Some(Instant::now()));
    }

    /// Marks a solution's verdict, and its copy on the clipboard, as outdated.
    pub fn outdate(&mut self, name: &str) {
        if let Some(problem) = self.problems.get_mut(name).filter(|it| it.state != State::Unjudged)
        {
            problem.state = State::Changed;
            self.due.get_or_insert_with(|| Instant::now() + BATCH_GAP);
        }
        if let Some(copied) = self.clipboard.as_mut().filter(|it| it.name == name) {
            copied.is_outdated = true;
        }
    }

    pub fn copy(&mut self, name: &str, bundle: &str, language: &str) {
        match oj_bundler::copy(bundle) {
            Ok(()) => {
                let was_run = self.problems.get(name).is_none_or(|it| it.state != State::NotRun);
                let caveat = if was_run { "" } else { ", which was not run" };
                say(format_args!(
                    "copied: the clipboard holds {GOOD}{name}{GOOD:#}{language}{caveat}"
                ));
                self.clipboard = Some(Copied { name: name.into(), is_outdated: false });
                self.has_verdict = false;
            }
            Err(error) => warn(error),
        }
    }

    pub fn show_if_due(&mut self) {
        if self.due.take_if(|due| *due <= Instant::now()).is_none() {
            return;
        }
        if let (true, Some(copied)) = (std::mem::take(&mut self.has_verdict), &self.clipboard) {
            let version = if copied.is_outdated { "an earlier version of " } else { "" };
            // The message says "last copy here", since the user may have copied something else
            // since.
            say(format_args!("not copied; the last copy here was of {version}{}", copied.name));
        }
        let mut shown =
            Vec::from_iter(self.problems.iter().filter(|(_, it)| it.contest == self.contest));
        shown.sort_by(|a, b| alphanumeric_sort::compare_str(a.0, b.0));
        let cells = Vec::from_iter(shown.iter().map(|(name, it)| format!("{name} {}", it.state)));
        if !cells.is_empty() {
            say(format_args!("[ {} ]", cells.join(" | ")));
        }
    }

    fn switch_to(&mut self, repository: &Repository, contest: &str) {
        let members = repository.targets.iter().filter(|it| it.contest() == Some(contest));
        for member in members.filter(|it| it.is_problem()) {
            self.add(&member.label, contest);
        }
        self.contest = contest.into();
    }

    fn add(&mut self, name: &str, contest: &str) -> &mut ProblemStatus {
        let new = ProblemStatus { contest: contest.into(), state: State::Unjudged };
        self.problems.entry(name.into()).or_insert(new)
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unjudged => f.write_str("-"),
            Self::Passed => write!(f, "{GOOD}AC{GOOD:#}"),
            Self::Failed(code) => write!(f, "{BAD}{code}{BAD:#}"),
            Self::NotRun => f.write_str("not run"),
            Self::Changed => f.write_str("changed"),
        }
    }
}
