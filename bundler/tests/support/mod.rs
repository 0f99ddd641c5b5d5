//! Unpacks a small workspace from one text, and runs the bundler and its result on it.
//! `tests/cases/README.md` gives the format.

// Each test binary uses only some of these helpers.
#![allow(dead_code, unused_imports)]

mod running;
mod text;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub use running::{run, Ran};
pub use text::{all_cases, cases, CaseText, BOJ_ON_1_73};

pub struct Case {
    text: CaseText,
    scratch: TempDir,
}

impl Deref for Case {
    type Target = CaseText;

    fn deref(&self) -> &CaseText {
        &self.text
    }
}

impl Case {
    pub fn read(path: impl AsRef<Path>) -> Case {
        Case::new(&std::fs::read_to_string(cases().join(path)).unwrap())
    }

    pub fn new(text: &str) -> Case {
        let case = Case { text: CaseText::parse(text), scratch: TempDir::new().unwrap() };
        for (name, text) in case.saved_files() {
            case.write(&name, text);
        }
        case
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(self.setting("folder").unwrap_or("workspace")).join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Makes a git repository of this package's folder, and adds it to the dependencies of `app`.
    /// The bundler then treats the package as a third party's.
    pub fn depend_by_git(&self, name: &str) {
        let commit =
            "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -m a";
        for arguments in ["init", "add .", commit] {
            run(self.command("git").args(arguments.split(' ')).current_dir(self.path(name)), "")
                .output();
        }
        let path = self.path(name).display().to_string().replace('\\', "/");
        let address = format!("file:///{}", path.trim_start_matches('/'));
        let manifest = std::fs::read_to_string(self.path("app/Cargo.toml")).unwrap();
        self.write("app/Cargo.toml", format!("{manifest}{name} = {{ git = \"{address}\" }}\n"));
    }

    #[cfg(unix)]
    pub fn write_script(&self, name: &str, body: &str) {
        // Another process makes the executable. If this process wrote it, a child of a parallel
        // test could inherit the open file, and a file that is open for writing cannot be run.
        self.write("script", format!("#!/bin/sh\n{body}\n"));
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let mut install = Command::new("install");
        run(install.arg("-m755").arg(self.path("script")).arg(self.path(name)), "").output();
    }

    /// Returns a command that runs in the `app` folder, and builds in the case's own target folder.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("app")).env("CARGO_TARGET_DIR", self.path("target"));
        command.env_remove("CLICOLOR_FORCE").env("RUSTUP_AUTO_INSTALL", "0");
        command
    }

    pub fn bundler(&self, flags: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_cargo-oj-bundle"));
        command.arg("oj-bundle").args(self.words("args")).args(flags);
        command
    }

    pub fn bundle(&self, flags: &[&str]) -> Ran {
        run(&mut self.bundler(flags), "")
    }

    pub fn run_original(&self) -> String {
        let mut cargo = self.command(env!("CARGO"));
        cargo.args(["run", "--quiet", "--release"]).args(self.words("cargo"));
        run(&mut cargo, self.stream("stdin")).output()
    }
}
