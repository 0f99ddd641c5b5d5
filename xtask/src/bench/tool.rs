//! What it takes to measure one of the tools: its release build, a package to run it on, a clock.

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

pub struct Cost {
    pub wall: Duration,
    /// Of the command, and of every process that it waited for.
    pub cpu: Duration,
    /// Of the largest of those processes.
    pub peak_bytes: u64,
}

/// A package in a temporary folder.
pub struct Package(TempDir);

/// Prints ratios, and remembers those that are over their target.
pub struct Table {
    pub misses: Vec<String>,
}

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

/// Runs a command that must succeed.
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

    /// Adds an item to a source file, so that no earlier build or check of it holds.
    pub fn edit(&self, path: &str) -> Result<()> {
        let mut file = File::options().append(true).open(self.0.path().join(path))?;
        let length = file.metadata()?.len();
        Ok(writeln!(file, "const _EDIT_{length}: usize = {length};")?)
    }

    /// A command that runs here. `arguments` are split at spaces.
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

    pub fn row<T>(&mut self, name: &str, target: f64, pairs: &[Pair<T>], of: fn(&T) -> Duration) {
        self.figures(name, target, pairs, |cost| of(cost).as_secs_f64() * 1e3);
    }

    /// A row in MiB, where the others are in milliseconds.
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
