//! Runs a solution and an interactor together, each reading what the other prints.
//!
//! When one program exits, the other often fails too, because its pipe has closed. To blame the
//! right one, we must know which ended first. So the data passes through a relay in the supervisor,
//! which delays the end of each stream until the writer's exit has been seen.

use super::clock::Activity;
use super::protocol::{Conversation, Task};
use super::relay::{Crashed, Relay, Speaker, Transcript};
use super::running::{create, RunningProgram};
use super::supervisor::Supervisor;
use super::tree::{kill_all, refresh_trees};
use crate::session::lock;
use anyhow::{anyhow, Context, Result};
use std::io::{self, PipeReader, PipeWriter};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

/// The interactor counts as working if it has used CPU time within this period. While it works, the
/// solution is not charged for waiting.
const RECENT_WORK: Duration = Duration::from_millis(200);

/// One direction of the dialogue: two pipes, and the relay that copies from one to the other.
struct Channel {
    /// Becomes the writing program's standard output.
    stdout: PipeWriter,
    /// Becomes the reading program's standard input.
    stdin: PipeReader,
    relay: Relay,
    hold: Sender<Crashed>,
}

/// One of the two running programs, with control over the relay that carries its output.
struct Participant<'a> {
    running: RunningProgram<'a>,
    /// Dropping this lets the relay pass on the end of this program's output without delay.
    hold: Option<Sender<Crashed>>,
    /// Set once the relay lets the other program see the end of this program's output.
    has_closed: &'a AtomicBool,
}

impl Supervisor {
    /// Runs both programs until both have exited, and writes a transcript of their dialogue.
    pub fn converse(&mut self, solution: &Task, interactor: &Task) -> Result<Conversation> {
        let questions = Channel::new(Speaker::Solution, solution)?;
        let replies = Channel::new(Speaker::Interactor, interactor)?;
        let transcript = &Mutex::new(Transcript::new(create(&solution.dialogue())?));

        let (questions_closed, replies_closed) = (&AtomicBool::new(false), &AtomicBool::new(false));

        let (stdin, stdout) = (questions.stdin.into(), replies.stdout.into());
        let running = RunningProgram::start(interactor, stdin, stdout, &self.sender);
        let running = running.context("cannot run the interactor")?;
        let interactor =
            Participant { running, hold: Some(replies.hold), has_closed: replies_closed };
        let (stdin, stdout) = (replies.stdin.into(), questions.stdout.into());
        let running =
            RunningProgram::start(solution, stdin, stdout, &self.sender).inspect_err(|_| {
                kill_all(&mut self.table, &[&interactor.running.tree]);
            })?;
        let solution =
            Participant { running, hold: Some(questions.hold), has_closed: questions_closed };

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

    /// Polls both programs until both have exited, and works out which ended first.
    fn watch<'a>(
        &mut self,
        mut solution: Participant<'a>,
        mut interactor: Participant<'a>,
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
                    // The solution may have died because the exiting interactor closed its pipe.
                    let found_pipe_closed = interactor.has_closed.load(Ordering::SeqCst);
                    interactor_was_first |= found_pipe_closed && !solution.running.was_stopped();
                    solution.report_end();
                }
                None => self.sample(&mut solution, &mut interactor),
            }
        }
        let trees = [&solution.running.tree, &interactor.running.tree];
        let orphans_cpu = kill_all(&mut self.table, &trees);
        Ok(Conversation {
            solution: solution.running.outcome(orphans_cpu)?,
            interactor: interactor.running.outcome(Duration::ZERO)?,
            interactor_was_first,
            solution_was_idle,
        })
    }

    /// Samples both programs' processes, and kills a program that has exceeded a limit.
    fn sample(&mut self, solution: &mut Participant, interactor: &mut Participant) {
        refresh_trees(&mut self.table, &[&solution.running.tree, &interactor.running.tree]);
        let theirs = interactor.running.tree.members(&self.table);
        let excluded = Some(&interactor.running.tree);
        let ours = solution.running.tree.with_orphans(&self.table, excluded);
        let their_activity = self.table.activity(&interactor.running, &theirs);
        // The interactor is charged for sleeping only after the solution has exited.
        let is_alone = solution.running.has_ended();
        interactor.observe(&theirs, if is_alone { their_activity } else { Activity::Awake });
        // In a quick exchange, both programs may be asleep whenever they are sampled.
        let is_interactor_working =
            their_activity == Activity::Awake || interactor.running.has_worked_within(RECENT_WORK);
        let our_activity = self.table.activity(&solution.running, &ours);
        solution.observe(&ours, if is_interactor_working { Activity::Awake } else { our_activity });
    }
}

impl Channel {
    fn new(speaker: Speaker, task: &Task) -> Result<Self> {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        let (sender, hold) = mpsc::channel();
        let relay = Relay { speaker, from, to, copy: create(&task.stdout())?, hold };
        Ok(Self { stdout, stdin, relay, hold: sender })
    }
}

impl Participant<'_> {
    /// Tells the relay that this program has exited. After a crash, the relay keeps the other
    /// program's input open for longer. After a normal exit, it closes that input at once.
    fn report_end(&mut self) {
        match &self.hold {
            // The send fails if the relay has already stopped waiting.
            Some(hold) if !self.running.has_succeeded() => drop(hold.send(Crashed)),
            _ => self.hold = None,
        }
    }

    /// Checks the program against its limits or, if it has exited, kills the processes it left.
    fn observe(&mut self, tree: &[&sysinfo::Process], activity: Activity) {
        if self.running.has_ended() {
            // A surviving child process would keep the program's pipe open.
            self.running.tree.kill(tree);
        } else {
            self.running.observe(tree, activity);
        }
    }
}
