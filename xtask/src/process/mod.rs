//! Runs a program under limits, and measures it.
//!
//! The program is started by a supervisor, which is a fresh copy of xtask. A child's peak memory
//! starts from its parent's, so the parent has to be small; and the supervisor outlives a Ctrl-C
//! for long enough to stop the program.

mod family;
mod platform;
mod supervisor;

pub use supervisor::supervise;

use anyhow::{ensure, Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// The most that a program may write to standard error.
pub const STDERR_LIMIT: u64 = 64 << 20;

/// A program and its input, with a folder of its own for the streams.
pub struct Job {
    order: Order,
    _dir: TempDir,
}

/// What the supervisor is told.
#[derive(Serialize, Deserialize)]
struct Order {
    program: PathBuf,
    dir: PathBuf,
    limits: Limits,
    parent: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub exceeded: Option<Limit>,
    /// The exit status in words, unless it is 0.
    pub failure: Option<String>,
    pub usage: Usage,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    /// User and system time.
    pub cpu: Duration,
    /// Resident memory, where the platform tells it.
    pub peak_bytes: Option<u64>,
}

impl Job {
    pub fn new(program: &Path, input: &[u8], limits: Limits) -> Result<Self> {
        let dir = tempfile::tempdir().context("cannot create a temporary folder")?;
        let order = Order {
            program: program.into(),
            dir: dir.path().into(),
            limits,
            parent: std::process::id(),
        };
        fs::write(order.stdin(), input).context("cannot write a temporary file")?;
        Ok(Self { order, _dir: dir })
    }

    /// Runs the program. When this returns, every process that it started has ended.
    pub fn run(&self) -> Result<Outcome> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["supervise", &serde_json::to_string(&self.order)?]);
        platform::detach(&mut command);
        let reply = command.stdin(Stdio::null()).output()?;
        let complaint = String::from_utf8_lossy(&reply.stderr);
        ensure!(
            reply.status.success(),
            "cannot run the program ({}): {}",
            reply.status,
            complaint.trim()
        );
        Ok(serde_json::from_slice(&reply.stdout)?)
    }

    pub fn stdout(&self) -> Result<Vec<u8>> {
        Ok(fs::read(self.order.stdout())?)
    }

    /// The last lines of standard error, where the message of a panic is.
    pub fn stderr(&self) -> Result<Vec<u8>> {
        let mut file = File::open(self.order.stderr())?;
        let start = file.metadata()?.len().saturating_sub(4096);
        file.seek(SeekFrom::Start(start))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
        let last = lines[lines.len().saturating_sub(20)..].concat();
        Ok(last.trim_ascii_start().into())
    }
}

impl Order {
    /// Removes what a run has printed, if anything.
    fn remove_output(&self) {
        let _ = [self.stdout(), self.stderr()].map(fs::remove_file);
    }

    fn stdin(&self) -> PathBuf {
        self.dir.join("stdin")
    }

    fn stdout(&self) -> PathBuf {
        self.dir.join("stdout")
    }

    fn stderr(&self) -> PathBuf {
        self.dir.join("stderr")
    }
}
