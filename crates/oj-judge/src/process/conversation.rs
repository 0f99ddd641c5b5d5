//! Runs a solution and an interactor, each reading what the other prints.

use super::clock::Activity;
use super::family::{end_all, look_at};
use super::order::{Conversation, Task};
use super::relay::{Crashed, Relay, Speaker, Transcript};
use super::running::{create, Running};
use super::supervisor::Supervisor;
use crate::session::lock;
use anyhow::{anyhow, Context, Result};
use std::io::{self, PipeReader, PipeWriter};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

/// The most time on the clock that one sign of the interactor's work can account for.
const LONGEST_EXCUSE: Duration = Duration::from_millis(200);

/// One direction's pipes: the ends that the programs get, and the relay between them.
struct Line {
    stdout: PipeWriter,
    stdin: PipeReader,
    relay: Relay,
    hold: Sender<Crashed>,
}

/// A program, and the means to let the other one see that it has ended.
struct Party<'a> {
    running: Running<'a>,
    hold: Option<Sender<Crashed>>,
    /// Whether the other one has been shown the end of its output.
    has_closed: &'a AtomicBool,
}

impl Supervisor {
    pub fn converse(&mut self, solution: &Task, interactor: &Task) -> Result<Conversation> {
        let questions = Line::new(Speaker::Solution, solution)?;
        let replies = Line::new(Speaker::Interactor, interactor)?;
        let transcript = &Mutex::new(Transcript::new(create(&solution.dialogue())?));

        let (questions_closed, replies_closed) = (&AtomicBool::new(false), &AtomicBool::new(false));

        let (stdin, stdout) = (questions.stdin.into(), replies.stdout.into());
        let running = Running::start(interactor, stdin, stdout, &self.sender);
        let running = running.context("cannot run the interactor")?;
        let interactor = Party { running, hold: Some(replies.hold), has_closed: replies_closed };
        let (stdin, stdout) = (replies.stdin.into(), questions.stdout.into());
        let running = Running::start(solution, stdin, stdout, &self.sender).inspect_err(|_| {
            end_all(&mut self.census, &[&interactor.running.family]);
        })?;
        let solution = Party { running, hold: Some(questions.hold), has_closed: questions_closed };

        thread::scope(|scope| {
            let relays = [
                scope.spawn(move || questions.relay.run(transcript, questions_closed)),
                scope.spawn(move || replies.relay.run(transcript, replies_closed)),
            ];
            let conversation = self.watch(solution, interactor)?;
            for relay in relays {
                let carried = relay.join().map_err(|_| anyhow!("the dialogue broke off"))?;
                carried.context("cannot pass on the dialogue")?;
            }
            lock(transcript).finish()?;
            Ok(conversation)
        })
    }

    fn watch<'a>(
        &mut self,
        mut solution: Party<'a>,
        mut interactor: Party<'a>,
    ) -> Result<Conversation> {
        let (mut interactor_was_first, mut solution_was_idle) = (false, false);
        while !(solution.running.has_ended() && interactor.running.has_ended()) {
            match self.wait(&mut [&mut solution.running, &mut interactor.running])? {
                Some(pid) if pid == interactor.running.pid => {
                    interactor_was_first |= !solution.has_closed.load(Ordering::SeqCst);
                    interactor.hold = None;
                    solution.hold = None;
                }
                Some(_) => {
                    solution_was_idle = solution.running.is_idle();
                    // It may have died on a pipe that the interactor closed on its way out.
                    let found_pipe_closed = interactor.has_closed.load(Ordering::SeqCst);
                    interactor_was_first |= found_pipe_closed && !solution.running.was_stopped();
                    solution.report_end();
                }
                None => self.look(&mut solution, &mut interactor),
            }
        }
        let families = [&solution.running.family, &interactor.running.family];
        let orphans_cpu = end_all(&mut self.census, &families);
        Ok(Conversation {
            solution: solution.running.outcome(orphans_cpu)?,
            interactor: interactor.running.outcome(Duration::ZERO)?,
            interactor_was_first,
            solution_was_idle,
        })
    }

    fn look(&mut self, solution: &mut Party, interactor: &mut Party) {
        look_at(&mut self.census, &[&solution.running.family, &interactor.running.family]);
        let theirs = interactor.running.family.members(&self.census);
        let stranger = Some(&interactor.running.family);
        let ours = solution.running.family.with_orphans(&self.census, stranger);
        let their_activity = self.census.activity(&interactor.running, &theirs);
        // The interactor's clock starts when the solution has ended.
        let is_alone = solution.running.has_ended();
        interactor.observe(&theirs, if is_alone { their_activity } else { Activity::Awake });
        // In a quick exchange, each may be asleep at the moment when it is looked at.
        let is_excused = their_activity == Activity::Awake
            || interactor.running.has_worked_within(LONGEST_EXCUSE);
        let our_activity = self.census.activity(&solution.running, &ours);
        solution.observe(&ours, if is_excused { Activity::Awake } else { our_activity });
    }
}

impl Line {
    fn new(speaker: Speaker, task: &Task) -> Result<Self> {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        let (sender, hold) = mpsc::channel();
        let relay = Relay { speaker, from, to, copy: create(&task.stdout())?, hold };
        Ok(Self { stdout, stdin, relay, hold: sender })
    }
}

impl Party<'_> {
    fn report_end(&mut self) {
        match &self.hold {
            // The relay may have stopped waiting.
            Some(hold) if !self.running.has_succeeded() => drop(hold.send(Crashed)),
            _ => self.hold = None,
        }
    }

    fn observe(&mut self, family: &[&sysinfo::Process], activity: Activity) {
        if self.running.has_ended() {
            // A child that it left would hold its pipe open.
            self.running.family.kill(family);
        } else {
            self.running.observe(family, activity);
        }
    }
}
