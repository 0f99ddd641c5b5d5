//! What a supervisor is told, and what it answers. Each travels as one line of JSON.

use super::Program;
use crate::project::Files;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

/// The most that a program may write to standard error.
pub const STDERR_LIMIT: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub enum Order {
    Run(Task),
    Converse { solution: Task, interactor: Box<Task> },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub program: Program,
    /// Where its streams are.
    pub dir: PathBuf,
    pub limits: Limits,
    pub files: Files,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// For its sleep and its work together.
    pub wall: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
}

/// How a program ended, and what it had used.
#[derive(Serialize, Deserialize)]
pub struct Ending {
    pub exceeded: Option<Limit>,
    pub failure: Option<Failure>,
    pub usage: Usage,
}

#[derive(Serialize, Deserialize)]
pub struct Conversation {
    pub solution: Ending,
    pub interactor: Ending,
    /// Whether the interactor ended, or closed its output, before it could know that the solution
    /// had ended.
    pub interactor_was_first: bool,
    /// Whether the solution was only waiting when it ended.
    pub solution_was_idle: bool,
}

/// An exit status other than 0.
#[derive(Serialize, Deserialize)]
pub struct Failure {
    /// `None` if a signal ended the program.
    pub code: Option<i32>,
    pub words: String,
}

/// What a program used, together with the processes that it started.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    /// User and system time.
    pub cpu: Duration,
    /// Resident memory, where the platform tells it.
    pub peak_bytes: Option<u64>,
}

impl Task {
    /// A problem's files have a folder of their own, where no name is taken.
    pub fn working_dir(&self) -> PathBuf {
        match &self.program.dir {
            Some(dir) => dir.clone(),
            None if self.files.are_used() => self.dir.join("files"),
            None => self.dir.clone(),
        }
    }

    pub fn output_file(&self) -> Option<PathBuf> {
        self.files.output.as_ref().map(|name| self.working_dir().join(name.as_str()))
    }

    pub fn stdin(&self) -> PathBuf {
        self.dir.join("stdin")
    }

    pub fn stdout(&self) -> PathBuf {
        self.dir.join("stdout")
    }

    pub fn stderr(&self) -> PathBuf {
        self.dir.join("stderr")
    }

    pub fn dialogue(&self) -> PathBuf {
        self.dir.join("dialogue")
    }
}

impl Limits {
    /// For an output whose right size is not known.
    pub(crate) const ANY_OUTPUT: u64 = 256 << 20;

    pub(crate) fn new(cpu: Duration, memory_bytes: u64, output_bytes: u64) -> Self {
        // Sleep is measured by looking now and then, so it gets a second to spare.
        Self { cpu, wall: cpu + Duration::from_secs(1), memory_bytes, output_bytes }
    }

    /// What a program did to pass one of these limits.
    pub(crate) fn describe(&self, limit: Limit) -> String {
        match limit {
            Limit::Cpu => format!("used more than {:?} of CPU time", self.cpu),
            Limit::Wall => format!("was still running after {:?}", self.wall),
            Limit::Memory => format!("used more than {} MB", self.memory_bytes >> 20),
            Limit::Output => format!(
                "printed more than {} bytes, or more than {} MiB on stderr",
                self.output_bytes,
                STDERR_LIMIT >> 20
            ),
        }
    }
}

impl From<ExitStatus> for Failure {
    fn from(status: ExitStatus) -> Self {
        let code = status.code();
        let words = match code.and_then(windows_crash) {
            Some(crash) => format!("{crash} ({status})"),
            None => status.to_string(),
        };
        Self { code, words }
    }
}

/// Windows has no signals, and tells of a crash by the exit code.
fn windows_crash(code: i32) -> Option<&'static str> {
    Some(match code as u32 {
        0x8000_0003 => "a breakpoint",
        0xc000_0005 => "an access violation",
        0xc000_0017 => "a lack of memory",
        0xc000_001d => "an illegal instruction",
        0xc000_0094 => "a division by zero",
        0xc000_0095 => "an integer overflow",
        0xc000_00fd => "a stack overflow",
        0xc000_0135 => "a missing DLL",
        0xc000_013a => "Ctrl-C",
        0xc000_0374 => "a damaged heap",
        0xc000_0409 | 0x4000_0015 => "an abort",
        _ => return None,
    })
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.words)
    }
}
