//! Runs a program, and makes assertions about its output.

use std::io::Write;
use std::process::{Command, Stdio};

/// The result of a finished process.
pub struct Ran {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Returns stdout. Asserts that the run succeeded, and that the bundler reported no fallback.
    #[track_caller]
    pub fn output(self) -> String {
        assert!(self.success, "it failed:\n{}", self.stderr);
        for fallback in ["unshaken", "could not be compared", "by names alone"] {
            assert!(!self.stderr.contains(fallback), "{}", self.stderr);
        }
        self.stdout
    }

    /// Asserts that the run failed with an error and no panic, and that stderr has all of `words`.
    #[track_caller]
    pub fn assert_refused(&self, words: &[&str]) {
        assert!(!self.success && self.stdout.is_empty(), "it was not refused:\n{}", self.stdout);
        assert!(
            self.stderr.contains("error") && !self.stderr.contains("thread '"),
            "{}",
            self.stderr
        );
        self.assert_says(words);
    }

    /// Asserts that stderr has all of `words`.
    #[track_caller]
    pub fn assert_says(&self, words: &[&str]) {
        for word in words {
            assert!(self.stderr.contains(word), "no `{word}` in:\n{}", self.stderr);
        }
    }
}

pub fn run(command: &mut Command, stdin: &str) -> Ran {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // A program need not read its input.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        success: output.status.success(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}
