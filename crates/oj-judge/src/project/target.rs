//! A program of the project: a binary or an example.

use super::cargo::{self, Package};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Target {
    /// What Cargo calls it.
    pub name: String,
    /// What messages call it. No other target has the same label.
    pub label: String,
    pub kind: Kind,
    pub source: PathBuf,
    pub required_features: Vec<String>,
    pub package: Arc<Package>,
    /// Whether it is the package's own program, as `src/main.rs` is.
    pub is_main: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Binary,
    Example,
}

impl Target {
    pub(super) fn all_in(package: Package) -> Vec<Self> {
        let package = Arc::new(package);
        let main = main_source(&package);
        let mut targets = Vec::new();
        for target in &package.targets {
            let Some(kind) = kind(target) else { continue };
            let is_main = main == Some(&target.src_path);
            let label = match solution_folder(&package) {
                Some(folder) if is_main => folder,
                _ => &target.name,
            };
            targets.push(Self {
                name: target.name.clone(),
                label: label.to_owned(),
                kind,
                source: target.src_path.clone(),
                required_features: target.required_features.clone(),
                package: package.clone(),
                is_main,
            });
        }
        targets
    }

    /// A label for when another target has the same name.
    pub(super) fn full_label(&self) -> String {
        match self.kind {
            Kind::Binary => format!("{}/{}", self.package.name, self.name),
            Kind::Example => format!("{}/examples/{}", self.package.name, self.name),
        }
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.label == name || self.name == name || self.is_main && self.package.name == name
    }

    pub fn samples_dir(&self) -> PathBuf {
        let samples = self.package.dir().join("samples");
        if self.is_main {
            samples
        } else {
            samples.join(&self.name)
        }
    }

    /// Whether it is a solution, and not a generator, a brute force or some other tool.
    pub fn is_problem(&self) -> bool {
        let has_old_settings = self.package.metadata.get("boj").is_some();
        if self.is_main && (has_old_settings || solution_folder(&self.package).is_some()) {
            return true;
        }
        let mut entries = fs::read_dir(self.samples_dir()).into_iter().flatten().flatten();
        entries.any(|entry| {
            !entry.file_name().to_string_lossy().starts_with('.') && entry.path().is_file()
        })
    }

    /// Whether its name or its package says that it is for BOJ.
    pub fn looks_like_boj(&self) -> bool {
        let is_numbered = |rest: &str| rest.parse::<u32>().is_ok();
        self.label.strip_prefix("boj").is_some_and(is_numbered)
            || self.package.metadata.get("boj").is_some()
            || solution_folder(&self.package).is_some_and(|folder| folder.starts_with("boj"))
    }

    /// Whether a file or folder belongs to this target alone.
    pub(super) fn holds(&self, path: &Path) -> bool {
        let mut places = vec![self.source.clone(), self.samples_dir()];
        // `src/bin/a/main.rs` has its modules beside it.
        if !self.is_main && self.source.ends_with("main.rs") {
            places.extend(self.source.parent().map(Path::to_owned));
        }
        places.iter().any(|place| same_file::is_same_file(place, path).unwrap_or(false))
    }
}

fn kind(target: &cargo::Target) -> Option<Kind> {
    match target.kind.first()?.as_str() {
        "bin" => Some(Kind::Binary),
        "example" if target.crate_types == ["bin"] => Some(Kind::Example),
        _ => None,
    }
}

/// The source of the program whose samples are right in `samples/`.
fn main_source(package: &Package) -> Option<&PathBuf> {
    let is_binary = |target: &&cargo::Target| kind(target) == Some(Kind::Binary);
    let binaries: Vec<_> = package.targets.iter().filter(is_binary).collect();
    let usual = package.dir().join("src").join("main.rs");
    if let Some(main) = binaries.iter().find(|target| target.src_path == usual) {
        return Some(&main.src_path);
    }
    // A package in `solutions` is one problem, wherever its source is.
    solution_folder(package)?;
    let main = match binaries[..] {
        [only] => only,
        _ => binaries.iter().find(|it| package.default_run.as_ref() == Some(&it.name))?,
    };
    let has_own_samples = package.dir().join("samples").join(&main.name).is_dir();
    (!has_own_samples).then_some(&main.src_path)
}

/// The name of the package's folder, if that is in `solutions`.
fn solution_folder(package: &Package) -> Option<&str> {
    let dir = package.dir();
    if dir.parent()?.ends_with("solutions") {
        dir.file_name()?.to_str()
    } else {
        None
    }
}
