//! Parses the text of a case, and checks a bundle against what the case expects. The in-memory
//! tests in `src/tests/` use this file too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::running::{run, Ran};

const SETTINGS: [&str; 16] = [
    "args",
    "before",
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
    "unchecked",
];

/// The setting that leaves BOJ only its older compiler, and so no edition 2024.
pub const BOJ_ON_1_73: &str = "[workspace.metadata.oj-bundle.judges.boj]\nrustc = \"1.73\"\n";

#[derive(Default)]
pub struct CaseText {
    settings: BTreeMap<String, String>,
    files: BTreeMap<String, String>,
}

impl CaseText {
    pub fn parse(text: &str) -> CaseText {
        let mut case = CaseText::default();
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
        case
    }

    /// Records a line of the case's description as a setting, if it starts with a lower-case word
    /// and a colon.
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

    pub fn has_file(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// Returns the environment variable that names BOJ's compiler for the edition of this case's
    /// bundle.
    pub fn boj_rustc_variable(&self) -> &'static str {
        match self.setting("judge") {
            Some("2024") => "BOJ_2024_RUSTC",
            _ => "BOJ_RUSTC",
        }
    }

    /// Compiles a bundle with bare rustc in an empty folder, and returns what it prints.
    pub fn run_bundle(&self, source: &str, optimisation: &str) -> String {
        self.run_bundle_with(Command::new("rustc"), source, optimisation)
    }

    pub fn run_bundle_with(&self, rustc: Command, source: &str, optimisation: &str) -> String {
        self.try_bundle(rustc, source, optimisation).output()
    }

    /// Compiles and runs a bundle. Returns the program's run, or the compiler's run if that fails.
    pub fn try_bundle(&self, mut rustc: Command, source: &str, optimisation: &str) -> Ran {
        let judge = TempDir::new().unwrap();
        std::fs::write(judge.path().join("main.rs"), source).unwrap();
        rustc.args(["main.rs", optimisation, "--edition", self.setting("judge").unwrap_or("2021")]);
        let compiled = run(rustc.args(self.words("rustc")).current_dir(&judge), "");
        if !compiled.success {
            return compiled;
        }
        run(&mut Command::new(judge.path().join("main")), self.stream("stdin"))
    }

    /// Asserts that the bundle has no name with `dead_` in it, and has every word under `keeps:`.
    #[track_caller]
    pub fn assert_shaken(&self, source: &str) {
        // A published crate may have such a name for reasons of its own.
        let own = if self.setting("depends").is_none() { source } else { "" };
        let names = own.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_dead = |name: &&str| name.to_lowercase().contains("dead_") && *name != "dead_code";
        assert_eq!(names.filter(is_dead).collect::<Vec<_>>(), [""; 0], "in:\n{source}");
        self.assert_has("keeps", source);
    }

    /// Asserts that `text` has every word that the case lists under `setting`.
    #[track_caller]
    pub fn assert_has(&self, setting: &str, text: &str) {
        for word in self.words(setting) {
            assert!(text.contains(word), "no `{word}` in:\n{text}");
        }
    }

    pub fn edition(&self, package: &str) -> &str {
        let editions = self.words("editions");
        editions.iter().find_map(|it| it.strip_prefix(package)?.strip_prefix('=')).unwrap_or("2021")
    }

    /// Returns the files to write to disk: the case's own, and the manifests that it leaves out.
    pub fn saved_files(&self) -> BTreeMap<String, String> {
        let packages: BTreeSet<&str> =
            self.files.keys().filter_map(|name| Some(name.split_once('/')?.0)).collect();
        let mut files = BTreeMap::new();
        let mut workspace = "[workspace]\nresolver = \"2\"\nmembers = [\"app\"]\n".to_owned();
        if self.words("args").contains(&"boj") && self.boj_rustc_variable() == "BOJ_RUSTC" {
            workspace += BOJ_ON_1_73;
        }
        files.insert("Cargo.toml".to_owned(), workspace);
        files.extend(
            packages
                .iter()
                .map(|name| (format!("{name}/Cargo.toml"), self.manifest(name, &packages))),
        );
        files.extend(self.files.clone());
        let save = self.words("save");
        for (name, text) in &mut files {
            if save.contains(&"crlf") {
                *text = text.replace('\n', "\r\n");
            }
            if save.contains(&"bom") && name.ends_with(".rs") {
                text.insert(0, '\u{feff}');
            }
        }
        files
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

pub fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

/// Reads every case, and returns each under a name such as `shake/docs`.
pub fn all_cases() -> BTreeMap<String, CaseText> {
    let mut all = BTreeMap::new();
    for folder in cases().read_dir().unwrap().flatten().filter(|it| it.path().is_dir()) {
        for path in folder.path().read_dir().unwrap().flatten().map(|file| file.path()) {
            let (kind, name) = (folder.file_name(), path.file_stem().unwrap());
            let text = CaseText::parse(&std::fs::read_to_string(&path).unwrap());
            all.insert(format!("{}/{}", kind.display(), name.display()), text);
        }
    }
    all
}
