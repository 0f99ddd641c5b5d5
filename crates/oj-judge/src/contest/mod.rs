//! The `contest` command: stores problems as they arrive, judges each solution when it is saved,
//! and copies its bundle when it passes.
//!
//! It is a plan for the loop in `watch/`. One thread stores the problems, handles the saves and
//! copies. So a file that the tool creates is never taken for a save, and a known save is always
//! handled before a copy that it makes outdated. Judging runs in a worker process.
//!
//! - `changes.rs` works out which solutions a save affects.
//! - `queue.rs` decides what to judge next.
//! - `board.rs` prints the status line and copies bundles.
//! - `editor.rs` opens a new problem in the user's editor.

mod board;
mod changes;
mod editor;
mod queue;

use crate::companion::{Effect, Received, Server};
use crate::progress::Step;
use crate::project::Repository;
use crate::runner::{Outcome, Run};
use crate::session;
use crate::store::user_commands::UserCommands;
use crate::store::Layout;
use crate::terminal::{report, say};
use crate::watch::{self, Dependencies, FileTracker, Job, Plan, Reaction, Running};
use anyhow::Result;
use board::{Board, State};
use changes::Changes;
use editor::Editor;
use oj_bundler::Depth;
use queue::JobQueue;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::Arc;
use std::thread;

/// The watch plan that judges whichever solution the user is working on.
struct Contest {
    /// The project as Cargo last read it successfully.
    repository: Repository,
    /// Whether Cargo's latest attempt to read the project failed.
    is_broken: bool,
    deliveries: Receiver<Delivery>,
    dependencies: Dependencies,
    queue: JobQueue,
    board: Board,
    editor: Editor,
}

/// A received problem, with a channel to the server thread that waits to send the HTTP reply.
struct Delivery {
    problem: Received,
    reply: Sender<Result<String>>,
}

/// Runs `contest`. It ends only on Ctrl-C, or if printing fails. `start_server` is called once
/// saves are being watched.
pub fn run(start_server: impl FnOnce() -> Result<Server>) -> Result<()> {
    session::begin()?;
    let repository = Layout::find()?.into_repository();
    // Read the user's commands now, so that a mistake in them shows before the contest starts.
    UserCommands::read(&repository.root)?;
    let step = Step::start("Reading the project");
    let mut files = FileTracker::new(&repository.root)?;
    files.watch(&repository)?;
    let board = Board::of(&repository);
    drop(step);

    let server = start_server()?;
    let (sender, deliveries) = mpsc::channel();
    let deliver = move |problem| {
        let (reply, replies) = mpsc::channel();
        let _ = sender.send(Delivery { problem, reply });
        replies.recv()?
    };
    thread::spawn(move || server.run(Arc::new(deliver)));
    let (dependencies, queue, editor) = Default::default();
    let is_broken = false;
    watch::run(
        Contest { repository, is_broken, deliveries, dependencies, queue, board, editor },
        files,
    )
}

impl Contest {
    /// Stores a problem. Returns the text of the reply, and the solution's name if it existed and
    /// its tests or settings changed.
    fn receive(
        &mut self,
        problem: &Received,
        files: &mut FileTracker,
    ) -> Result<(String, Option<String>)> {
        let layout = Layout::find()?;
        let paths = problem.locate(&layout)?;
        let written = layout.written_for(&paths);
        let arrival = problem.store(&layout, &paths);
        // Do this before checking for an error: a failed request may have written some files too.
        files.mark_as_seen(&written);
        self.reload(files);
        let arrival = arrival?;
        say(&arrival.summary);
        self.board.add_received(&self.repository, &paths.name, problem.batch());
        self.editor.open_if_first(&self.repository.root, &paths.source, problem);
        Ok((arrival.summary, (arrival.effect == Effect::Changed).then_some(paths.name)))
    }

