//! Finds the helpers: the programs that help to judge a solution, such as a checker or a generator.
//!
//! The user names a helper with a flag or in `problem.toml`, or a problem package names it. The
//! name may be a binary of the project, a source file, a folder or a command line. This module
//! turns it into a [`FoundHelper`], which says how to build and start the program. It builds
//! nothing, so a mistyped name is reported before any compiler runs. `build/helper.rs` does the
//! building.
//!
//! `sources.rs` recognizes source files and scripts, and `archived.rs` handles the programs of
//! testcase.ac. `files.rs` records the files that a helper depends on, so that editing one
//! invalidates a result, and `named.rs` finds those files in the helper's code.

mod archived;
mod files;
mod named;
mod sources;

pub use files::HelperFiles;
pub use sources::{is_c, is_rust, is_script, CSources, Dialect};

use crate::project::{nearest, HelperSpec, Repository, Runnable, Solution, SETTINGS_FILE};
use crate::text::{printable, shown};
use anyhow::{bail, ensure, Context, Result};
use std::path::{Path, PathBuf};
use std::{env, fmt};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Prints an input for a given seed.
    Generator,
    /// A trusted solution, which gives the answer for an input.
    Reference,
    /// Decides whether an output is right.
    Checker,
    /// Talks with the solution in an interactive problem.
    Interactor,
    /// Checks that an input is valid. Only archives have validators.
    Validator,
}

/// A helper that has been located, but not built yet.
pub struct FoundHelper {
    pub role: Role,
    /// The name that messages use.
    pub name: String,
    pub start: Start,
    pub arguments: Vec<String>,
    /// The working directory. It is `None` for a package's or an archive's helper, which runs in a
    /// temporary folder so that it cannot write into the download.
    pub dir: Option<PathBuf>,
}

/// What kind of program a helper is, which decides how it is built and started.
pub enum Start {
    /// A binary of the user's Cargo project.
    Binary(Box<Runnable>),
    /// An executable that can be started as it is.
    Command(PathBuf),
    Interpreted {
        interpreter: PathBuf,
        script: PathBuf,
    },
    /// C or C++ sources.
    Compiled(CSources),
    /// A standalone Rust file, which is not a Cargo target.
    LooseRust(PathBuf),
    /// A Kattis validator's folder, with a `build` script, a `run` script or both.
    Scripts(PathBuf),
}

impl Repository {
    /// Finds the solution's checker and interactor, where it has them. A checker that was typed on
    /// the command line replaces the one in the settings.
    pub(crate) fn jury(
        &self,
        solution: &Solution,
        typed_checker: Option<&str>,
    ) -> Result<Vec<FoundHelper>> {
        let checker = self.helper(solution, Role::Checker, typed_checker)?;
        let interactor = self.helper(solution, Role::Interactor, None)?;
        Ok(checker.into_iter().chain(interactor).collect())
    }

    /// Finds the solution's helper for `role`: the one that was `typed` on the command line, or
    /// else the one in the settings. Adds its files to the solution's record of inputs.
    pub(crate) fn helper(
        &self,
        solution: &Solution,
        role: Role,
        typed: Option<&str>,
    ) -> Result<Option<FoundHelper>> {
        let target = &solution.target;
        let mut folders = vec![target.samples_dir(), target.dir().into(), self.root.clone()];
        let stored = match role {
            Role::Generator => &solution.stored.generator,
            Role::Reference => &solution.stored.reference,
            Role::Checker => &solution.stored.checker,
            Role::Interactor => &solution.stored.interactor,
            Role::Validator => &None,
        };
        let naming = match (typed, stored) {
            (Some(text), _) => {
                folders.insert(0, env::current_dir()?);
                HelperSpec::Text(text.into())
            }
            (None, Some(naming)) => naming.clone(),
            (None, None) => return Ok(None),
        };
        let found = self.resolve_helper(target, role, &naming, &folders);
        found.iter().for_each(|helper| helper.note_files(&solution.inputs()));
        found.map(Some).with_context(|| match (typed, &naming) {
            (Some(_), _) => format!("cannot use the {role}"),
            // A package names its helpers by their full paths.
            (None, HelperSpec::Words(words))
                if words.iter().any(|it| Path::new(it).is_absolute()) =>
            {
                format!("cannot use the {role} {}", words.join(" "))
            }
            (None, HelperSpec::Archived(program)) => {
                format!("cannot use the {role} {}", shown(&program.path))
            }
            (None, _) => {
                let path = target.samples_dir().join(SETTINGS_FILE);
                format!("cannot use the {role} in {}", shown(&path))
            }
        })
    }

