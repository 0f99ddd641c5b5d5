//! Takes problems as they arrive, and judges each solution as it is saved.
//!
//! One thread stores the problems, looks at the saves and copies, so these cannot get in each
//! other's way. The judging is done by a second copy of the tool, which can be stopped at once.

mod agenda;
mod board;
mod changes;
mod editor;

use crate::companion::{Effect, Received, Server};
use crate::progress::Step;
use crate::project::Repository;
use crate::runner::{Outcome, Run};
use crate::session;
use crate::store::user_commands::UserCommands;
use crate::store::Layout;
use crate::terminal::{report, say};
use crate::watch::{self, Files, Plan, Reaction, Readings, Running, Turn};
use agenda::Agenda;
use anyhow::Result;
use board::{Board, State};
use changes::Changes;
use editor::Editor;
use oj_bundler::Depth;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::Arc;
use std::thread;

/// The plan that follows the user from one solution to the next.
struct Contest {
    /// As it was when Cargo last could read it.
    repository: Repository,
    /// Whether Cargo has failed to read it since.
    is_broken: bool,
    deliveries: Receiver<Delivery>,
    readings: Readings,
    agenda: Agenda,
    board: Board,
    editor: Editor,
}

/// A problem, with the way back to the thread that waits to reply.
struct Delivery {
    problem: Received,
    reply: Sender<Result<String>>,
}

/// Ends only with Ctrl-C, or if printing fails. `start_server` is called once saves are watched.
pub fn run(start_server: impl FnOnce() -> Result<Server>) -> Result<()> {
    session::begin()?;
    let repository = Layout::find()?.into_repository();
    // A mistake in these is better found before the contest starts.
    UserCommands::read(&repository.root)?;
    let step = Step::start("Reading the project");
    let mut files = Files::new(&repository.root)?;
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
    let (readings, agenda, editor) = Default::default();
    let is_broken = false;
    watch::run(
        Contest { repository, is_broken, deliveries, readings, agenda, board, editor },
        files,
    )
}

impl Contest {
    /// Stores a problem. Returns the reply, and the solution's name if its tests or settings changed.
    fn receive(
        &mut self,
        problem: &Received,
        files: &mut Files,
    ) -> Result<(String, Option<String>)> {
        let layout = Layout::find()?;
        let home = problem.home(&layout)?;
        let written = layout.written_for(&home);
        let arrival = problem.store(&layout, &home);
        // Even a request that failed half way has written files that are no saves.
        files.pass_over(&written);
        self.reload(files);
        let arrival = arrival?;
        say(&arrival.summary);
        self.board.welcome(&self.repository, &home.name, problem.batch());
        self.editor.open_if_first(&self.repository.root, &home.source, problem);
        Ok((arrival.summary, (arrival.effect == Effect::Changed).then_some(home.name)))
    }

    fn changes_in(&mut self, saved: &[PathBuf], files: &mut Files) -> Changes {
        let mut changes = Changes::default();
        // Only the project as it was knows a solution that is gone, and only the new one a new file.
        if !changes::are_in_known_programs(saved, &self.repository) {
            let before = self.repository.targets.clone();
            self.reload(files);
            changes.add_renamed(&before, &self.repository);
            changes.renamed.iter().for_each(|it| self.agenda.rename(it));
        }
        changes.add(saved, &self.repository, &self.readings, self.agenda.focus());
        changes
    }

    /// While a manifest is broken, each round says so.
    fn reload(&mut self, files: &mut Files) {
        let repository = Repository::find(Depth::Members);
        self.is_broken = repository.is_err();
        if let Ok(repository) = repository {
            self.repository = repository;
            self.board.keep_those_in(&self.repository);
        }
        if let Err(error) = files.watch(&self.repository) {
            report(&error);
        }
    }
}

impl Plan for Contest {
    fn attend(&mut self, files: &mut Files, running: Option<Running>) -> Reaction {
        let Ok(Delivery { problem, reply }) = self.deliveries.try_recv() else {
            return Reaction::GoOn;
        };
        let mut changed = None;
        let _ = reply.send(self.receive(&problem, files).map(|(summary, name)| {
            changed = name;
            summary
        }));
        changed.iter().for_each(|name| self.board.outdate(name));
        match running.filter(|it| Some(&it.turn.name) == changed.as_ref()) {
            Some(Running { turn, .. }) => {
                self.agenda.repeat(turn.clone());
                Reaction::Restart
            }
            None => Reaction::GoOn,
        }
    }

    fn follow(
        &mut self,
        saved: &[PathBuf],
        files: &mut Files,
        running: Option<Running>,
    ) -> Reaction {
        let mut saved = saved.to_vec();
        saved.retain(|file| changes::may_matter(file, &self.readings, running));
        if saved.is_empty() {
            return Reaction::GoOn;
        }
        self.agenda.end_burst_if_quiet();
        let changes = self.changes_in(&saved, files);
        changes.outdated().for_each(|name| self.board.outdate(name));
        let is_own =
            |it: Running| it.is_in_doubt && changes.code.iter().all(|name| *name == it.turn.name);
        if running.is_some_and(is_own) {
            return Reaction::GoOn;
        }
        if self.agenda.follow(&changes, running.map(|it| it.turn), &self.repository) {
            return Reaction::Restart;
        }
        match changes.why_not_judged(self.agenda.focus()) {
            Some(_) if self.is_broken => {
                say("the save is not judged, since Cargo cannot read the manifests")
            }
            Some(reason) => say(reason),
            None => {}
        }
        Reaction::GoOn
    }

    /// What looks like one save may yet turn out to be the first of several.
    fn expects_more_saves(&self) -> bool {
        !self.agenda.is_quiet()
    }

    fn learn(&mut self, runs: &[Run]) -> Reaction {
        if !runs.is_empty() {
            self.readings.learn(runs);
        }
        Reaction::GoOn
    }

    fn conclude(&mut self, turn: &Turn, runs: &[Run]) {
        let state = match runs.first().map(|run| &run.outcome) {
            Some(Outcome::Passed) => State::Passed,
            Some(Outcome::NotRun) => State::NotRun,
            Some(Outcome::Failed { code }) => State::Failed(code.clone()),
            Some(Outcome::Error | Outcome::Outdated) | None => State::Failed("error".into()),
        };
        self.board.set(&turn.name, state);
        if let (Some(bundle), true) =
            (runs.first().and_then(|it| it.bundle.as_ref()), turn.may_copy)
        {
            self.board.copy(&turn.name, &bundle.source, &bundle.language);
        }
    }

    fn repeat(&mut self, turn: Turn) {
        self.agenda.repeat(turn);
    }

    fn next(&mut self) -> Option<Turn> {
        let turn = self.agenda.next();
        match &turn {
            Some(turn) => self.board.join(&self.repository, &turn.name),
            None => self.board.show_if_due(),
        }
        turn
    }
}
