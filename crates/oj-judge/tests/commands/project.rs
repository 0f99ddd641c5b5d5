//! A temporary project like a solver's own: one package, with a binary for each problem.

use crate::support::{run, Folder, Listener, Run};
use std::env::consts::EXE_SUFFIX;
use std::ops::Deref;
use std::process::Command;

pub const MANIFEST: &str = "[package]\nname = \"mine\"\nedition = \"2021\"\n";

pub struct Project(Folder);

impl Deref for Project {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Project {
    pub fn new() -> Self {
        let project = Self(Folder::new());
        project.write("Cargo.toml", MANIFEST);
        project.write("src/lib.rs", "");
        project
    }

    /// Creates a project whose problem `a` has this source.
    pub fn solving(source: &str) -> Self {
        let project = Self::new();
        project.write("src/bin/a.rs", source);
        project
    }

    /// Creates a project whose problem `a` is for BOJ, and whose solution does what its input says.
    pub fn moody() -> Self {
        let project = Self::solving(include_str!("../fixtures/moody.rs"));
        project.set("judge = 'boj'");
        project
    }

    /// Replaces the settings of problem `a`.
    pub fn set(&self, settings: &str) {
        self.write("samples/a/problem.toml", settings);
    }

    /// Adds a sample to problem `a`.
    pub fn sample(&self, name: &str, input: &str, expected: &str) {
        self.write(&format!("samples/a/{name}.in"), input);
        self.write(&format!("samples/a/{name}.out"), expected);
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.command_for(env!("CARGO_BIN_EXE_cargo-oj-judge"), &format!("oj-judge {arguments}"))
    }

    /// Builds `bin/NAME`, a mock for a user's command or for the clipboard, which logs its calls.
    pub fn add_recorder(&self, name: &str) {
        self.write("bin/recorder.txt", include_str!("../fixtures/recorder.rs"));
        let arguments = format!("bin/recorder.txt --edition 2021 -o bin/{name}{EXE_SUFFIX}");
        run(&mut self.command_for("rustc", &arguments), "").succeeds();
    }

    /// Returns what the mock of this name received in each run: its arguments, and then its input.
    pub fn recorded(&self, name: &str) -> Vec<Vec<String>> {
        let log = std::fs::read_to_string(self.path(&format!("bin/{name}.log")));
        let fields = |run: &str| Vec::from_iter(run.split('\x1f').map(String::from));
        log.unwrap_or_default().split_terminator('\x1e').map(fields).collect()
    }

    pub fn run(&self, arguments: &str) -> Run {
        run(&mut self.command(arguments), "")
    }

    pub fn listen(&self) -> Listener {
        Listener::start(self.command("listen --port 0"))
    }
}

/// Returns the source of a program that prints one line.
pub fn printing(line: &str) -> String {
    format!("fn main() {{\n    println!({line:?});\n}}\n")
}
