//! Resolves a name, a path or a URL that the user typed to a program of the workspace.

use super::{Address, Repository, Runnable, Stored};
use crate::terminal::tool;
use crate::text::shown;
use anyhow::{anyhow, bail, ensure, Result};
use oj_bundler::Judges;
use std::env;
use std::path::{self, Path};

impl Repository {
    /// Finds the program that the user named. With no name, takes the program that the current
    /// folder belongs to, or else the one that was saved last.
    pub fn target_or_here(&self, problem: Option<&str>) -> Result<&Runnable> {
        match problem {
            Some(text) => self.target(text),
            None => self.at(&env::current_dir()?).map_or_else(|| self.saved_last(), Ok),
        }
    }

    /// Finds the program that `text` means. An exact name, a path or a URL wins over a short name
    /// such as `a`.
    pub(super) fn target(&self, text: &str) -> Result<&Runnable> {
        let text = text.trim();
        let is_exact = self.targets.iter().any(|it| it.label == text || it.name == text);
        let is_alias = |it: &Runnable| it.compete_entry().is_some_and(|it| it.alias == text);
        match self.spelled_out(text) {
            result if is_exact => result,
            // A cargo-compete alias is a short name too, so it is looked up in the current contest
            // even if only one contest has it.
            Ok(target) if is_alias(target) => Ok(self.by_short_name(text)?.unwrap_or(target)),
            Ok(target) => Ok(target),
            Err(error) => self.by_short_name(text)?.ok_or(error),
        }
    }

    /// Finds a program by its label, its URL or its source file, which mean the same from any
    /// folder. This is for steps that cannot be undone, such as submitting.
    pub(super) fn by_full_name(&self, text: Option<&str>) -> Result<&Runnable> {
        let text = text.ok_or_else(|| anyhow!("give the problem's full name\n{}", self.known()))?;
        let (text, target) = (text.trim(), self.target(text)?);
        let judges = self.judges(None)?;
        let is_addressed = match Address::parse(text, &judges)? {
            Some(address) => self.solving(&address, &judges)?.is_some(),
            None => false,
        };
        let label = &target.label;
        ensure!(
            *label == text || is_addressed || is_same(text.as_ref(), &target.source),
            "{text} is not a full name; for {label}, write that"
        );
        Ok(target)
    }

    /// Finds a program by its name, a path or a URL, without trying short names.
    fn spelled_out(&self, text: &str) -> Result<&Runnable> {
        if let Some(target) = self.named(text)? {
            return Ok(target);
        }
        let path = Path::new(text);
        if path.exists() {
            let unknown = || anyhow!("{text} is not part of one solution\n{}", self.known());
            let target =
                self.at(path).filter(|it| !is_rust_file(path) || it.may_be_built_from(path));
            return target.ok_or_else(unknown);
        }
        let judges = self.judges(None)?;
        if let Some(address) = Address::parse(text, &judges)? {
            if let Some(target) = self.solving(&address, &judges)? {
                return Ok(target);
            }
            return self.verifying(&address, &judges)?.ok_or_else(|| {
                let (tool, advice) = (tool(), self.advice(&address.name));
                anyhow!("there is no solution to {text}; `{tool} new {text}` starts one\n{advice}")
            });
        }
        // The path may have been meant from another folder, so try its last part as a name.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_end_matches(".rs");
        self.named(name)?
            .ok_or_else(|| anyhow!("no binary or example is named {text:?}\n{}", self.advice(name)))
    }

    /// Finds the program called `name`. If there are several, the one in the current folder's
    /// package wins, and it is an error if that does not decide.
    pub fn named(&self, name: &str) -> Result<Option<&Runnable>> {
        let mut found: Vec<_> = self.targets.iter().filter(|it| it.answers_to(name)).collect();
        if let Some(exact) = found.iter().find(|target| target.label == name) {
            return Ok(Some(exact));
        }
        let here = self.in_package_of(&env::current_dir()?);
        let is_here = |target: &&Runnable| here.iter().any(|it| it.label == target.label);
        if found.iter().any(is_here) {
            found.retain(is_here);
        }
        if found.len() > 1 {
            let paths: Vec<_> = found.iter().map(|it| shown(&it.source)).collect();
            bail!("several programs are named {name}; give one's path: {}", paths.join(", "));
        }
        Ok(found.pop())
    }

