//! The watch plan of `test --watch`: judge the same solutions again whenever a file that they read
//! has changed.
//!
//! Other saves are ignored. Otherwise `--copy` would overwrite the clipboard while the user works
//! on another problem.

use super::{has_known_ending, Dependencies, FileTracker, Job, Plan, Reaction, Running};
use crate::bundle::NOT_COPIED;
use crate::project::{Repository, Runnable, Selection};
use crate::report::Format;
use crate::runner::{self, Options, Run};
use crate::terminal::{note, warn};
use crate::{session, suite};
use anyhow::Result;
use oj_bundler::Depth;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

pub struct TestPlan<'a> {
    selection: &'a Selection,
    options: &'a Options,
    /// The project as Cargo last read it successfully.
    repository: Option<Repository>,
    /// The solutions that the arguments first resolved to. It stays empty under `--all`.
    labels: Vec<String>,
    dependencies: Dependencies,
    /// Whether the last round got as far as judging. If it failed earlier, the fix may be in a file
    /// that it never read.
    was_complete: bool,
    /// The parts of each manifest and of `Cargo.lock` that mattered to the last round.
    manifests: BTreeMap<PathBuf, Option<Table>>,
    /// The files that were saved while the current round ran. They are checked when it ends.
    saved_during_round: Vec<PathBuf>,
    /// Whether a new round should start.
    is_due: bool,
}

impl<'a> TestPlan<'a> {
    /// Runs `test --watch`. It ends only on Ctrl-C, on a mistyped name, or if watching or printing
    /// fails.
    pub fn watch(selection: &'a Selection, options: &'a Options) -> Result<()> {
        session::begin()?;
        let mut files =
            FileTracker::new(&oj_bundler::enclosing_workspace_root(&selection.one.place()))?;
        let repository = selection.one.repository(Depth::Members).ok();
        let mut labels = Vec::new();
        if let Some(repository) = &repository {
            files.watch(repository)?;
            let targets = selection.targets(repository)?.into_iter().filter(|_| !selection.all);
            labels.extend(targets.map(|it| it.label.clone()));
        }
        let (dependencies, manifests, saved_during_round) = Default::default();
        let plan = Self {
            selection,
            options,
            repository,
            labels,
            dependencies,
            was_complete: false,
            manifests,
            saved_during_round,
            is_due: true,
        };
        super::run(plan, files)
    }

    /// Returns whether any of the saved files can change the last result.
    fn calls_for_a_round(&self, saved: &[PathBuf]) -> bool {
        let is_relevant = |file: &PathBuf| match self.manifests.get(file) {
            Some(then) if self.was_complete => self.relevant_part(file) != *then,
            _ => true,
        };
        let (lock, others): (Vec<_>, Vec<_>) = saved.iter().partition(|it| is_lock(it));
        let (read, unread): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|file| self.dependencies.is_read(file));
        let has_new_versions = |file: &PathBuf| {
            self.manifests.get(file).is_some_and(|it| *it != self.relevant_part(file))
        };
        lock.into_iter().any(has_new_versions)
            || !read.is_empty() && self.dependencies.edited().any(|file| is_relevant(&file))
            || !self.was_complete && read.iter().any(|file| self.may_fix(file))
            || unread.iter().any(|file| self.is_in_new_solution(file) || self.may_fix_unread(file))
    }

    /// Returns whether a file may fix the last round's error, given that some round has read it.
    /// That is so if only an earlier round got as far as reading it.
    fn may_fix(&self, file: &Path) -> bool {
        !self.dependencies.is_in_last_round(file)
    }

    /// Returns whether a file that no round has read may fix the last round's error. Cargo builds
    /// all of a package's libraries, so the error may be in any of them.
    fn may_fix_unread(&self, file: &Path) -> bool {
        let name = Path::new(file.file_name().unwrap_or_default());
        !self.was_complete
            && (has_known_ending(file) || suite::may_be_test(name))
            && (self.selection.all || self.owner(file).is_none_or(|it| self.is_watched(it)))
    }

    /// Returns whether a program is a selected solution, or was read in a round, as a helper is.
    fn is_watched(&self, program: &Runnable) -> bool {
        self.labels.contains(&program.label) || self.dependencies.is_read(&program.source)
    }

    /// Returns whether, under `--all`, a file belongs to a solution that has not been judged yet.
    fn is_in_new_solution(&self, file: &Path) -> bool {
        let is_new = |it: &Runnable| it.is_problem() && !self.dependencies.knows(&it.label);
        self.selection.all && self.owner(file).is_some_and(is_new)
    }

    /// Returns the program that has this file as its own code or among its samples.
    fn owner(&self, file: &Path) -> Option<&Runnable> {
        let owners =
            self.targets().filter(|it| it.has_code_in(file) || file.starts_with(it.samples_dir()));
        owners.max_by_key(|it| (it.source == file, it.samples_dir().components().count()))
    }

    fn targets(&self) -> impl Iterator<Item = &Runnable> {
        self.repository.iter().flat_map(|it| &it.targets)
    }

    /// Reads the part of a manifest or a lock file that can affect the watched solutions. It leaves
    /// out other programs' entries, the list of members, and the lock file's local packages.
    fn relevant_part(&self, file: &Path) -> Option<Table> {
        let mut table: Table = fs::read_to_string(file).ok()?.parse().ok()?;
        let is_ours = |entry: &Value| {
            let name = entry.get("name").and_then(Value::as_str);
            let mut named = self.targets().filter(|it| Some(&*it.name) == name);
            named.any(|it| self.is_watched(it))
        };
        table.retain(|key, value| match value.as_array_mut() {
            Some(entries) if ["bin", "example", "package"].contains(&key) => {
                entries.retain(|entry| {
                    entry.get("source").is_some() || !is_lock(file) && is_ours(entry)
                });
                !entries.is_empty()
            }
            _ => true,
        });
        if let Some(Value::Table(workspace)) = table.get_mut("workspace") {
            workspace.remove("members");
        }
        Some(table)
    }
}

