//! A temporary copy of the workspace, which a test may change.

use crate::support::Folder;
use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;
use walkdir::WalkDir;

pub use crate::support::{names, run, spawn, without_hanging, Run};

pub struct Scratch(Folder);

impl Deref for Scratch {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Scratch {
    /// Copies the real manifest, libraries and templates, and the real solutions to `problems`.
    pub fn with(problems: &[&str]) -> Self {
        let scratch = Self(Folder::new());
        let manifest = fs::read_to_string(real_root().join("Cargo.toml")).unwrap();
        let mut manifest: toml_edit::DocumentMut = manifest.parse().unwrap();
        let members = manifest["workspace"]["members"].as_array_mut().unwrap();
        members.retain(|member| member.as_str().unwrap().contains('*'));
        manifest.remove("profile");
        scratch.write("Cargo.toml", manifest.to_string());
        for source in ["crates/fractal-core", "crates/oj-io", ".oj-judge", "Cargo.lock"] {
            scratch.copy(source);
        }
        fs::create_dir(scratch.path("solutions")).unwrap();
        for problem in problems {
            scratch.copy(&format!("solutions/boj{problem}"));
        }
        scratch
    }

    /// Creates a workspace with one solution, to problem 1, whose source is `main`.
    pub fn solving(main: &str) -> Self {
        let scratch = Self::with(&[]);
        scratch.xtask("new 1").succeeds();
        scratch.write("solutions/boj1/src/main.rs", main);
        scratch
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.command_for(env!("CARGO_BIN_EXE_xtask"), arguments)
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

    /// Returns a plain rustc command for a saved bundle. It uses BOJ's version if `BOJ_RUSTC` is
    /// set.
    pub fn rustc(&self, problem: &str) -> Command {
        let mut command = Command::new(env::var_os("BOJ_RUSTC").unwrap_or("rustc".into()));
        command.current_dir(self.path(&format!("target/bundle/boj{problem}")));
        command.args(["--edition", "2021", "main.rs"]);
        command
    }

    /// Copies a file or a folder of the real workspace.
    pub fn copy(&self, source: &str) {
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
