//! Finds the workspace and its solutions.

use crate::problem::Problem;
use crate::solution::Solution;
use anyhow::{bail, Context, Result};
use std::env;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct Workspace {
    pub root: PathBuf,
}

/// The solutions that a command works on.
#[derive(clap::Args)]
pub struct Selection {
    /// 2447, boj2447 or the problem's URL [default: the solution whose folder this is]
    problem: Option<String>,
    /// Every solution
    #[arg(long, conflicts_with = "problem")]
    all: bool,
}

impl Workspace {
    /// The workspace that the current folder is in.
    pub fn find() -> Result<Self> {
        let here = env::current_dir().context("cannot find the current folder")?;
        let is_root = |dir: &&Path| dir.join("solutions").is_dir() && has_manifest(dir);
        let root = here.ancestors().find(is_root).with_context(|| {
            let here = here.display();
            format!("{here} is not in a workspace that has a `solutions` folder")
        })?;
        Ok(Self { root: root.into() })
    }

    pub fn select(&self, selection: &Selection) -> Result<Vec<Solution>> {
        if let Some(problem) = &selection.problem {
            return Ok(vec![self.solution(problem)?]);
        }
        let mut solutions = self.solutions()?;
        if !selection.all {
            let here = env::current_dir()?;
            solutions.retain(|solution| here.starts_with(&solution.dir));
        }
        if solutions.is_empty() {
            bail!("name a problem, or use --all\n{}", self.known()?);
        }
        Ok(solutions)
    }

    /// The solution to a problem, or the one in a folder of that name.
    pub fn solution(&self, text: &str) -> Result<Solution> {
        let problem = Problem::parse(text);
        let name = match &problem {
            Ok(problem) => problem.package().into(),
            Err(_) => Path::new(text).file_name().unwrap_or_default().to_owned(),
        };
        let mut solutions = self.solutions()?.into_iter();
        match (solutions.find(|found| name == *found.name), problem) {
            (Some(solution), _) => Ok(solution),
            (None, Err(error)) => bail!("{error}\n{}", self.known()?),
            (None, Ok(problem)) => bail!(
                "there is no solution to {problem}; `cargo xtask new {problem}` starts one\n{}",
                self.known()?
            ),
        }
    }

    /// Every solution, in order of number.
    fn solutions(&self) -> Result<Vec<Solution>> {
        let mut solutions = Vec::new();
        let folders = WalkDir::new(self.root.join("solutions"));
        for entry in folders.min_depth(1).max_depth(1).sort_by_file_name() {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy();
            if name.starts_with("boj") && has_manifest(entry.path()) {
                solutions.push(Solution::at(&self.root, &name));
            }
        }
        solutions.sort_by_key(|solution| solution.name.len());
        Ok(solutions)
    }

    fn known(&self) -> Result<String> {
        let solutions = self.solutions()?;
        let names = solutions.iter().map(|solution| &solution.name["boj".len()..]);
        let names = names.collect::<Vec<_>>().join(", ");
        Ok(format!("known problems: {names}"))
    }
}

fn has_manifest(dir: &Path) -> bool {
    dir.join("Cargo.toml").is_file()
}

/// `path` from the current folder if it lies below it, and in full otherwise.
pub fn shown(path: &Path) -> std::path::Display<'_> {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display()
}