impl Plan for TestPlan<'_> {
    fn on_saves(
        &mut self,
        saved: &[PathBuf],
        files: &mut FileTracker,
        running: Option<Running>,
    ) -> Reaction {
        let is_known = |file: &PathBuf| {
            is_lock(file)
                || !is_manifest(file)
                    && (self.dependencies.is_read(file) || self.owner(file).is_some())
        };
        if !saved.iter().all(is_known) {
            self.repository =
                self.selection.one.repository(Depth::Members).ok().or(self.repository.take());
            if let Some(Err(error)) = self.repository.as_ref().map(|it| files.watch(it)) {
                warn(format_args!("{error:#}"));
            }
        }
        let restarts = match running {
            None => {
                self.is_due && saved.iter().any(|it| self.dependencies.is_read(it))
                    || self.calls_for_a_round(saved)
            }
            Some(Running { may_restart_itself, .. }) => {
                self.saved_during_round.extend(saved.iter().filter(|it| !is_lock(it)).cloned());
                let spoils = |file: &PathBuf| {
                    self.dependencies.is_read(file)
                        && !self.dependencies.may_be_written_by_a_round(file)
                        || self
                            .targets()
                            .any(|it| it.source == *file && self.labels.contains(&it.label))
                };
                // With JSON output a round is never cancelled, since each solution that is started
                // must get its summary.
                !may_restart_itself
                    && self.options.message_format == Format::Human
                    && saved.iter().any(spoils)
            }
        };
        self.is_due |= restarts;
        if restarts {
            Reaction::Restart
        } else {
            Reaction::GoOn
        }
    }

    fn learn(&mut self, runs: &[Run]) -> Reaction {
        self.dependencies.learn(runs);
        self.dependencies.keep_only(runs);
        self.was_complete = !runs.is_empty() && runs.iter().all(|run| run.is_complete);
        if self.labels.is_empty() && !self.selection.all {
            self.labels.extend(runs.iter().map(|run| run.name.clone()));
        }
        let read =
            runs.iter().flat_map(|run| run.record.files.paths()).filter(|it| is_manifest(it));
        let files = read.chain(self.repository.iter().map(|it| it.root.join("Cargo.lock")));
        self.manifests = files.map(|file| (file.clone(), self.relevant_part(&file))).collect();
        // Saves of files that the round has read need no check here: the gate finds them.
        let mut saved = std::mem::take(&mut self.saved_during_round);
        saved.retain(|file| {
            !self.dependencies.is_in_last_round(file) && !self.dependencies.is_scratch(file)
        });
        if self.calls_for_a_round(&saved) {
            Reaction::Restart
        } else {
            Reaction::GoOn
        }
    }

    fn conclude(&mut self, _: &Job, runs: &[Run]) {
        match runs.first().and_then(|run| run.bundle.as_ref()) {
            _ if !self.options.copy => {}
            Some(bundle) => runner::copy(bundle, self.options.message_format),
            None => warn(NOT_COPIED),
        }
        note("\nwaiting for a save; Ctrl-C stops");
    }

    fn repeat(&mut self, _: Job) {
        self.is_due = true;
    }

    fn next(&mut self) -> Option<Job> {
        std::mem::take(&mut self.is_due).then(|| {
            self.saved_during_round.clear();
            let labels = self.labels.clone();
            let name = if labels.is_empty() { "the project".into() } else { labels.join(", ") };
            Job { name, labels, may_copy: self.options.copy }
        })
    }
}

fn is_manifest(file: &Path) -> bool {
    file.ends_with("Cargo.toml")
}

fn is_lock(file: &Path) -> bool {
    file.ends_with("Cargo.lock")
}
