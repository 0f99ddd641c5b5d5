//! Runs a program, and checks what it said.

use std::io::Write;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(120);

/// The exit code and the output of a program that has ended.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts exit code 1, which is an ordinary error. A panic gives 101, and a usage error 2.
    #[track_caller]
    pub fn fails(self) -> Self {
        assert_eq!(self.code, Some(1), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(has(&all, words), "{words:?} is not in:\n{all}");
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(!has(&all, words), "{words:?} is in:\n{all}");
        self
    }

    /// Returns the words of a sample's line: its name, time, `ms`, memory, `KB` and verdict.
    #[track_caller]
    pub fn row(&self, sample: &str) -> Vec<&str> {
        let start = format!("  {sample} ");
        match self.stdout.lines().find(|line| line.starts_with(&start)) {
            Some(line) => line.split_whitespace().collect(),
            None => panic!("{sample} is not in:\n{}{}", self.stdout, self.stderr),
        }
    }

    #[track_caller]
    pub fn gives(self, sample: &str, verdict: &str) -> Self {
        assert_eq!(self.row(sample)[5], verdict, "{sample} in:\n{}{}", self.stdout, self.stderr);
        self
    }
}

/// Returns whether `text` contains `words`, either as written or with every `/` replaced by the
/// platform's separator.
fn has(text: &str, words: &str) -> bool {
    text.contains(words) || text.contains(&words.replace('/', std::path::MAIN_SEPARATOR_STR))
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

/// A program that is stopped when this is dropped, even if the test fails.
pub struct Killed(pub Child);

impl Drop for Killed {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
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

/// Runs `work` on another thread, and panics if it takes too long.
#[track_caller]
pub fn without_hanging<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()));
    receiver.recv_timeout(PATIENCE).unwrap()
}

/// Waits until `holds` returns true, and panics if that takes too long.
#[track_caller]
pub fn until(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}
