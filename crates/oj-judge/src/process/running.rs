//! One program, from its start to its outcome.

use super::clock::{Activity, Clock, Reading};
use super::family::Family;
use super::order::{Ending, Failure, Limit, Task, Usage, STDERR_LIMIT};
use super::platform;
use super::supervisor::Event;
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

/// How far past its memory limit a program may go before it is stopped. A stack as large as the
/// limit then always overflows first, and the program says so.
const MEMORY_GRACE: u64 = 16 << 20;

/// A disk with less room than this may have refused some of a program's output.
const SPARE_BYTES: usize = 32 << 10;

pub struct Running<'a> {
    pub pid: u32,
    pub family: Family,
    task: &'a Task,
    started: Instant,
    clock: Clock,
    is_starved: bool,
    /// When its CPU time was last seen to grow, and to what.
    last_work: Instant,
    last_cpu: Duration,
    /// The CPU time of each process that has been seen, since one may end between two looks.
    milliseconds: HashMap<Pid, u64>,
    peak_bytes: u64,
    /// What the system counted for the program, and for the children that it waited for.
    final_cpu: Duration,
    exceeded: Option<Limit>,
    status: Option<ExitStatus>,
}

impl<'a> Running<'a> {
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
        // A script in a download must not leave its cache there.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        command.envs(program.backtrace.iter().map(|value| ("RUST_BACKTRACE", value)));
        command.stdin(stdin).stdout(stdout).stderr(create(&task.stderr())?);
        platform::prepare(&mut command, task)?;
        oj_bundler::log::debug(format_args!("running {command:?}"));
        let started = Family::start(&mut command);
        let (mut child, family) =
            started.with_context(|| format!("cannot start {}", program.path.display()))?;
        let (pid, events) = (child.id(), events.clone());
        thread::spawn(move || {
            let _ = events.send(Event::Ended { pid, result: child.wait4() });
        });
        Ok(Self {
            pid,
            family,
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

    /// Whether it has used no CPU time of late. One that a busy machine slows down still uses some.
    pub fn is_idle(&self) -> bool {
        !self.has_worked_within(Duration::from_millis(500))
    }

    pub fn has_worked_within(&self, time: Duration) -> bool {
        self.last_work.elapsed() <= time
    }

    pub fn was_stopped(&self) -> bool {
        self.exceeded.is_some()
    }

    /// Takes note of what its processes use, and stops them if that is too much.
    pub fn observe(&mut self, family: &[&Process], activity: Activity) {
        self.milliseconds.extend(family.iter().map(|it| (it.pid(), it.accumulated_cpu_time())));
        if self.cpu() > self.last_cpu {
            (self.last_work, self.last_cpu) = (Instant::now(), self.cpu());
        }
        self.peak_bytes = self.peak_bytes.max(family.iter().map(|it| it.memory()).sum());
        self.clock.look(self.started.elapsed(), activity);
        let reading = self.clock.read(self.cpu(), self.task.limits.wall);
        let late = (reading == Reading::Late).then_some(Limit::Wall);
        self.exceeded = self.exceeded.or(self.passed_limit(MEMORY_GRACE)).or(late);
        self.is_starved |= reading == Reading::Starved && self.exceeded.is_none();
        if self.exceeded.is_some() || self.is_starved {
            self.family.kill(family);
        }
    }

    pub fn end(&mut self, ResUse { status, rusage }: ResUse) {
        self.status = Some(status);
        self.final_cpu = rusage.utime + rusage.stime;
        self.peak_bytes = self.peak_bytes.max(rusage.maxrss);
    }

    /// `orphans_cpu` is what the children used that the program did not wait for.
    ///
    /// It fails if the machine has spoilt the run, so that no verdict can come of it.
    pub fn outcome(mut self, orphans_cpu: Duration) -> Result<Ending> {
        ensure!(
            !self.is_starved,
            "there is no verdict: the machine is so busy that the program got {} ms of CPU time in {} s",
            self.cpu().as_millis(),
            self.started.elapsed().as_secs()
        );
        self.final_cpu += orphans_cpu;
        let failure = self.status.filter(|status| !status.success());
        // A program that held too much may have stayed within the grace until its time ran out.
        let exceeded = self.passed_limit(0).or(self.exceeded);
        if exceeded != Some(Limit::Output) {
            ensure_room(&self.task.dir)?;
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

    pub fn cpu(&self) -> Duration {
        let seen = Duration::from_millis(self.milliseconds.values().sum());
        self.family.cpu().unwrap_or(self.final_cpu.max(seen))
    }

    fn passed_limit(&self, memory_grace: u64) -> Option<Limit> {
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

/// A program need not notice a write that fails. But its files are still here, so the disk is
/// still full.
fn ensure_room(dir: &Path) -> Result<()> {
    let written = tempfile::tempfile_in(dir).and_then(|mut file| file.write_all(&[0; SPARE_BYTES]));
    written.with_context(|| format!("there is no verdict: cannot write in {}", dir.display()))
}

/// A new file. Some file systems flush one that was truncated, and charge the program for it.
pub fn create(path: &Path) -> io::Result<File> {
    let _ = fs::remove_file(path);
    File::create(path)
}
