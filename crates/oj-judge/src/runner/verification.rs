//! The table that `test --all` prints if some programs are marked, by a comment in their source, as
//! verifying a library on a judge's problem.

use crate::project::{NoTests, Solution};
use crate::suite::archives::WORKSPACE_SETTINGS;
use crate::suite::{folder_in_archive, Ungenerated};
use crate::terminal::say;
use anyhow::{Error, Result};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The result of each marked program.
#[derive(Default)]
pub struct Verification {
    states: BTreeMap<String, State>,
    /// The problems whose tests have not been generated, grouped by the script that generates them.
    ungenerated: BTreeMap<PathBuf, Ungenerated>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Verified,
    Failed,
    NotGenerated,
    /// The problem is Library Checker's, and no clone that the settings name contains it.
    NotInAClone,
    NoLocalTests,
    Ignored,
}

impl State {
    const ALL: [(State, &str); 6] = [
        (State::Verified, "verified"),
        (State::Failed, "failed"),
        (State::NotGenerated, "not verified: their tests have not been generated"),
        (State::NotInAClone, "not verified: no clone under `archives` has their problem"),
        (State::NoLocalTests, "not verified: their judge has no local tests"),
        (State::Ignored, "marked IGNORE"),
    ];
}

impl Verification {
    /// Judges a solution with `judge`, unless it is marked IGNORE. Records the result if the
    /// solution has a verification comment.
    pub fn count<T>(
        &mut self,
        solution: Solution,
        judge: impl FnOnce(Solution) -> Result<T>,
    ) -> Result<T> {
        let Some(comment) = solution.target.verification() else { return judge(solution) };
        let name = solution.name.clone();
        if comment.is_ignored {
            self.states.insert(name, State::Ignored);
            return Err(Error::msg(NoTests("it is marked IGNORE".into())));
        }
        let address = solution.address().ok().flatten();
        let is_library_checker = address.is_some_and(|it| it.judge() == Some("library-checker"));
        // An error in the settings is ignored here, and reported when the solution is judged.
        let folder = folder_in_archive(&solution).ok().flatten();
        let lacks_clone = is_library_checker && folder.is_none();
        let ungenerated = folder.and_then(|folder| Ungenerated::at(&folder));
        let result = judge(solution);
        let state = match (&result, ungenerated) {
            (Err(error), _) if !error.is::<NoTests>() => State::Failed,
            (_, Some(problem)) => {
                self.add_ungenerated(&problem);
                State::NotGenerated
            }
            // Passing the user's own samples verifies nothing.
            (_, None) if lacks_clone => State::NotInAClone,
            (Ok(_), None) => State::Verified,
            (Err(_), None) => State::NoLocalTests,
        };
        self.states.insert(name, state);
        result
    }

    /// Returns whether the table includes this program.
    pub fn has(&self, name: &str) -> bool {
        self.states.contains_key(name)
    }

    /// Returns how many programs could not be verified for lack of tests.
    pub fn unverified(&self) -> usize {
        [State::NotGenerated, State::NotInAClone, State::NoLocalTests]
            .map(|it| self.of(it))
            .iter()
            .sum()
    }

    /// Prints the table, and the commands that get the missing tests. Prints nothing if no program
    /// is marked.
    ///
    /// `unchanged` names the solutions that were skipped because their last pass is still valid.
    pub fn show(&self, unchanged: &[String]) {
        if self.states.is_empty() {
            return;
        }
        say("verification of the library:");
        let is_verified = |name: &&String| self.states.get(*name) == Some(&State::Verified);
        let earlier = match unchanged.iter().filter(is_verified).count() {
            0 => String::new(),
            number => format!(" ({number} unchanged and not run)"),
        };
        for (state, words) in State::ALL {
            if state == State::Verified {
                say(format_args!("  {:4} {words}{earlier}", self.of(state)));
            } else if self.of(state) > 0 {
                say(format_args!("  {:4} {words}", self.of(state)));
            }
        }
        if self.of(State::NotInAClone) > 0 {
            say(format_args!(
                "to get Library Checker's problems, run \
                 `git clone https://github.com/yosupo06/library-checker-problems`,\n  \
                 and add that folder to `archives` in {WORKSPACE_SETTINGS}"
            ));
        }
        for problems in self.ungenerated.values() {
            say(format_args!("to make the missing tests, run:\n  {}", problems.command()));
        }
    }

    fn of(&self, state: State) -> usize {
        self.states.values().filter(|it| **it == state).count()
    }

    fn add_ungenerated(&mut self, new: &Ungenerated) {
        let known = self.ungenerated.entry(new.script.clone()).or_insert_with(|| new.clone());
        known.problems.extend(new.problems.iter().cloned());
        known.problems.sort();
        known.problems.dedup();
    }
}
