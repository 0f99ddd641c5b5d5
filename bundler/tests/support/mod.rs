//! Unpacks a small workspace from one text, and runs the bundler and its result on it.
//! `tests/cases/README.md` gives the format.

// Each test binary uses a part.
#![allow(dead_code)]

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const SETTINGS: [&str; 15] = [
    "args",
    "cargo",
    "comments",
    "depends",
    "editions",
    "folder",
    "judge",
    "keeps",
    "limit",
    "needs",
    "older",
    "refuse",
    "rustc",
    "save",
    "tolerates",
];

pub struct Case {
    settings: BTreeMap<String, String>,
    files: BTreeMap<String, String>,
    scratch: TempDir,
}

pub struct Ran {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Case {
    pub fn read(path: impl AsRef<Path>) -> Case {
        Case::new(&std::fs::read_to_string(cases().join(path)).unwrap())
    }

    pub fn new(text: &str) -> Case {
        let mut case = Case {
            settings: BTreeMap::new(),
            files: BTreeMap::new(),
            scratch: TempDir::new().unwrap(),
        };
        let mut current = None;
        for line in text.lines() {
            match (line.strip_prefix("-- ").and_then(|it| it.strip_suffix(" --")), current) {
                (Some(name), _) => {
                    case.files.insert(name.to_owned(), String::new());
                    current = Some(name);
                }
                (None, Some(name)) => *case.files.get_mut(name).unwrap() += &format!("{line}\n"),
                (None, None) => case.read_setting(line),
            }
        }
        case.unpack();
        case
    }

    /// A line of the description that starts with one lower-case word and a colon is a setting.
    fn read_setting(&mut self, line: &str) {
        let Some((key, value)) = line.split_once(':') else { return };
        if key.chars().all(|c| c.is_ascii_lowercase()) {
            assert!(SETTINGS.contains(&key), "`{key}` is not one of {SETTINGS:?}");
            self.settings.insert(key.to_owned(), value.trim().to_owned());
        }
    }

    pub fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key).map(String::as_str)
    }

    pub fn words(&self, key: &str) -> Vec<&str> {
        self.setting(key).unwrap_or_default().split_whitespace().collect()
    }

    pub fn stream(&self, name: &str) -> &str {
        self.files.get(name).map_or("", String::as_str)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(self.setting("folder").unwrap_or("workspace")).join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    #[cfg(unix)]
    pub fn write_script(&self, name: &str, body: &str) {
        // Written by another process: a file that a sibling test's child inherits open cannot be run.
        self.write("script", format!("#!/bin/sh\n{body}\n"));
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let mut install = Command::new("install");
        run(install.arg("-m755").arg(self.path("script")).arg(self.path(name)), "").output();
    }

    /// A command in the `app` folder, which builds in the case's own target folder.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("app")).env("CARGO_TARGET_DIR", self.path("target"));
        command.env_remove("CLICOLOR_FORCE");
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

    /// Compiles a bundle with bare rustc in an empty folder, and returns what it prints.
    pub fn run_bundle(&self, source: &str, optimisation: &str) -> String {
        self.run_bundle_with(Command::new("rustc"), source, optimisation)
    }

    pub fn run_bundle_with(&self, mut rustc: Command, source: &str, optimisation: &str) -> String {
        let judge = TempDir::new().unwrap();
        std::fs::write(judge.path().join("main.rs"), source).unwrap();
        rustc.args(["main.rs", optimisation, "--edition", self.setting("judge").unwrap_or("2021")]);
        run(rustc.args(self.words("rustc")).current_dir(&judge), "").output();
        run(&mut Command::new(judge.path().join("main")), self.stream("stdin")).output()
    }

    pub fn edition(&self, package: &str) -> &str {
        let editions = self.words("editions");
        editions.iter().find_map(|it| it.strip_prefix(package)?.strip_prefix('=')).unwrap_or("2021")
    }

    fn unpack(&self) {
        let packages: BTreeSet<&str> =
            self.files.keys().filter_map(|name| Some(name.split_once('/')?.0)).collect();
        let mut files = BTreeMap::new();
        files.insert(
            "Cargo.toml".to_owned(),
            "[workspace]\nresolver = \"2\"\nmembers = [\"app\"]\n".to_owned(),
        );
        files.extend(
            packages
                .iter()
                .map(|name| (format!("{name}/Cargo.toml"), self.manifest(name, &packages))),
        );
        files.extend(self.files.clone());
        let save = self.words("save");
        for (name, mut text) in files {
            if save.contains(&"crlf") {
                text = text.replace('\n', "\r\n");
            }
            if save.contains(&"bom") && name.ends_with(".rs") {
                text.insert(0, '\u{feff}');
            }
            self.write(&name, text);
        }
    }

    fn manifest(&self, name: &str, packages: &BTreeSet<&str>) -> String {
        let edition = self.edition(name);
        let mut text = format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"{edition}\"\n[dependencies]\n");
        if name == "app" {
            for other in packages.iter().filter(|other| **other != "app") {
                text += &format!("{other} = {{ path = \"../{other}\" }}\n");
            }
            text += &self.setting("depends").unwrap_or_default().replace("; ", "\n");
        }
        text
    }
}

impl Ran {
    /// The stdout of a run that has to succeed.
    #[track_caller]
    pub fn output(self) -> String {
        assert!(self.success, "it failed:\n{}", self.stderr);
        for fallback in ["unshaken", "could not be compared", "by names alone"] {
            assert!(!self.stderr.contains(fallback), "{}", self.stderr);
        }
        self.stdout
    }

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

    #[track_caller]
    pub fn assert_says(&self, words: &[&str]) {
        for word in words {
            assert!(self.stderr.contains(word), "no `{word}` in:\n{}", self.stderr);
        }
    }
}

pub fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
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
