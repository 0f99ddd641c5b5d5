//! A workspace that a test may change, and helpers for running programs.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;
use tempfile::TempDir;
use walkdir::WalkDir;

pub struct Scratch(TempDir);

impl Scratch {
    /// The real manifest and core, and the real solutions to `problems`.
    pub fn with(problems: &[&str]) -> Self {
        let scratch = Self(TempDir::with_prefix("scratch 별 ").unwrap());
        let manifest = fs::read_to_string(real_root().join("Cargo.toml")).unwrap();
        let mut manifest: toml_edit::DocumentMut = manifest.parse().unwrap();
        let members = manifest["workspace"]["members"].as_array_mut().unwrap();
        members.retain(|member| member.as_str().unwrap().contains('*'));
        manifest.remove("profile");
        scratch.write("Cargo.toml", manifest.to_string());
        scratch.copy("crates");
        scratch.copy("Cargo.lock");
        fs::create_dir(scratch.path("solutions")).unwrap();
        for problem in problems {
            scratch.copy(&format!("solutions/boj{problem}"));
        }
        scratch
    }

    /// A workspace whose one solution, to problem 1, is `main`.
    pub fn solving(main: &str) -> Self {
        let scratch = Self::with(&[]);
        scratch.xtask("new 1").succeeds();
        scratch.write("solutions/boj1/src/main.rs", main);
        scratch
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{text}");
        self.write(path, text.replace(old, new));
    }

    /// The names in a folder, sorted.
    pub fn list(&self, dir: &str) -> Vec<String> {
        names(&self.path(dir))
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.env("NO_COLOR", "1");
        command
    }

    pub fn xtask(&self, arguments: &str) -> Run {
        run(&mut self.command(arguments), "")
    }

    /// Bundles a solution, and compiles the file as BOJ does. A warning is an error.
    pub fn build(&self, problem: &str) -> PathBuf {
        let bundled = self.xtask(&format!("bundle {problem}")).succeeds();
        assert!(!bundled.stderr.contains("unshaken"), "{}", bundled.stderr);
        let program = self.path(&format!("Main{problem}{EXE_SUFFIX}"));
        let mut command = self.rustc(problem);
        run(command.args(["-D", "warnings", "-O", "-o"]).arg(&program), "").succeeds();
        program
    }

    /// Bare rustc on a saved bundle: BOJ's version if `BOJ_RUSTC` names it.
    pub fn rustc(&self, problem: &str) -> Command {
        let mut command = Command::new(env::var_os("BOJ_RUSTC").unwrap_or("rustc".into()));
        command.current_dir(self.path(&format!("target/bundle/boj{problem}")));
        command.args(["--edition", "2021", "main.rs"]);
        command
    }

    fn copy(&self, source: &str) {
        for entry in WalkDir::new(real_root().join(source)) {
            let entry = entry.unwrap();
            let path = entry.path().strip_prefix(real_root()).unwrap();
            if entry.file_type().is_file() {
                self.write(path.to_str().unwrap(), fs::read(entry.path()).unwrap());
            }
        }
    }
}

pub fn real_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn names(dir: &Path) -> Vec<String> {
    let entries = fs::read_dir(dir).unwrap().map(Result::unwrap);
    let names = entries.map(|entry| entry.file_name().into_string().unwrap());
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

/// A program that has ended.
#[derive(Debug)]
pub struct Run {
    code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Ended with an error of its own, where a panic gives 101 and a usage error 2.
    #[track_caller]
    pub fn fails(self) -> Self {
        assert_eq!(self.code, Some(1), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(words), "{words:?} is not in:\n{all}");
        self
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

pub fn spawn(command: &mut Command) -> Child {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(Stdio::piped()).spawn().unwrap()
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = spawn(command);
    // A program may refuse its input before it has read all of it.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child.wait_with_output().unwrap().into()
}

/// Turns a hang into a failure.
#[track_caller]
pub fn without_hanging<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()));
    receiver.recv_timeout(Duration::from_secs(120)).unwrap()
}
