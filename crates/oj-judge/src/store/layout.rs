//! Finds a problem's existing solution, or decides where to create a new one.
//!
//! If the root manifest has a package, a new solution is one of its binaries. Otherwise it is a new
//! package in the workspace.

use super::last_click::LastClick;
use crate::project::{usual_work_dir, Address, Repository, Runnable, Stored};
use crate::text::shown;
use anyhow::{Context, Result};
use glob::Pattern;
use oj_bundler::{Depth, Judges};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Folders of workspace members that hold libraries and tools. No solution is created in them.
const NOT_FOR_SOLUTIONS: [&str; 5] = ["crates", "lib", "library", "libs", "tools"];

pub struct Layout {
    pub repository: Repository,
    /// The parsed root `Cargo.toml`.
    pub(super) manifest: Value,
}

/// The name and the paths of one solution, which may not exist yet.
pub struct SolutionPaths {
    pub name: String,
    pub source: PathBuf,
    pub samples_dir: PathBuf,
    /// The Cargo target, or `None` if Cargo does not list the solution.
    pub target: Option<Runnable>,
}

impl Layout {
    pub fn find() -> Result<Self> {
        // Cargo refuses a workspace whose `members` glob matches nothing yet, but the first
        // solution must still be created there.
        let repository =
            Repository::find(Depth::Members).or_else(|error| without_members().ok_or(error))?;
        let manifest = read_manifest(&repository.root)?;
        Ok(Self { repository, manifest })
    }

    pub fn into_repository(self) -> Repository {
        self.repository
    }

    /// Returns the files and folders that storing a problem at `paths` may write.
    pub fn written_for(&self, paths: &SolutionPaths) -> Vec<PathBuf> {
        let mut places = vec![paths.samples_dir.clone()];
        if !paths.source.exists() {
            let root = &self.repository.root;
            places.extend([paths.source.clone(), root.join("Cargo.toml")]);
            places.extend(self.package_dir(&paths.name).map(|dir| root.join(dir)));
        }
        places
    }

    pub fn judges(&self) -> Result<Judges> {
        Ok(Judges::read([&self.repository.metadata, &self.manifest["package"]["metadata"]])?)
    }

    /// Returns the location of the problem's solution. If there is none, returns a location that no
    /// other problem uses, adding `_2`, `_3` and so on to the name as needed.
    pub fn locate(&self, address: &Address) -> Result<SolutionPaths> {
        let judges = self.judges()?;
        if let Some(target) = self.repository.solving(address, &judges)? {
            return Ok(SolutionPaths::of(target));
        }
        let mut paths = self.locate_by_name(&address.name)?;
        let mut number = 1;
        while address.contradicts(&paths.as_received()?, &judges)? {
            number += 1;
            paths = self.locate_by_name(&format!("{}_{number}", address.name))?;
        }
        Ok(paths)
    }

    pub fn locate_by_name(&self, name: &str) -> Result<SolutionPaths> {
        if let Some(target) = self.repository.named(name)? {
            return Ok(SolutionPaths::of(target));
        }
        let root = &self.repository.root;
        let (source, samples_dir) = match self.package_dir(name) {
            Some(dir) => (root.join(&dir).join("src/main.rs"), root.join(&dir).join("samples")),
            None => (root.join(format!("src/bin/{name}.rs")), root.join("samples").join(name)),
        };
        Ok(SolutionPaths { name: name.into(), source, samples_dir, target: None })
    }

    /// Returns the folder for a new package, relative to the root. Returns `None` if solutions are
    /// binaries of the root package.
    pub(super) fn package_dir(&self, name: &str) -> Option<String> {
        if self.manifest.get("package").is_some() {
            return None;
        }
        let mut folders = Vec::new();
        for member in self.members() {
            let (folder, last) = member.rsplit_once('/').unwrap_or((".", member));
            if last.contains('*') && !folder.contains('*') && !NOT_FOR_SOLUTIONS.contains(&folder) {
                folders.push(folder);
            }
        }
        Some(match folders.last() {
            Some(&".") if !folders.contains(&"solutions") => name.to_owned(),
            Some(folder) if !folders.contains(&"solutions") => format!("{folder}/{name}"),
            _ => format!("solutions/{name}"),
        })
    }

    /// Returns whether a pattern in the workspace's `members` matches the folder.
    pub(super) fn has_member(&self, dir: &str) -> bool {
        let options = glob::MatchOptions { require_literal_separator: true, ..Default::default() };
        let mut patterns = self.members().filter_map(|member| Pattern::new(member).ok());
        patterns.any(|pattern| pattern.matches_with(dir, options))
    }

    fn members(&self) -> impl Iterator<Item = &str> {
        let members = self.manifest["workspace"]["members"].as_array().into_iter().flatten();
        members
            .filter_map(Value::as_str)
            .map(|it| it.trim_start_matches("./").trim_end_matches('/'))
    }
}

impl SolutionPaths {
    /// Reads the solution's `problem.toml`, and fills in the rest from `[package.metadata.boj]`.
    pub fn settings(&self) -> Result<Stored> {
        let stored = Stored::read(&self.samples_dir)?;
        match &self.target {
            Some(target) => stored.over_older_table(target),
            None => Ok(stored),
        }
    }

    /// Reads the solution's `problem.toml`, but with the title that the site sent, in case the user
    /// has edited it. Only the title tells apart problems that share a URL.
    fn as_received(&self) -> Result<Stored> {
        let stored = Stored::read(&self.samples_dir)?;
        let title = LastClick::read(&self.samples_dir).and_then(|click| click.title);
        Ok(Stored { title: title.or(stored.title), ..stored })
    }

    fn of(target: &Runnable) -> Self {
        Self {
            name: target.label.clone(),
            source: target.source.clone(),
            samples_dir: target.samples_dir(),
            target: Some(target.clone()),
        }
    }
}

/// Describes the project around the current folder from its root manifest alone, without running
/// Cargo. The result lists no programs.
fn without_members() -> Option<Repository> {
    let here = env::current_dir().ok()?;
    let read = |dir| Some((dir, read_manifest(dir).ok()?));
    let found: Vec<_> = here.ancestors().filter_map(read).collect();
    let repository = found.iter().find(|(_, manifest)| manifest.get("workspace").is_some());
    let (root, manifest) = repository.or(found.first())?;
    Some(Repository {
        work_dir: usual_work_dir(root),
        root: root.into(),
        metadata: manifest["workspace"]["metadata"].clone(),
        targets: Vec::new(),
    })
}

fn read_manifest(dir: &Path) -> Result<Value> {
    let path = dir.join("Cargo.toml");
    let read = || anyhow::Ok(toml::from_str(&fs::read_to_string(&path)?)?);
    read().with_context(|| format!("cannot read {}", shown(&path)))
}
