//! The loop behind `contest` and `test --watch`, which judges again whenever the user saves.
//!
//! File-system events go in, and verdicts come out. A [`Plan`] decides what to judge after a save
//! and what to do with the result. One pass of judging is called a round. It runs in a worker, a
//! second process of this tool, so that a newer save can stop it at once.
//!
//! Events can be late, so they only wake the loop up. The worker reports a record of every file
//! that it read, and the result is used only if none of them has changed since. That check is the
//! gate (`gate.rs`). If it fails, the round is repeated.
//!
//! For example, under `test a --watch --copy`:
//!
//! ```text
//! the user saves a.rs     The plan asks for a round, and worker 1 starts to build `a`.
//! the user saves a.rs     Worker 1 is killed, and worker 2 starts.
//! worker 2 passes         Its record lists a.rs, lib.rs, problem.toml, 1.in and 1.out.
//!                         lib.rs was saved a moment ago, and its event has not come yet.
//!                         The gate sees the change, so nothing is copied. Worker 3 starts.
//! worker 3 passes         Nothing in its record has changed, so the bundle is copied.
//! the user saves b.rs     `a` did not read that file, so nothing happens.
//! ```
//!
//! - `events.rs` receives file-system events, with `poll.rs` for disks that send none. `tracker.rs`
//!   works out which files really changed.
//! - `round.rs` starts and stops a worker, and `worker.rs` is the code that runs in it.
//! - `dependencies.rs` remembers which files each solution's result depends on.
//! - `test_plan.rs` is the plan of `test --watch`. The plan of `contest` is in `contest/`.

mod dependencies;
mod events;
mod poll;
mod round;
mod test_plan;
mod tracker;
mod worker;

pub use dependencies::Dependencies;
pub use events::has_known_ending;
pub use round::Job;
pub use test_plan::TestPlan;
pub use tracker::{library_folders, FileTracker};
pub use worker::Assignment;

use crate::gate::{self, Changed};
use crate::runner::{Outcome, Run};
use crate::terminal::{self, report, say};
use anyhow::{anyhow, Result};
use round::Round;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// How long the loop waits for a save before it does its other work. A save is seen at once, but a
/// received problem or the end of a round may wait this long.
const TICK: Duration = Duration::from_millis(20);

/// After this many restarts in a row, the solution or a helper may itself be writing the files.
/// Further rounds start after `PAUSE` and run to their end, so that the record can show what
/// changes. After `MOST_RESTARTS`, the loop reports an error instead of trying again.
const RESTARTS_BEFORE_PAUSE: usize = 4;
const MOST_RESTARTS: usize = RESTARTS_BEFORE_PAUSE + 2;
const PAUSE: Duration = Duration::from_millis(1200);

/// A file that is written more than this long after a round has ended was saved by the user, and
/// not by that round.
const LAST_WRITES: Duration = Duration::from_millis(400);

/// Chooses what each round judges, and acts on the results.
pub trait Plan {
    /// Does any work that is not caused by a save. It is called on every iteration of the loop.
    fn on_tick(&mut self, _: &mut FileTracker, _: Option<Running>) -> Reaction {
        Reaction::GoOn
    }

    /// Handles saved files. A file that has several known paths is listed under each of them.
    fn on_saves(
        &mut self,
        saved: &[PathBuf],
        files: &mut FileTracker,
        running: Option<Running>,
    ) -> Reaction;

    /// Returns whether the result of a finished round must wait, since more saves may follow.
    fn expects_more_saves(&self) -> bool {
        false
    }

    /// Takes note of what a finished round has read, before the gate is checked. Returning
    /// `Restart` discards the result and repeats the round.
    fn learn(&mut self, runs: &[Run]) -> Reaction;

    /// Acts on a result that has passed the gate. `runs` is empty if no solution was reached.
    fn conclude(&mut self, job: &Job, runs: &[Run]);

    /// Schedules a job again, after its result was discarded.
    fn repeat(&mut self, job: Job);

    /// Returns the next job, if there is one. It is called only while no round is running.
    fn next(&mut self) -> Option<Job>;
}

/// A plan's answer to an event.
#[derive(Clone, Copy, PartialEq)]
pub enum Reaction {
    GoOn,
    /// The round in progress, if any, is outdated, and a new one is needed.
    Restart,
}

