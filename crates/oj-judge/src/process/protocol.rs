//! The requests that the tool sends to a supervisor, and the results that come back. Each is sent
//! as one line of JSON.

use super::Program;
use crate::project::Files;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

/// The most bytes that a program may write to standard error.
pub const STDERR_LIMIT: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Run one program. The result is an [`Ending`].
    Run(Task),
    /// Run a solution with an interactor. The result is a [`Conversation`].
    Converse { solution: Task, interactor: Box<Task> },
}

/// Everything that a supervisor needs to run one program.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub program: Program,
    /// The temporary folder that holds the files for the program's standard streams.
    pub dir: PathBuf,
    pub limits: Limits,
    /// The named input and output files, for a problem that uses them.
    pub files: Files,
}

/// The resources that a program may use before it is killed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// The limit on CPU time plus time spent asleep. Waiting for a processor does not count.
    pub wall: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

/// Identifies one of the [`Limits`].
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
}

/// How a program ended, and what it used. It succeeded if `exceeded` and `failure` are both `None`.
#[derive(Serialize, Deserialize)]
pub struct Ending {
    pub exceeded: Option<Limit>,
    pub failure: Option<Failure>,
    pub usage: Usage,
}

/// How a solution and its interactor ended.
#[derive(Serialize, Deserialize)]
pub struct Conversation {
    pub solution: Ending,
    pub interactor: Ending,
    /// Whether the interactor ended, or closed its output, before it could know that the solution
    /// had ended.
    pub interactor_was_first: bool,
    /// Whether the solution had used no CPU time for a while when it ended.
    pub solution_was_idle: bool,
}

/// An exit status other than 0.
#[derive(Serialize, Deserialize)]
pub struct Failure {
    /// The exit code, or `None` if a signal ended the program.
    pub code: Option<i32>,
    /// The status as messages show it, such as "exit status: 101".
    pub description: String,
}

/// What a program used, together with the processes that it started.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    /// User time plus system time.
    pub cpu: Duration,
    /// The peak resident memory, if the platform reports it.
    pub peak_bytes: Option<u64>,
}

impl Task {
    /// Returns the folder in which the program runs. A problem's named files get a subfolder, so
    /// that they cannot clash with the files of the standard streams.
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
    /// The output limit for when the size of the right output is not known.
    pub(crate) const ANY_OUTPUT: u64 = 256 << 20;

    pub(crate) fn new(cpu: Duration, memory_bytes: u64, output_bytes: u64) -> Self {
        // Sleep is measured by sampling, which is imprecise, so the wall limit is a second longer.
        Self { cpu, wall: cpu + Duration::from_secs(1), memory_bytes, output_bytes }
    }

    /// Describes how a program exceeded `limit`, as in "used more than 256 MB".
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
        let description = match code.and_then(windows_crash) {
            Some(crash) => format!("{crash} ({status})"),
            None => status.to_string(),
        };
        Self { code, description }
    }
}

/// Names the crash that an exit code stands for on Windows, which has no signals.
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
        f.write_str(&self.description)
    }
}