    /// Finds the solution to the problem at `address`: by its usual name, or else by its stored
    /// URL, since the user may have named it anything.
    pub fn solving(&self, address: &Address, judges: &Judges) -> Result<Option<&Runnable>> {
        let by_name = self.named(&address.name)?;
        if let Some(target) = by_name {
            // An error in its settings is ignored here, and reported when the solution is opened.
            let stored = Stored::read(&target.samples_dir()).unwrap_or_default();
            if !address.contradicts(&stored, judges)? {
                return Ok(by_name);
            }
        }
        for target in &self.targets {
            let mut stored =
                Stored::read_if_it_has(&target.samples_dir(), &address.clue).unwrap_or_default();
            let compete_url = target.compete_entry().and_then(|it| it.url);
            let compete_url =
                compete_url.filter(|url| url.to_ascii_lowercase().contains(&address.clue));
            stored.url = stored.url.or(compete_url.map(String::from));
            if stored.url.is_some() && !address.contradicts(&stored, judges)? {
                return Ok(Some(target));
            }
        }
        Ok(None)
    }

    /// Finds the program whose `PROBLEM` comment names this address (see `verification.rs`). Fails
    /// if there are several.
    fn verifying(&self, address: &Address, judges: &Judges) -> Result<Option<&Runnable>> {
        let mut found = Vec::new();
        for target in &self.targets {
            let url = target.verification().and_then(|it| it.url);
            let url = url.filter(|url| url.to_ascii_lowercase().contains(&address.clue));
            let stored = Stored { url, ..Stored::default() };
            if stored.url.is_some() && !address.contradicts(&stored, judges)? {
                found.push(target);
            }
        }
        if found.len() > 1 {
            let labels = Vec::from_iter(found.iter().map(|it| it.label.as_str())).join(" ");
            bail!("several programs verify {}; name one or more of them: {labels}", address.url);
        }
        Ok(found.pop())
    }

    /// Returns the program that a file or folder belongs to.
    pub(super) fn at(&self, path: &Path) -> Option<&Runnable> {
        let path = path::absolute(path).ok()?;
        let neighbours = self.in_package_of(&path);
        let first = neighbours.first()?;
        for place in path.ancestors().take_while(|place| !is_same(place, first.dir())) {
            if let Some(target) = neighbours.iter().find(|target| target.holds(place)) {
                return Some(target);
            }
        }
        let mut problems = self.problems();
        problems.retain(|target| target.package.id == first.package.id);
        match problems[..] {
            [only] if only.is_main || path.is_dir() => Some(only),
            _ => problems.into_iter().find(|target| target.is_main),
        }
    }

    /// Returns the programs of the innermost package that contains `path`.
    pub(super) fn in_package_of(&self, path: &Path) -> Vec<&Runnable> {
        let Some(dir) = path.ancestors().find(|dir| dir.join("Cargo.toml").is_file()) else {
            return Vec::new();
        };
        let mut packages: Vec<_> = self.targets.iter().map(|it| it.dir()).collect();
        packages.dedup();
        let package = packages.into_iter().find(|package| is_same(package, dir));
        self.targets.iter().filter(|target| Some(target.dir()) == package).collect()
    }

    fn advice(&self, mistyped: &str) -> String {
        let labels = self.targets.iter().map(|target| target.label.as_str());
        nearest(mistyped, labels).unwrap_or_else(|| self.known())
    }

    /// Returns a line for an error message that lists the first few solutions.
    pub(super) fn known(&self) -> String {
        const SHOWN: usize = 12;
        let problems = self.problems();
        let names: Vec<_> = problems.iter().take(SHOWN).map(|it| short(&it.label)).collect();
        match problems.len() - names.len() {
            _ if names.is_empty() => "there is no binary or example yet".into(),
            0 => format!("known problems: {}", names.join(", ")),
            rest => format!("known problems: {} and {rest} more", names.join(", ")),
        }
    }
}

/// Returns a line that suggests up to three names close to a mistyped one, or `None` if no name is
/// close.
pub fn nearest<'a>(mistyped: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let mistyped = short(mistyped).to_lowercase();
    let mut scored = Vec::new();
    for name in names {
        let plain = short(name).to_lowercase();
        let distance = strsim::osa_distance(&mistyped, &plain);
        if distance <= mistyped.len().max(plain.len()) / 2 {
            scored.push((distance, name));
        }
    }
    scored.sort_by_key(|&(distance, _)| distance);
    let names: Vec<_> = scored.iter().take(3).map(|&(_, name)| name).collect();
    (!names.is_empty()).then(|| format!("nearest names: {}", names.join(", ")))
}

/// Shortens `boj2447` to `2447`, and leaves other labels unchanged.
fn short(label: &str) -> &str {
    label.strip_prefix("boj").filter(|rest| rest.parse::<u32>().is_ok()).unwrap_or(label)
}

fn is_rust_file(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("rs"))
}

fn is_same(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or(false)
}
