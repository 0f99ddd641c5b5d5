//! Finds a problem's folder in a local clone of a public archive of tests.
//!
//! The user lists the clones under `archives` in `.oj-judge/settings.toml`. No other folder is
//! searched, and nothing in a clone is ever changed.

use super::samples;
use crate::project::{Address, Site};
use crate::text::shown;
use anyhow::{bail, Context, Result};
use serde::de::DeserializeOwned;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The workspace's settings file, relative to its root.
pub const WORKSPACE_SETTINGS: &str = ".oj-judge/settings.toml";

/// The root folders of the user's clones.
#[derive(Default, Deserialize)]
pub struct Archives {
    #[serde(default, rename = "archives")]
    clones: Vec<PathBuf>,
}

impl Archives {
    /// Reads the list from the workspace at `root`. A relative path starts at `root`, and `~` is
    /// the home folder.
    pub fn read(root: &Path) -> Result<Self> {
        let Self { clones } = read_workspace_settings(root)?;
        let resolve = |path: PathBuf| match path.strip_prefix("~") {
            Ok(rest) => Ok(env::home_dir().context("the home folder is not known")?.join(rest)),
            Err(_) => Ok(root.join(path)),
        };
        Ok(Self { clones: clones.into_iter().map(resolve).collect::<Result<_>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.clones.is_empty()
    }

    /// Returns instructions for cloning testcase.ac, if the problem is on BOJ and the user has no
    /// such clone.
    pub fn advice_for(&self, address: &Address) -> Option<String> {
        let has_clone = self.clones.iter().any(|it| it.join("testcase").join("boj").is_dir());
        (matches!(ArchiveKind::of(address), Some(ArchiveKind::TestcaseAc)) && !has_clone).then(
            || {
                format!(
                "testcase.ac has a generator and a right solution for about 7,000 BOJ problems; \
                 to use them, run this in your home folder:\n    \
                 git clone --depth 1 https://github.com/testcase-ac/testcase-ac\n\
                 and put this in {WORKSPACE_SETTINGS}:\n    \
                 archives = [\"~/testcase-ac\"]"
            )
            },
        )
    }

    /// Returns the problem's folder in the first clone that has it.
    ///
    /// Fails if no clone has it and a listed clone is missing. The problem may be in that clone,
    /// and a pass would then rest on fewer tests than the user expects.
    pub fn folder_of(&self, address: &Address) -> Result<Option<PathBuf>> {
        let Some(kind) = ArchiveKind::of(address) else { return Ok(None) };
        let found = self.clones.iter().find_map(|clone| kind.folder_in(clone, &address.clue));
        if let (None, Some(missing)) = (&found, self.clones.iter().find(|it| !it.is_dir())) {
            let missing = shown(missing);
            bail!("cannot use `archives` in {WORKSPACE_SETTINGS}: there is no folder {missing}");
        }
        Ok(found)
    }
}

#[derive(Clone, Copy)]
enum ArchiveKind {
    /// The repository testcase-ac/testcase-ac, which has `testcase/boj/NUMBER`.
    TestcaseAc,
    /// The repository yosupo06/library-checker-problems, which has `CATEGORY/NAME/info.toml`.
    LibraryChecker,
}

impl ArchiveKind {
    fn of(address: &Address) -> Option<Self> {
        // The URL's last segment is used in a path, so only plain characters are accepted.
        let id = &address.clue;
        let is_plain =
            !id.is_empty() && id.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        match &address.site {
            Site::Problem(_) if !is_plain => None,
            // This leaves out the problems of BOJ contests, whose URLs do not give their number.
            Site::Problem(_) if address.name == format!("boj{id}") => Some(Self::TestcaseAc),
            Site::Problem(judge) if judge.eq_ignore_ascii_case("library-checker") => {
                Some(Self::LibraryChecker)
            }
            _ => None,
        }
    }

    fn folder_in(self, clone: &Path, id: &str) -> Option<PathBuf> {
        match self {
            Self::TestcaseAc => {
                Some(clone.join("testcase").join("boj").join(id)).filter(|it| it.is_dir())
            }
            Self::LibraryChecker => {
                let categories = fs::read_dir(clone).ok()?.flatten();
                categories
                    .map(|it| it.path().join(id))
                    .filter(|it| it.join("info.toml").is_file())
                    .min()
            }
        }
    }
}

/// Reads the workspace's settings file as a `T`. A missing file gives the default.
pub fn read_workspace_settings<T: Default + DeserializeOwned>(root: &Path) -> Result<T> {
    let path = root.join(WORKSPACE_SETTINGS);
    if !path.exists() {
        return Ok(T::default());
    }
    let read = || anyhow::Ok(toml::from_str(&String::from_utf8(samples::read(&path)?)?)?);
    read().with_context(|| {
        format!("cannot use {}, where each setting is a list of words", shown(&path))
    })
}
