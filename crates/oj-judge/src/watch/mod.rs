//! The loop behind `contest` and `test --watch`, which judges again after a save.
//!
//! A [`Plan`] says what to judge. Each round is a second copy of the tool, which can be stopped at
//! once, and which reports a record of all that it read. File events only wake the loop up: a
//! round's result is used if its record passes the gate, and otherwise the round is repeated.

mod files;
mod fixed;
mod poll;
mod readings;
mod round;
mod saves;
mod worker;

pub use files::{library_folders, Files};
pub use fixed::Fixed;
pub use readings::Readings;
pub use round::Turn;
pub use saves::has_known_ending;
pub use worker::Assignment;

use crate::gate::{self, Changed};
use crate::runner::{Outcome, Run};
use crate::terminal::{self, report, say};
use anyhow::{anyhow, Result};
use round::Round;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A save is seen at once. A request, or the end of a round, may wait this long.
const TICK: Duration = Duration::from_millis(20);

/// After so many restarts in a row, the solution or a helper may be the one who writes the files.
/// Its next rounds come after a pause and run to their end, so that the record can tell.
const RESTARTS_BEFORE_DOUBT: usize = 4;
const MOST_RESTARTS: usize = RESTARTS_BEFORE_DOUBT + 2;
const PAUSE: Duration = Duration::from_millis(1200);

/// A file that is written so long after the last round has ended was saved by the user.
const LAST_WRITES: Duration = Duration::from_millis(400);

/// Chooses the rounds, and acts on their results.
pub trait Plan {
    /// Does any work that is not caused by a save.
    fn attend(&mut self, _: &mut Files, _: Option<Running>) -> Reaction {
        Reaction::GoOn
    }

    /// Takes note of saved files. Each is given by all the names that it is known by.
    fn follow(
        &mut self,
        saved: &[PathBuf],
        files: &mut Files,
        running: Option<Running>,
    ) -> Reaction;

    /// Whether a round that has ended must wait, since more saves may be on their way.
    fn expects_more_saves(&self) -> bool {
        false
    }

    /// Takes note of what a round has read. `Restart` asks for that round to be repeated.
    fn learn(&mut self, runs: &[Run]) -> Reaction;

    /// Acts on a result that has passed the gate. There are no runs if no solution was reached.
    fn conclude(&mut self, turn: &Turn, runs: &[Run]);

    fn repeat(&mut self, turn: Turn);

    fn next(&mut self) -> Option<Turn>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reaction {
    GoOn,
    /// There is a new round to run, and the one in progress is of no use.
    Restart,
}

/// The round in progress.
#[derive(Clone, Copy)]
pub struct Running<'a> {
    pub turn: &'a Turn,
    /// Whether it may be writing its own inputs. Changes to those must then not stop it.
    pub is_in_doubt: bool,
}

struct Watch<P> {
    plan: P,
    files: Files,
    round: Option<Round>,
    last_end: Instant,
    /// By the name of the turn, since its last result or the user's last save.
    restarts: BTreeMap<String, Restarts>,
}

#[derive(Default)]
struct Restarts {
    count: usize,
    cause: Option<Changed>,
}

/// Ends only with Ctrl-C, or if printing fails.
pub fn run(plan: impl Plan, files: Files) -> Result<()> {
    let restarts = BTreeMap::new();
    let mut watch = Watch { plan, files, round: None, last_end: Instant::now(), restarts };
    loop {
        terminal::check()?;
        // Saves come just before a round's end, so that nothing stale is copied.
        if let Err(error) = watch.advance().and_then(|()| watch.notice_saves()) {
            report(&error);
        }
    }
}

impl<P: Plan> Watch<P> {
    fn notice_saves(&mut self) -> Result<()> {
        let round = self.round.as_ref().filter(|it| !it.is_cancelled());
        let running = round.map(|Round { turn, .. }| {
            let restarts = self.restarts.get(&turn.name).map_or(0, |it| it.count);
            Running { turn, is_in_doubt: restarts >= RESTARTS_BEFORE_DOUBT }
        });
        let mut reaction = self.plan.attend(&mut self.files, running);
        if reaction == Reaction::GoOn {
            let saved = self.files.saved_within(TICK)?;
            if !saved.is_empty() {
                reaction = self.plan.follow(&saved, &mut self.files, running);
            }
        }
        match &mut self.round {
            _ if reaction == Reaction::GoOn => {}
            Some(round) => round.cancel(),
            None if self.last_end.elapsed() > LAST_WRITES => self.restarts.clear(),
            None => {}
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        if let Some(round) = &mut self.round {
            if !round.has_ended() || !round.is_cancelled() && self.plan.expects_more_saves() {
                return Ok(());
            }
        }
        if let Some(round) = self.round.take() {
            let turn = round.turn.clone();
            match round.into_runs() {
                Some(runs) => self.finish(turn, &runs),
                None => self.restarts.entry(turn.name).or_default().count += 1,
            }
            self.last_end = Instant::now();
        }
        let is_in_doubt = self.restarts.values().any(|it| it.count >= RESTARTS_BEFORE_DOUBT);
        if is_in_doubt && self.last_end.elapsed() < PAUSE {
            return Ok(());
        }
        let Some(turn) = self.plan.next() else { return Ok(()) };
        match self.restarts.get(&turn.name).filter(|it| it.count >= MOST_RESTARTS) {
            Some(Restarts { cause, .. }) => {
                let cause = cause.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
                let name = &turn.name;
                report(&anyhow!("{name} gets no verdict, since its inputs keep changing{cause}"));
                self.conclude(&turn, &[]);
            }
            None => self.round = Some(Round::start(turn)?),
        }
        Ok(())
    }

    /// Concludes a round that has run to its end, or has it repeated.
    fn finish(&mut self, turn: Turn, runs: &[Run]) {
        // The watching starts before the check, so that no save falls between the two.
        if let Err(error) = self.files.watch_records(runs.iter().map(|run| &run.record)) {
            report(&error);
        }
        let is_outdated = self.plan.learn(runs) == Reaction::Restart
            || runs.iter().any(|run| run.outcome == Outcome::Outdated);
        let cause = runs.iter().find_map(|run| gate::check(&run.record).err());
        if cause.is_none() && !is_outdated {
            return self.conclude(&turn, runs);
        }
        if let Some(changed) = &cause {
            say(format_args!("{changed}, so the result does not count"));
            self.files.pass_over(&changed.files);
        }
        let restarts = self.restarts.entry(turn.name.clone()).or_default();
        *restarts = Restarts { count: restarts.count + 1, cause };
        self.plan.repeat(turn);
    }

    fn conclude(&mut self, turn: &Turn, runs: &[Run]) {
        self.restarts.remove(&turn.name);
        self.plan.conclude(turn, runs);
    }
}
