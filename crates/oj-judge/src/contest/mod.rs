//! Takes problems as they arrive, and judges each solution as it is saved.
//!
//! One thread stores the problems, looks at the saves and copies, so these cannot get in each
//! other's way. The judging is done by a second copy of the tool, which can be stopped at once.

mod agenda;
mod board;
mod changes;
mod editor;
mod files;
mod round;
mod worker;

pub use worker::{carry_out, Assignment};

use crate::companion::{Effect, Received, Server};
use crate::progress::Step;
use crate::project::Repository;
use crate::session;
use crate::store::user_commands::UserCommands;
use crate::store::Layout;
use crate::terminal::{self, report, say};
use agenda::{Agenda, Turn};
use anyhow::Result;
use board::{Board, State};
use changes::{is_surely_read, Changes, Reading};
use editor::Editor;
use files::Files;
use oj_bundler::Depth;
use round::Round;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::sync::Arc;
use std::thread;
use std::time::Duration;
use worker::{Outcome, Report};

/// A save is seen at once. A request, or the end of a round, may wait this long.
const TICK: Duration = Duration::from_millis(20);

pub struct Contest {
    /// As it was when Cargo last could read it.
    repository: Repository,
    files: Files,
    reading: Reading,
    agenda: Agenda,
    round: Option<Round>,
    board: Board,
    editor: Editor,
}

/// A problem, with the way back to the thread that waits to reply.
struct Delivery {
    problem: Received,
    reply: Sender<Result<String>>,
}

impl Contest {
    pub fn new() -> Result<Self> {
        session::begin()?;
        let repository = Layout::find()?.into_repository();
        // A mistake in these is better found before the contest starts.
        UserCommands::read(&repository.root)?;
        let _step = Step::start("Reading the project");
        let files = Files::of(&repository)?;
        let (reading, agenda, editor) = Default::default();
        let board = Board::of(&repository);
        Ok(Self { repository, files, reading, agenda, round: None, board, editor })
    }

    /// Ends only with Ctrl-C, or if printing fails.
    pub fn run(mut self, server: Server) -> Result<()> {
        let (sender, deliveries) = mpsc::channel();
        let deliver = move |problem| {
            let (reply, replies) = mpsc::channel();
            let _ = sender.send(Delivery { problem, reply });
            replies.recv()?
        };
        thread::spawn(move || server.run(Arc::new(deliver)));
        loop {
            terminal::check()?;
            if let Ok(Delivery { problem, reply }) = deliveries.try_recv() {
                let _ = reply.send(self.receive(&problem));
            }
            // Saves come just before a round's end, so that nothing stale is copied.
            if let Err(error) = self.notice_saves().and_then(|()| self.advance()) {
                report(&error);
            }
        }
    }

    fn receive(&mut self, problem: &Received) -> Result<String> {
        let layout = Layout::find()?;
        let home = problem.home(&layout)?;
        let written = layout.written_for(&home);
        let arrival = problem.store(&layout, &home);
        // Even a request that failed half way has written files that are no saves.
        self.files.pass_over(&written);
        self.reload();
        let arrival = arrival?;
        say(&arrival.summary);
        let name = &home.name;
        self.board.welcome(&self.repository, name, problem.batch());
        if arrival.effect == Effect::Changed {
            self.board.outdate(name);
            self.repeat_round_of(name);
        }
        self.editor.open_if_first(&self.repository.root, &home.source, problem);
        Ok(arrival.summary)
    }

    /// A solution's tests or settings have changed under its round.
    fn repeat_round_of(&mut self, name: &str) {
        if let Some(round) = self.round.as_mut().filter(|it| it.turn.name == name) {
            if !round.is_cancelled() {
                self.agenda.repeat(round.turn.clone());
                round.cancel();
            }
        }
    }

    fn notice_saves(&mut self) -> Result<()> {
        let mut saved = self.files.saved_within(TICK)?;
        // A checker may keep notes among the samples, and would stop each of its own rounds.
        saved.retain(|file| self.round.is_none() || is_surely_read(file, &self.reading));
        if saved.is_empty() {
            return Ok(());
        }
        self.agenda.end_burst_if_quiet();
        let changes = self.changes_in(&saved);
        if let ([name], true) = (&Vec::from_iter(&changes.unjudged)[..], changes.code.is_empty()) {
            say(format_args!("{name} has no samples, so it is not judged"));
        }
        changes.outdated().for_each(|name| self.board.outdate(name));
        let running = self.round.as_ref().filter(|it| !it.is_cancelled()).map(|it| &it.turn);
        if self.agenda.follow(&changes, running, &self.repository) {
            self.round.iter_mut().for_each(Round::cancel);
        }
        Ok(())
    }

    fn changes_in(&mut self, saved: &[PathBuf]) -> Changes {
        let mut changes = Changes::default();
        let focus = self.agenda.focus().map(String::from);
        // Only the project as it was knows a solution that is gone, and only the new one a new file.
        let needs_reload = !changes::are_in_known_programs(saved, &self.repository);
        if needs_reload {
            changes.add_removed(saved, &self.repository);
            self.reload();
        }
        changes.add(saved, &self.repository, &self.reading, focus.as_deref());
        changes
    }

    /// While a manifest is broken, each round says so.
    fn reload(&mut self) {
        if let Ok(repository) = Repository::find(Depth::Members) {
            self.repository = repository;
            self.board.keep_those_in(&self.repository);
        }
        if let Err(error) = self.files.watch(&self.repository, &Default::default()) {
            report(&error);
        }
    }

    fn advance(&mut self) -> Result<()> {
        if let Some(round) = &mut self.round {
            // What looks like one save may yet turn out to be the first of several.
            let may_conclude = round.is_cancelled() || self.agenda.is_quiet();
            if !round.has_ended() || !may_conclude {
                return Ok(());
            }
        }
        if let Some(round) = self.round.take() {
            let turn = round.turn.clone();
            if let Some(report) = round.into_report() {
                self.conclude(turn, report)?;
            }
        }
        match self.agenda.next() {
            Some(turn) => {
                self.board.join(&self.repository, &turn.name);
                self.round = Some(Round::start(turn)?);
            }
            None => self.board.show_if_due(),
        }
        Ok(())
    }

    fn conclude(&mut self, turn: Turn, Report { inputs, outcome }: Report) -> Result<()> {
        match outcome {
            Outcome::Outdated => self.agenda.repeat(turn.clone()),
            Outcome::Failed { code } => self.board.set(&turn.name, State::Failed(code)),
            Outcome::Passed { bundle, language } => {
                self.board.set(&turn.name, State::Passed);
                if turn.may_copy {
                    self.board.copy(&turn.name, &bundle, &language);
                }
            }
        }
        self.reading.entry(turn.name).or_default().extend(self.files.spelled(&inputs));
        self.files.watch(&self.repository, &inputs)
    }
}
