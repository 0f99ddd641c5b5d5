//! Starts one program in the supervisor, tracks what it uses, and kills it at a limit.

use super::clock::{Activity, Clock, ClockStatus};
use super::platform;
use super::protocol::{Ending, Failure, Limit, Task, Usage, STDERR_LIMIT};
use super::supervisor::Event;
use super::tree::ProcessTree;
use anyhow::{ensure, Context, Result};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};
use sysinfo::{Pid, Process};
use wait4::{ResUse, Wait4};

/// How far past its memory limit a program may go before it is killed. With this margin, a stack as
/// large as the limit overflows first, so the program reports the overflow itself.
const MEMORY_GRACE: u64 = 16 << 20;

/// If this many bytes cannot be written after a run, the disk may have lost some of the output.
const SPARE_BYTES: usize = 32 << 10;

/// A program that has been started, with the measurements taken so far.
pub struct RunningProgram<'a> {
    pub pid: u32,
    pub tree: ProcessTree,
    task: &'a Task,
    started: Instant,
    clock: Clock,
    /// Whether the program was killed because the machine gave it too little CPU time to finish.
    is_starved: bool,
    /// When the program's CPU time was last seen to grow. `last_cpu` is the value that it reached.
    last_work: Instant,
    last_cpu: Duration,
    /// The latest CPU time of each process seen so far, so that it still counts after an exit.
    milliseconds: HashMap<Pid, u64>,
    peak_bytes: u64,
    /// The CPU time that the system reported at exit, including the children that were waited for.
    final_cpu: Duration,
    exceeded: Option<Limit>,
    status: Option<ExitStatus>,
}

