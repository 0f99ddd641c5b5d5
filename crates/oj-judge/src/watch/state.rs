//! All that the test of some solutions depends on, as it is at one moment.

use super::saves::{has_known_ending, real, Paths};
use crate::helper::Start;
use crate::progress::Step;
use crate::project::{Purpose, Repository, Runnable, Selection, Solution};
use crate::suite;
use anyhow::Result;
use oj_bundler::{Depth, Style};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(Default)]
pub struct State {
    /// Of contents, and not of times.
    pub hash: u64,
    /// The workspace's folder, and those of the packages on the user's disk.
    pub roots: Paths,
    /// The files and folders that are read.
    pub inputs: Paths,
    /// A hash of each file that is read by name, by its path as events spell it.
    sources: HashMap<PathBuf, u64>,
    /// The programs that the test does not run.
    others: Vec<Runnable>,
}

impl State {
    /// An error counts as part of the state, since the round will report it.
    pub fn of(selection: &Selection, style: &Style, tests: Option<&Path>) -> Self {
        let _step = Step::start("Looking for changes");
        let (mut state, mut hasher) = (Self::default(), DefaultHasher::new());
        state.roots.insert(oj_bundler::root_round(&selection.one.place()));
        state.inputs.extend(tests.and_then(|path| std::path::absolute(path).ok()));
        let error = state.add_all(selection, style, &mut hasher).err();
        error.map(|error| format!("{error:#}")).hash(&mut hasher);
        let files = state.inputs.iter().filter(|input| !input.is_dir()).map(|input| real(input));
        state.sources = files.map(|file| (file.clone(), version(&file))).collect();
        for input in &state.inputs {
            let is_shown = |it: &walkdir::DirEntry| {
                let is_hidden = it.file_name().to_string_lossy().starts_with('.');
                // `samples/` may hold the folders of other programs.
                let may_be_anothers = it.depth() == 1 && it.file_type().is_dir();
                it.depth() == 0
                    || !(is_hidden || may_be_anothers && state.is_anothers_own(it.path()))
            };
            let files = WalkDir::new(input).sort_by_file_name().into_iter().filter_entry(is_shown);
            for file in files.flatten().filter(|it| it.path().is_file()) {
                (file.path(), version(file.path())).hash(&mut hasher);
            }
        }
        Self { hash: hasher.finish(), ..state }
    }

    /// Whether the file is one that is read by name.
    pub fn has_source(&self, path: &Path) -> bool {
        self.sources.contains_key(path)
    }

    /// Whether it is such a file, and is no longer as it was.
    pub fn has_edited_source(&self, path: &Path) -> bool {
        self.sources.get(path).is_some_and(|&was| was != version(path))
    }

    /// Whether a save of this file may change the test.
    pub fn may_rest_on(&self, path: &Path) -> bool {
        let is_among_tests =
            || self.inputs.iter().any(|it| path.starts_with(real(it))) && !self.is_anothers(path);
        let is_settings = path.ends_with("Cargo.toml") || path.ends_with(".cargo/config.toml");
        self.has_source(path) || is_settings || has_known_ending(path) && is_among_tests()
    }

    /// Whether the file belongs to another program alone.
    pub fn is_anothers(&self, path: &Path) -> bool {
        let owner =
            path.ancestors().find(|it| self.inputs.contains(*it) || self.is_anothers_own(it));
        owner.is_some_and(|it| !self.inputs.contains(it))
    }

    fn is_anothers_own(&self, path: &Path) -> bool {
        self.others.iter().any(|other| other.holds(path))
    }

    fn add_all(
        &mut self,
        selection: &Selection,
        style: &Style,
        hasher: &mut impl Hasher,
    ) -> Result<()> {
        let repository = selection.one.repository(Depth::Dependencies)?;
        self.others = repository.targets.clone();
        let targets = match selection.all {
            true => repository.problems(),
            false => vec![selection.one.target(&repository)?],
        };
        for target in targets {
            let packages = target.workspace.metadata().packages.iter();
            let own = packages.filter(|package| package.source.is_none());
            self.roots.extend(own.filter_map(|it| Some(it.manifest_path.parent()?.into())));
            self.others.retain(|other| other.label != target.label);
            self.inputs.insert(target.samples_dir());
            let solution = selection.one.open(&repository, target, Purpose::Other);
            let error = solution.and_then(|it| self.add(&repository, &it, style, hasher)).err();
            error.map(|error| format!("{error:#}")).hash(hasher);
        }
        Ok(())
    }

    fn add(
        &mut self,
        repository: &Repository,
        solution: &Solution,
        style: &Style,
        hasher: &mut impl Hasher,
    ) -> Result<()> {
        solution.target.package.metadata.get("boj").map(ToString::to_string).hash(hasher);
        self.inputs.extend(suite::sources(solution).into_iter().flatten());
        let mut programs = vec![solution.target.clone()];
        let jury = repository.jury(solution);
        for helper in jury.iter().flatten() {
            self.inputs.extend(helper.files());
            if let Start::Binary(target) = &helper.start {
                programs.push(*target.clone());
            }
        }
        crate::session::begin()?;
        for program in programs {
            self.others.retain(|other| other.label != program.label);
            let mut options = solution.options(style);
            options.project = program.project.clone();
            let (fingerprint, inputs) = program.workspace.open(&options, |bundler| {
                (bundler.fingerprint().map_err(|error| error.to_string()), bundler.inputs())
            })?;
            fingerprint.hash(hasher);
            self.inputs.extend(inputs);
        }
        jury.map(drop)
    }
}

/// A contest's data is too large to read at each save, and is not edited by hand.
fn version(path: &Path) -> u64 {
    const LARGE: u64 = 1 << 20;
    match path.metadata() {
        Ok(file) if file.len() > LARGE => oj_bundler::hash((file.len(), file.modified().ok())),
        _ => oj_bundler::hash(std::fs::read(path).ok()),
    }
}