    /// Works out which program `naming` means, and its arguments. The helper runs in the first of
    /// `folders` that contains a file that the command names.
    fn resolve_helper(
        &self,
        of: &Runnable,
        role: Role,
        naming: &HelperSpec,
        folders: &[PathBuf],
    ) -> Result<FoundHelper> {
        let words = match naming {
            HelperSpec::Archived(program) => {
                return FoundHelper::of_archive(role, program, &self.root)
            }
            HelperSpec::Words(words) => words.clone(),
            HelperSpec::Text(path) if folders.iter().any(|it| it.join(path).is_file()) => {
                vec![path.clone()]
            }
            HelperSpec::Text(line) => split(line)?,
        };
        let (first, arguments) = words.split_first().context("it is empty")?;
        let has_file = |folder: &&PathBuf| {
            let mut relative = words.iter().filter(|word| Path::new(word).is_relative());
            relative.any(|word| folder.join(word).is_file())
        };
        let mut usable = folders.iter().filter(|folder| folder.is_dir());
        let dir = usable.clone().find(has_file).or(usable.next()).unwrap_or(&self.root);
        let binary = match naming {
            HelperSpec::Words(_) if !is_rust(first.as_ref()) => None,
            _ => self.project_binary(of, first, dir)?,
        };
        let start = match binary {
            Some(target) => Start::Binary(target.clone().into()),
            None => self.command(first, arguments, dir, folders)?,
        };
        // A package's helper has a full path, perhaps in a temporary folder, so show only its name.
        let file = Path::new(first).file_name().filter(|_| Path::new(first).is_absolute());
        let title = file.map_or(first.into(), |name| name.to_string_lossy().into_owned());
        let name = printable(&[&[title], arguments].concat().join(" "));
        let is_a_packages = file.is_some() && !folders.iter().any(|it| has_file(&it));
        let dir = (!is_a_packages).then(|| dir.clone());
        Ok(FoundHelper { role, name, start, arguments: arguments.into(), dir })
    }

    /// Resolves a command's first word to an executable on `PATH` or in `dir`, or else to a source.
    fn command(
        &self,
        first: &str,
        arguments: &[String],
        dir: &Path,
        folders: &[PathBuf],
    ) -> Result<Start> {
        // An interpreter whose script is missing exits with a code that would look like a verdict.
        if let Some(script) = arguments.first().filter(|word| is_script(Path::new(word))) {
            ensure!(dir.join(script).exists(), "there is no {}", shown(&dir.join(script)));
        }
        let found = which::which_in(first, env::var_os("PATH"), dir);
        let found =
            found.or_else(|_| which::which_in(Path::new(".").join(first), None::<&str>, dir));
        if let Some(executable) =
            found.as_ref().ok().filter(|it| sources::is_directly_executable(it))
        {
            return Ok(Start::Command(executable.clone()));
        }
        let mut paths = found.into_iter().chain(folders.iter().map(|folder| folder.join(first)));
        let Some(path) = paths.find(|path| path.exists()) else {
            bail!("no binary or command is named {first:?}{}", self.names_like(first));
        };
        sources::start_of(&path, folders)?.with_context(|| {
            format!("{first} cannot be run; name its interpreter, or make it executable")
        })
    }

    /// Finds the project's binary that `word` names, by its name or by its source file. A binary in
    /// the same package as `other` is preferred.
    fn project_binary(
        &self,
        other: &Runnable,
        word: &str,
        dir: &Path,
    ) -> Result<Option<&Runnable>> {
        let is_source = |target: &&Runnable| {
            same_file::is_same_file(&target.source, dir.join(word)).unwrap_or(false)
        };
        if is_rust(word.as_ref()) {
            return Ok(self.targets.iter().find(is_source));
        }
        let is_neighbour = |it: &&Runnable| it.package.id == other.package.id && it.name == word;
        self.targets.iter().find(is_neighbour).map_or_else(|| self.named(word), |it| Ok(Some(it)))
    }

    /// Returns a line that suggests binaries with similar names, or an empty string.
    fn names_like(&self, mistyped: &str) -> String {
        let names = self.targets.iter().map(|target| target.name.as_str());
        nearest(mistyped, names).map(|line| format!("\n{line}")).unwrap_or_default()
    }
}

/// Splits a command line into words. Quotes group words, and nothing is expanded.
fn split(line: &str) -> Result<Vec<String>> {
    // On Windows a backslash separates folders, and is not an escape.
    let escaped = if cfg!(windows) { line.replace('\\', r"\\") } else { line.into() };
    shlex::split(&escaped).with_context(|| format!("a quote is not closed in {line:?}"))
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
        })
    }
}
