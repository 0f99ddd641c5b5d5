//! Runs a program under limits, and measures it.
//!
//! The program is started by a supervisor, which is a second copy of this tool. A child's peak
//! memory starts from its parent's, so the parent has to be small; and the supervisor stops the
//! program even if this tool is killed. One supervisor carries out many orders, one at a time.

mod census;
mod client;
mod clock;
mod conversation;
mod family;
mod foreground;
mod load;
mod order;
mod platform;
mod program;
mod relay;
mod running;
mod supervisor;
mod threads;

pub use census::descendants;
pub use order::{Conversation, Ending, Limit, Limits, Usage};
pub use platform::{detach, stack_ceiling, Ceiling};
pub use program::Program;
pub use supervisor::supervise;

use crate::project::Files;
use crate::session;
use anyhow::{Context, Result};
use order::{Order, Task};
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicBool, Ordering};
use tempfile::TempDir;

/// A program and its input, with a folder of its own for the streams.
pub struct Job {
    task: Task,
    was_signalled: AtomicBool,
    _dir: TempDir,
}

impl Job {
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

    /// Has the program run in a new folder, with `input` in the problem's input file.
    pub(crate) fn with_files(mut self, files: &Files, input: &[u8]) -> Result<Self> {
        if !files.are_used() {
            return Ok(self);
        }
        self.task.program = self.task.program.moved_out(files);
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
        let _turn = self.task.program.turn.as_deref().map(session::lock);
        let ending: Ending = client::send(&Order::Run(self.task.clone()))?;
        let was_signalled = ending.failure.as_ref().is_some_and(|it| it.code.is_none());
        self.was_signalled.store(was_signalled, Ordering::SeqCst);
        Ok(ending)
    }

    /// Whether its last run ended as one does when the machine is short of memory or of threads:
    /// by a signal, or with an error of the system's.
    pub(crate) fn may_have_met_a_shortage(&self) -> Result<bool> {
        let stderr = String::from_utf8_lossy(&self.stderr()?).into_owned();
        let has_system_error = ["(os error ", "Os { code: "].iter().any(|it| stderr.contains(it));
        Ok(self.was_signalled.load(Ordering::SeqCst) || has_system_error)
    }

    /// Runs the program with its standard input and output joined to the interactor's.
    pub(crate) fn converse(&self, interactor: &Job) -> Result<Conversation> {
        let (solution, interactor) = (self.task.clone(), interactor.task.clone().into());
        client::send(&Order::Converse { solution, interactor })
    }

    pub(crate) fn limits(&self) -> Limits {
        self.task.limits
    }

    /// What both sides said, if the program has talked with an interactor.
    pub(crate) fn dialogue(&self) -> Option<Vec<u8>> {
        fs::read(self.task.dialogue()).ok()
    }

    pub(crate) fn stderr_bytes(&self) -> u64 {
        fs::metadata(self.task.stderr()).map_or(0, |file| file.len())
    }

    pub(crate) fn whole_stderr(&self) -> Result<Vec<u8>> {
        Ok(fs::read(self.task.stderr())?)
    }

    /// Whether the program was asked for a backtrace, and has begun one.
    pub(crate) fn has_backtrace(&self) -> Result<bool> {
        Ok(self.task.program.backtrace.is_some()
            && String::from_utf8_lossy(&self.whole_stderr()?).contains("\nstack backtrace:\n"))
    }

    /// Whether the problem has an output file, and the program has not made it.
    pub(crate) fn lacks_output_file(&self) -> bool {
        self.task.output_file().is_some_and(|path| !path.is_file())
    }

    /// The output file if the program has made one, and else its standard output.
    pub(crate) fn output(&self) -> Result<Vec<u8>> {
        let file = self.task.output_file().filter(|path| path.is_file());
        Ok(fs::read(file.unwrap_or(self.task.stdout()))?)
    }

    pub fn stdout(&self) -> Result<Vec<u8>> {
        Ok(fs::read(self.task.stdout())?)
    }

    /// The last lines of standard error, where the message of a panic is.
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