    fn changes_in(&mut self, saved: &[PathBuf], files: &mut FileTracker) -> Changes {
        let mut changes = Changes::default();
        // Keep both lists of programs. Only the old one has a deleted solution, and only the new
        // one has a new file.
        if !changes::are_in_known_programs(saved, &self.repository) {
            let before = self.repository.targets.clone();
            self.reload(files);
            changes.add_renamed(&before, &self.repository);
            changes.renamed.iter().for_each(|it| self.queue.rename(it));
        }
        changes.add(saved, &self.repository, &self.dependencies, self.queue.focus());
        changes
    }

    /// Reads the project again. If Cargo fails, the old state is kept and nothing is printed, since
    /// each round reports a broken manifest itself.
    fn reload(&mut self, files: &mut FileTracker) {
        let repository = Repository::find(Depth::Members);
        self.is_broken = repository.is_err();
        if let Ok(repository) = repository {
            self.repository = repository;
            self.board.remove_deleted(&self.repository);
        }
        if let Err(error) = files.watch(&self.repository) {
            report(&error);
        }
    }
}

impl Plan for Contest {
    fn on_tick(&mut self, files: &mut FileTracker, running: Option<Running>) -> Reaction {
        let Ok(Delivery { problem, reply }) = self.deliveries.try_recv() else {
            return Reaction::GoOn;
        };
        let mut changed = None;
        let _ = reply.send(self.receive(&problem, files).map(|(summary, name)| {
            changed = name;
            summary
        }));
        changed.iter().for_each(|name| self.board.outdate(name));
        match running.filter(|it| Some(&it.job.name) == changed.as_ref()) {
            Some(Running { job, .. }) => {
                self.queue.repeat(job.clone());
                Reaction::Restart
            }
            None => Reaction::GoOn,
        }
    }

    fn on_saves(
        &mut self,
        saved: &[PathBuf],
        files: &mut FileTracker,
        running: Option<Running>,
    ) -> Reaction {
        let mut saved = saved.to_vec();
        saved.retain(|file| changes::may_matter(file, &self.dependencies, running));
        if saved.is_empty() {
            return Reaction::GoOn;
        }
        self.queue.end_burst_if_quiet();
        let changes = self.changes_in(&saved, files);
        changes.outdated().for_each(|name| self.board.outdate(name));
        let is_own = |it: Running| {
            it.may_restart_itself && changes.code.iter().all(|name| *name == it.job.name)
        };
        if running.is_some_and(is_own) {
            return Reaction::GoOn;
        }
        if self.queue.on_saves(&changes, running.map(|it| it.job), &self.repository) {
            return Reaction::Restart;
        }
        match changes.why_not_judged(self.queue.focus()) {
            Some(_) if self.is_broken => {
                say("the save is not judged, since Cargo cannot read the manifests")
            }
            Some(reason) => say(reason),
            None => {}
        }
        Reaction::GoOn
    }

    /// A single save may still turn out to be the first of a burst.
    fn expects_more_saves(&self) -> bool {
        !self.queue.is_quiet()
    }

    fn learn(&mut self, runs: &[Run]) -> Reaction {
        if !runs.is_empty() {
            self.dependencies.learn(runs);
        }
        Reaction::GoOn
    }

    fn conclude(&mut self, job: &Job, runs: &[Run]) {
        let state = match runs.first().map(|run| &run.outcome) {
            Some(Outcome::Passed) => State::Passed,
            Some(Outcome::NotRun) => State::NotRun,
            Some(Outcome::Failed { code }) => State::Failed(code.clone()),
            Some(Outcome::Error | Outcome::Outdated) | None => State::Failed("error".into()),
        };
        self.board.set(&job.name, state);
        if let (Some(bundle), true) = (runs.first().and_then(|it| it.bundle.as_ref()), job.may_copy)
        {
            self.board.copy(&job.name, &bundle.source, &bundle.language);
        }
    }

    fn repeat(&mut self, job: Job) {
        self.queue.repeat(job);
    }

    fn next(&mut self) -> Option<Job> {
        let job = self.queue.next();
        match &job {
            Some(job) => self.board.join(&self.repository, &job.name),
            None => self.board.show_if_due(),
        }
        job
    }
}