/// What a plan is told about the round in progress.
#[derive(Clone, Copy)]
pub struct Running<'a> {
    pub job: &'a Job,
    /// Whether the round may be writing its own inputs. Changes to them must then not stop it.
    pub may_restart_itself: bool,
}

struct Watch<P> {
    plan: P,
    files: FileTracker,
    round: Option<Round>,
    last_end: Instant,
    /// The restarts of each job, by its name, since its last result or the user's last save.
    restarts: BTreeMap<String, Restarts>,
}

#[derive(Default)]
struct Restarts {
    count: usize,
    cause: Option<Changed>,
}

/// Runs the watch loop. It ends only on Ctrl-C, or if printing fails.
pub fn run(plan: impl Plan, files: FileTracker) -> Result<()> {
    let restarts = BTreeMap::new();
    let mut watch = Watch { plan, files, round: None, last_end: Instant::now(), restarts };
    loop {
        terminal::check()?;
        // Saves are checked just before each look at the round's result, so that nothing outdated
        // is copied.
        if let Err(error) = watch.advance().and_then(|()| watch.notice_saves()) {
            report(&error);
        }
    }
}

impl<P: Plan> Watch<P> {
    /// Lets the plan do its own work, waits briefly for saves, and cancels the round if the plan
    /// asks for that.
    fn notice_saves(&mut self) -> Result<()> {
        let round = self.round.as_ref().filter(|it| !it.is_cancelled());
        let running = round.map(|Round { job, .. }| {
            let restarts = self.restarts.get(&job.name).map_or(0, |it| it.count);
            Running { job, may_restart_itself: restarts >= RESTARTS_BEFORE_PAUSE }
        });
        let mut reaction = self.plan.on_tick(&mut self.files, running);
        if reaction == Reaction::GoOn {
            let saved = self.files.saved_within(TICK)?;
            if !saved.is_empty() {
                reaction = self.plan.on_saves(&saved, &mut self.files, running);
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

    /// Collects the result of the current round if it has ended, and starts the next round.
    fn advance(&mut self) -> Result<()> {
        if let Some(round) = &mut self.round {
            if !round.poll() || !round.is_cancelled() && self.plan.expects_more_saves() {
                return Ok(());
            }
        }
        if let Some(round) = self.round.take() {
            let job = round.job.clone();
            match round.into_runs() {
                Some(runs) => self.finish(job, &runs),
                None => self.restarts.entry(job.name).or_default().count += 1,
            }
            self.last_end = Instant::now();
        }
        let may_restart_itself = self.restarts.values().any(|it| it.count >= RESTARTS_BEFORE_PAUSE);
        if may_restart_itself && self.last_end.elapsed() < PAUSE {
            return Ok(());
        }
        let Some(job) = self.plan.next() else { return Ok(()) };
        match self.restarts.get(&job.name).filter(|it| it.count >= MOST_RESTARTS) {
            Some(Restarts { cause, .. }) => {
                let cause = cause.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
                let name = &job.name;
                report(&anyhow!("{name} gets no verdict, since its inputs keep changing{cause}"));
                self.conclude(&job, &[]);
            }
            None => self.round = Some(Round::start(job)?),
        }
        Ok(())
    }

    /// Passes a finished round's result to the plan, or repeats the round if the result is
    /// outdated.
    fn finish(&mut self, job: Job, runs: &[Run]) {
        // Start watching the recorded files before the gate checks them, so that no save is missed
        // between the two.
        if let Err(error) = self.files.watch_records(runs.iter().map(|run| &run.record)) {
            report(&error);
        }
        let is_outdated = self.plan.learn(runs) == Reaction::Restart
            || runs.iter().any(|run| run.outcome == Outcome::Outdated);
        let cause = runs.iter().find_map(|run| gate::check(&run.record).err());
        if cause.is_none() && !is_outdated {
            return self.conclude(&job, runs);
        }
        if let Some(changed) = &cause {
            say(format_args!("{changed}, so the result does not count"));
            self.files.mark_as_seen(&changed.files);
        }
        let restarts = self.restarts.entry(job.name.clone()).or_default();
        *restarts = Restarts { count: restarts.count + 1, cause };
        self.plan.repeat(job);
    }

    fn conclude(&mut self, job: &Job, runs: &[Run]) {
        self.restarts.remove(&job.name);
        self.plan.conclude(job, runs);
    }
}
