//! Runs a program under time, memory and output limits, and measures what it used.
//!
//! A [`Job`] holds a [`Program`], its input and its [`Limits`]. Running it gives an [`Ending`]: the
//! limit that was exceeded, the exit status, the CPU time and the peak memory. The program's output
//! stays in temporary files until the job is dropped. `judge/` turns this into a verdict.
//!
//! # The supervisor
//!
//! The tool does not start programs itself. It starts a supervisor, which is a second copy of the
//! tool running the subcommand `supervise`, and sends it requests as lines of JSON:
//!
//! ```text
//! tool ── request ──▶ supervisor ── starts ──▶ program ──▶ its child processes
//!      ◀─ result ────            polls every 20 ms, and kills them all at a limit
//! ```
//!
//! There are two reasons. A child's peak memory starts from its parent's, so the parent has to be
//! small. And if the tool is killed, the supervisor sees its standard input close, and can still
//! kill the program and remove the temporary files. A supervisor handles one request at a time and
//! is then reused, so tests that run in parallel each have their own.
//!
//! A program may start child processes, which must count towards its limits and must not outlive
//! it. So each program gets its own process group on Unix, or Job Object on Windows, which can be
//! killed as a whole.
//!
//! # Files
//!
//! - In the tool: `client.rs` talks to supervisors, and `foreground.rs` runs a program without one.
//! - Shared: `protocol.rs` has the requests and results, and `program.rs` says what to start.
//! - In the supervisor: `supervisor.rs` is the main loop, and `running.rs` checks one program
//!   against its limits. `conversation.rs` and `relay.rs` connect a solution to an interactor.
//! - Wall time: `clock.rs` leaves out the time spent waiting for a processor. `threads.rs` and
//!   `load.rs` tell that waiting apart from sleeping.
//! - The operating system: `tree/` finds and kills a program's processes, `process_table.rs` lists
//!   processes, and `platform.rs` sets resource limits.

mod client;
mod clock;
mod conversation;
mod foreground;
mod load;
mod platform;
mod process_table;
mod program;
mod protocol;
mod relay;
mod running;
mod supervisor;
mod threads;
mod tree;

pub use platform::{detach, stack_limit, StackLimit};
pub use process_table::descendants;
pub use program::Program;
pub use protocol::{Conversation, Ending, Limit, Limits, Usage};
pub use supervisor::supervise;

use crate::project::Files;
use crate::session;
use anyhow::{Context, Result};
use protocol::{Request, Task};
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicBool, Ordering};
use tempfile::TempDir;

/// A program with its input and limits, ready to run. Its standard streams are files in a temporary
/// folder, which is removed when the job is dropped.
pub struct Job {
    task: Task,
    /// Whether a signal ended the last run.
    was_signalled: AtomicBool,
    _dir: TempDir,
}

impl Job {
    /// Creates the temporary folder, and writes `input` there to serve as standard input.
    pub fn new(program: impl Into<Program>, input: &[u8], limits: Limits) -> Result<Self> {
        let dir = session::temporary_folder()?;
        let task = Task {
            program: program.into(),
            dir: dir.path().into(),
            limits,
            files: Files::default(),
        };
        fs::write(task.stdin(), input).context("cannot write a temporary file")?;
        Ok(Self { task, was_signalled: AtomicBool::new(false), _dir: dir })
    }

    /// Prepares for a problem that uses named files instead of the standard streams. The program
    /// will run in a new folder, with `input` in the problem's input file. Does nothing for other
    /// problems.
    pub(crate) fn with_files(mut self, files: &Files, input: &[u8]) -> Result<Self> {
        if !files.are_used() {
            return Ok(self);
        }
        self.task.program = self.task.program.for_temporary_folder(files);
        self.task.files = files.clone();
        let dir = self.task.working_dir();
        fs::create_dir(&dir).context("cannot create a temporary folder")?;
        if let Some(name) = &files.input {
            fs::write(dir.join(name.as_str()), input).context("cannot write a temporary file")?;
        }
        Ok(self)
    }

    /// Runs the program. When this returns, every process that it started has ended.
    pub fn run(&self) -> Result<Ending> {
        let _guard = self.task.program.run_lock.as_deref().map(session::lock);
        let ending: Ending = client::send(&Request::Run(self.task.clone()))?;
        let was_signalled = ending.failure.as_ref().is_some_and(|it| it.code.is_none());
        self.was_signalled.store(was_signalled, Ordering::SeqCst);
        Ok(ending)
    }

    /// Returns whether the last run may have failed because the machine was short of memory or
    /// threads: it was ended by a signal, or it printed an operating system error.
    pub(crate) fn may_have_lacked_resources(&self) -> Result<bool> {
        let stderr = String::from_utf8_lossy(&self.stderr()?).into_owned();
        let has_system_error = ["(os error ", "Os { code: "].iter().any(|it| stderr.contains(it));
        Ok(self.was_signalled.load(Ordering::SeqCst) || has_system_error)
    }

    /// Runs the program with its standard input and output joined to the interactor's.
    pub(crate) fn converse(&self, interactor: &Job) -> Result<Conversation> {
        let (solution, interactor) = (self.task.clone(), interactor.task.clone().into());
        client::send(&Request::Converse { solution, interactor })
    }

    pub(crate) fn limits(&self) -> Limits {
        self.task.limits
    }

    /// Returns the transcript of both sides, if the program was run with an interactor.
    pub(crate) fn dialogue(&self) -> Option<Vec<u8>> {
        fs::read(self.task.dialogue()).ok()
    }

    pub(crate) fn stderr_bytes(&self) -> u64 {
        fs::metadata(self.task.stderr()).map_or(0, |file| file.len())
    }

    pub(crate) fn whole_stderr(&self) -> Result<Vec<u8>> {
        Ok(fs::read(self.task.stderr())?)
    }

    /// Returns whether the program ran with `RUST_BACKTRACE` set and began to print a backtrace.
    pub(crate) fn has_backtrace(&self) -> Result<bool> {
        Ok(self.task.program.backtrace.is_some()
            && String::from_utf8_lossy(&self.whole_stderr()?).contains("\nstack backtrace:\n"))
    }

    /// Returns whether the problem names an output file that the program did not create.
    pub(crate) fn lacks_output_file(&self) -> bool {
        self.task.output_file().is_some_and(|path| !path.is_file())
    }

    /// Returns the contents of the problem's output file if the program created it, and otherwise
    /// its standard output.
    pub(crate) fn output(&self) -> Result<Vec<u8>> {
        let file = self.task.output_file().filter(|path| path.is_file());
        Ok(fs::read(file.unwrap_or(self.task.stdout()))?)
    }

    pub fn stdout(&self) -> Result<Vec<u8>> {
        Ok(fs::read(self.task.stdout())?)
    }

    /// Returns the end of standard error, where a panic's message is: at most 20 lines and 4 KiB.
    pub fn stderr(&self) -> Result<Vec<u8>> {
        let mut file = File::open(self.task.stderr())?;
        let start = file.metadata()?.len().saturating_sub(4096);
        file.seek(SeekFrom::Start(start))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
        let last = lines[lines.len().saturating_sub(20)..].concat();
        Ok(last.trim_ascii_start().into())
    }
}
