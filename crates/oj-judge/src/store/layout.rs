//! Decides where a problem's solution is, or is to be created.

use super::last_click::LastClick;
use crate::project::{usual_work_dir, Address, Repository, Runnable, Stored};
use crate::text::shown;
use anyhow::{Context, Result};
use glob::Pattern;
use oj_bundler::{Depth, Judges};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Members' folders that are for libraries and tools, and so not for solutions.
const NOT_FOR_SOLUTIONS: [&str; 5] = ["crates", "lib", "library", "libs", "tools"];

pub struct Layout {
    pub repository: Repository,
    /// The root `Cargo.toml`.
    pub(super) manifest: Value,
}

/// The place of one solution, which may not exist yet.
pub struct Home {
    pub name: String,
    pub source: PathBuf,
    pub samples_dir: PathBuf,
    /// `None` if Cargo does not know it.
    pub target: Option<Runnable>,
}

impl Layout {
    pub fn find() -> Result<Self> {
        // Cargo refuses a workspace whose glob of members finds nothing yet.
        let repository =
            Repository::find(Depth::Members).or_else(|error| without_members().ok_or(error))?;
        let manifest = read_manifest(&repository.root)?;
        Ok(Self { repository, manifest })
    }

    pub fn into_repository(self) -> Repository {
        self.repository
    }

    /// The files and folders that a problem's arrival at `home` may write.
    pub fn written_for(&self, home: &Home) -> Vec<PathBuf> {
        let mut places = vec![home.samples_dir.clone()];
        if !home.source.exists() {
            let root = &self.repository.root;
            places.extend([home.source.clone(), root.join("Cargo.toml")]);
            places.extend(self.package_dir(&home.name).map(|dir| root.join(dir)));
        }
        places
    }

    pub fn judges(&self) -> Result<Judges> {
        Ok(Judges::read([&self.repository.metadata, &self.manifest["package"]["metadata"]])?)
    }

    /// The solution to a problem, or a place for it that no other problem has.
    pub fn home_of(&self, address: &Address) -> Result<Home> {
        let judges = self.judges()?;
        if let Some(target) = self.repository.solving(address, &judges)? {
            return Ok(Home::of(target));
        }
        let mut home = self.home(&address.name)?;
        let mut number = 1;
        while address.contradicts(&home.as_received()?, &judges)? {
            number += 1;
            home = self.home(&format!("{}_{number}", address.name))?;
        }
        Ok(home)
    }

    pub fn home(&self, name: &str) -> Result<Home> {
        if let Some(target) = self.repository.named(name)? {
            return Ok(Home::of(target));
        }
        let root = &self.repository.root;
        let (source, samples_dir) = match self.package_dir(name) {
            Some(dir) => (root.join(&dir).join("src/main.rs"), root.join(&dir).join("samples")),
            None => (root.join(format!("src/bin/{name}.rs")), root.join("samples").join(name)),
        };
        Ok(Home { name: name.into(), source, samples_dir, target: None })
    }

    /// The folder of a new package, from the root. `None` if solutions are the root's binaries.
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

    /// Whether the list of members finds a folder.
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

impl Home {
    /// Its `problem.toml`, over the older table.
    pub fn settings(&self) -> Result<Stored> {
        let stored = Stored::read(&self.samples_dir)?;
        match &self.target {
            Some(target) => stored.over_older_table(target),
            None => Ok(stored),
        }
    }

    /// Its `problem.toml` with the site's own title, which tells problems at one address apart.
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

/// The project round the current folder, as far as its root manifest alone tells.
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
