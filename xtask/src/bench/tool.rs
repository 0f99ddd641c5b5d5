//! Support for measuring the tools: release builds, scratch packages, timing, and the results
//! table.

use super::{median, output, Pair};
use anyhow::{ensure, Context, Result};
use oj_judge::internal::{say, Repository};
use std::fs::{self, File};
use std::io::{read_to_string, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;
use wait4::Wait4;

/// The time and memory that one command used.
pub struct Cost {
    pub wall: Duration,
    /// The CPU time of the command, and of every process that it waited for.
    pub cpu: Duration,
    /// The peak memory of the largest of those processes.
    pub peak_bytes: u64,
}

/// A Cargo package in a temporary folder.
pub struct Package(TempDir);

/// Prints ratios, and remembers those that are over their target.
pub struct Table {
    pub misses: Vec<String>,
}

/// Builds one of the workspace's binaries for release, and returns its path.
pub fn build(workspace: &Repository, package: &str, binary: &str) -> Result<PathBuf> {
    let mut command = Command::new("cargo");
    command.args(["build", "--release", "--package", package, "--bin", binary]);
    command.arg("--message-format=json-render-diagnostics");
    let messages = output(command.current_dir(&workspace.root))?;
    let messages = serde_json::Deserializer::from_slice(&messages).into_iter();
    let executable = |message: serde_json::Value| message["executable"].as_str().map(PathBuf::from);
    let built = messages.map_while(Result::ok).find_map(executable);
    built.with_context(|| format!("Cargo built no {binary}"))
}

/// Runs a command that must succeed, and returns what it cost.
pub fn cost(mut command: Command) -> Result<Cost> {
    let mut stderr = tempfile::tempfile()?;
    command.stdout(Stdio::null()).stderr(stderr.try_clone()?);
    let started = Instant::now();
    let ending = command.spawn().with_context(|| format!("cannot run {command:?}"))?.wait4()?;
    let wall = started.elapsed();
    stderr.rewind()?;
    ensure!(ending.status.success(), "{command:?} failed\n{}", read_to_string(stderr)?);
    Ok(Cost {
        wall,
        cpu: ending.rusage.utime + ending.rusage.stime,
        peak_bytes: ending.rusage.maxrss,
    })
}

impl Package {
    pub fn new(dependencies: &str) -> Result<Self> {
        let package = Self(tempfile::tempdir()?);
        let head = "[workspace]\n[package]\nname = \"app\"\nedition = \"2021\"\n[dependencies]";
        package.write("Cargo.toml", &format!("{head}\n{dependencies}\n"))?;
        Ok(package)
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        Ok(fs::write(path, text)?)
    }

    /// Deletes a folder, if it is there.
    pub fn remove(&self, path: &str) {
        let _ = fs::remove_dir_all(self.0.path().join(path));
    }

    pub fn open(&self, path: &str) -> Result<File> {
        Ok(File::open(self.0.path().join(path))?)
    }

    /// Appends a new constant to a source file, so that no cached build or check of it can be
    /// reused.
    pub fn edit(&self, path: &str) -> Result<()> {
        let mut file = File::options().append(true).open(self.0.path().join(path))?;
        let length = file.metadata()?.len();
        Ok(writeln!(file, "const _EDIT_{length}: usize = {length};")?)
    }

    /// Returns a command that runs in the package's folder. `arguments` is split at spaces.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env("RUSTUP_AUTO_INSTALL", "0");
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }
}

impl Table {
    pub fn start(title: &str) -> Self {
        say(format_args!("{title:34}       ms  baseline ms  ratio  target"));
        Self { misses: Vec::new() }
    }

    /// Prints the median times in milliseconds and their ratio, and records a miss of `target`.
    pub fn row<T>(&mut self, name: &str, target: f64, pairs: &[Pair<T>], of: fn(&T) -> Duration) {
        self.figures(name, target, pairs, |cost| of(cost).as_secs_f64() * 1e3);
    }

    /// Like `row`, but for peak memory in MiB.
    pub fn memory_row(&mut self, name: &str, target: f64, pairs: &[Pair<Cost>]) {
        self.figures(name, target, pairs, |cost| cost.peak_bytes as f64 / f64::from(1 << 20));
    }

    fn figures<T>(&mut self, name: &str, target: f64, pairs: &[Pair<T>], of: impl Fn(&T) -> f64) {
        let subject = median(pairs, |pair| of(&pair.subject));
        let baseline = median(pairs, |pair| of(&pair.baseline));
        let ratio = median(pairs, |pair| of(&pair.subject) / of(&pair.baseline));
        say(format_args!("{name:34} {subject:8.0} {baseline:12.0} {ratio:6.2} {target:7.2}"));
        if ratio > target {
            self.misses.push(name.into());
        }
    }
}