impl<'a> RunningProgram<'a> {
    /// Starts the program, and a thread that sends [`Event::Ended`] to `events` when it exits.
    pub fn start(
        task: &'a Task,
        stdin: Stdio,
        stdout: Stdio,
        events: &Sender<Event>,
    ) -> Result<Self> {
        let program = &task.program;
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).current_dir(task.working_dir());
        command.env_remove("RUST_BACKTRACE").env_remove("RUST_MIN_STACK");
        // Python must not write `__pycache__` into a downloaded problem's folder.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        command.envs(program.backtrace.iter().map(|value| ("RUST_BACKTRACE", value)));
        command.stdin(stdin).stdout(stdout).stderr(create(&task.stderr())?);
        platform::prepare(&mut command, task)?;
        oj_bundler::log::debug(format_args!("running {command:?}"));
        let started = ProcessTree::start(&mut command);
        let (mut child, tree) =
            started.with_context(|| format!("cannot start {}", program.path.display()))?;
        let (pid, events) = (child.id(), events.clone());
        thread::spawn(move || {
            let _ = events.send(Event::Ended { pid, result: child.wait4() });
        });
        Ok(Self {
            pid,
            tree,
            task,
            started: Instant::now(),
            clock: Clock::default(),
            is_starved: false,
            last_work: Instant::now(),
            last_cpu: Duration::ZERO,
            milliseconds: HashMap::new(),
            peak_bytes: 0,
            final_cpu: Duration::ZERO,
            exceeded: None,
            status: None,
        })
    }

    pub fn has_ended(&self) -> bool {
        self.status.is_some()
    }

    pub fn has_succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// Returns whether the program has used no CPU time recently. A program that is only slowed
    /// down by a busy machine still uses some.
    pub fn is_idle(&self) -> bool {
        !self.has_worked_within(Duration::from_millis(500))
    }

    pub fn has_worked_within(&self, time: Duration) -> bool {
        self.last_work.elapsed() <= time
    }

    /// Returns whether the supervisor killed the program for exceeding a limit.
    pub fn was_stopped(&self) -> bool {
        self.exceeded.is_some()
    }

    /// Records a sample of the program's processes. Kills them if a limit is exceeded, or if the
    /// machine is too busy for the run to finish.
    pub fn observe(&mut self, tree: &[&Process], activity: Activity) {
        self.milliseconds.extend(tree.iter().map(|it| (it.pid(), it.accumulated_cpu_time())));
        if self.cpu() > self.last_cpu {
            (self.last_work, self.last_cpu) = (Instant::now(), self.cpu());
        }
        self.peak_bytes = self.peak_bytes.max(tree.iter().map(|it| it.memory()).sum());
        self.clock.sample(self.started.elapsed(), activity);
        let reading = self.clock.read(self.cpu(), self.task.limits.wall);
        let late = (reading == ClockStatus::Late).then_some(Limit::Wall);
        self.exceeded = self.exceeded.or(self.exceeded_limit(MEMORY_GRACE)).or(late);
        self.is_starved |= reading == ClockStatus::Starved && self.exceeded.is_none();
        if self.exceeded.is_some() || self.is_starved {
            self.tree.kill(tree);
        }
    }

    /// Records the exit status and the resource usage that the system reported.
    pub fn end(&mut self, ResUse { status, rusage }: ResUse) {
        self.status = Some(status);
        self.final_cpu = rusage.utime + rusage.stime;
        self.peak_bytes = self.peak_bytes.max(rusage.maxrss);
    }

    /// Returns the result of the finished run. `orphans_cpu` is the CPU time of the children that
    /// the program did not wait for.
    ///
    /// Fails if the machine was too busy or the disk is full, since no verdict would be fair then.
    pub fn outcome(mut self, orphans_cpu: Duration) -> Result<Ending> {
        ensure!(
            !self.is_starved,
            "there is no verdict: the machine is so busy that the program got {} ms of CPU time in {} s",
            self.cpu().as_millis(),
            self.started.elapsed().as_secs()
        );
        self.final_cpu += orphans_cpu;
        let failure = self.status.filter(|status| !status.success());
        // Check again with no margin: a program may have been just over the memory limit until it
        // was killed for time.
        let exceeded = self.exceeded_limit(0).or(self.exceeded);
        if exceeded != Some(Limit::Output) {
            ensure_disk_space(&self.task.dir)?;
        }
        Ok(Ending {
            exceeded,
            failure: failure.map(Failure::from),
            usage: Usage {
                cpu: self.cpu(),
                peak_bytes: Some(self.peak_bytes).filter(|&it| it > 0),
            },
        })
    }

    /// Returns the CPU time that the program and its descendants have used so far.
    pub fn cpu(&self) -> Duration {
        let seen = Duration::from_millis(self.milliseconds.values().sum());
        self.tree.cpu().unwrap_or(self.final_cpu.max(seen))
    }

    /// Returns the output, memory or CPU limit that the program has exceeded, checked in that
    /// order.
    fn exceeded_limit(&self, memory_grace: u64) -> Option<Limit> {
        let (task, limits) = (self.task, self.task.limits);
        let size = |path| fs::metadata(path).map_or(0, |file| file.len());
        let is_flood = match task.output_file() {
            Some(file) => {
                size(file) > limits.output_bytes
                    || size(task.stdout()) > limits.output_bytes.max(STDERR_LIMIT)
            }
            None => size(task.stdout()) > limits.output_bytes,
        };
        if is_flood || size(task.stderr()) > STDERR_LIMIT {
            Some(Limit::Output)
        } else if self.peak_bytes > limits.memory_bytes + memory_grace {
            Some(Limit::Memory)
        } else if self.cpu() > limits.cpu {
            Some(Limit::Cpu)
        } else {
            None
        }
    }
}

/// Fails if the disk is full. A program may ignore a failed write, but its files still exist at
/// this point, so a disk that was full during the run is still full.
fn ensure_disk_space(dir: &Path) -> Result<()> {
    let written = tempfile::tempfile_in(dir).and_then(|mut file| file.write_all(&[0; SPARE_BYTES]));
    written.with_context(|| format!("there is no verdict: cannot write in {}", dir.display()))
}

/// Creates a file, removing any old one first. Some file systems flush a file that was truncated,
/// and charge the program for the time.
pub fn create(path: &Path) -> io::Result<File> {
    let _ = fs::remove_file(path);
    File::create(path)
}
