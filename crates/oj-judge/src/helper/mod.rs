//! The programs that help to judge a solution, and how the user names them.

mod archived;
mod files;
mod named;
mod sources;

pub use files::HelperFiles;
pub use sources::{is_c, is_rust, is_script, CSources, Dialect};

use crate::project::{nearest, Naming, Repository, Runnable, Solution, SETTINGS_FILE};
use crate::text::{printable, shown};
use anyhow::{bail, ensure, Context, Result};
use std::path::{Path, PathBuf};
use std::{env, fmt};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Generator,
    Reference,
    Checker,
    Interactor,
    /// It checks an input. Only an archive has one.
    Validator,
}

/// A helper that has been found, and is yet to be built.
pub struct FoundHelper {
    pub role: Role,
    /// What messages call it.
    pub name: String,
    pub start: Start,
    pub arguments: Vec<String>,
    /// Where it runs. A package's own has none, and so cannot write into the download.
    pub dir: Option<PathBuf>,
}

pub enum Start {
    Binary(Box<Runnable>),
    Command(PathBuf),
    Interpreted {
        interpreter: PathBuf,
        script: PathBuf,
    },
    Compiled(CSources),
    /// A Rust file that is no program of the project.
    LooseRust(PathBuf),
    /// A folder with the scripts `build` and `run`, or one of them.
    Scripts(PathBuf),
}

impl Repository {
    /// The checker and the interactor, of those that the solution has. A checker that was typed on
    /// the command line takes the place of the stored one.
    pub(crate) fn jury(
        &self,
        solution: &Solution,
        typed_checker: Option<&str>,
    ) -> Result<Vec<FoundHelper>> {
        let checker = self.helper(solution, Role::Checker, typed_checker)?;
        let interactor = self.helper(solution, Role::Interactor, None)?;
        Ok(checker.into_iter().chain(interactor).collect())
    }

    /// The solution's helper in this role: the one that was `typed`, or else the stored one.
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
                Naming::Text(text.into())
            }
            (None, Some(naming)) => naming.clone(),
            (None, None) => return Ok(None),
        };
        let plan = self.plan(target, role, &naming, &folders);
        plan.iter().for_each(|helper| helper.note_files(&solution.inputs()));
        plan.map(Some).with_context(|| match (typed, &naming) {
            (Some(_), _) => format!("cannot use the {role}"),
            // A package names its helpers by their full paths.
            (None, Naming::Words(words)) if words.iter().any(|it| Path::new(it).is_absolute()) => {
                format!("cannot use the {role} {}", words.join(" "))
            }
            (None, Naming::Archived(program)) => {
                format!("cannot use the {role} {}", shown(&program.path))
            }
            (None, _) => {
                let path = target.samples_dir().join(SETTINGS_FILE);
                format!("cannot use the {role} in {}", shown(&path))
            }
        })
    }

    /// A command runs in the first of `folders` that has a file that it names.
    fn plan(
        &self,
        of: &Runnable,
        role: Role,
        naming: &Naming,
        folders: &[PathBuf],
    ) -> Result<FoundHelper> {
        let words = match naming {
            Naming::Archived(program) => return FoundHelper::of_archive(role, program, &self.root),
            Naming::Words(words) => words.clone(),
            Naming::Text(path) if folders.iter().any(|it| it.join(path).is_file()) => {
                vec![path.clone()]
            }
            Naming::Text(line) => split(line)?,
        };
        let (first, arguments) = words.split_first().context("it is empty")?;
        let has_file = |folder: &&PathBuf| {
            let mut relative = words.iter().filter(|word| Path::new(word).is_relative());
            relative.any(|word| folder.join(word).is_file())
        };
        let mut usable = folders.iter().filter(|folder| folder.is_dir());
        let dir = usable.clone().find(has_file).or(usable.next()).unwrap_or(&self.root);
        let binary = match naming {
            Naming::Words(_) if !is_rust(first.as_ref()) => None,
            _ => self.beside(of, first, dir)?,
        };
        let start = match binary {
            Some(target) => Start::Binary(target.clone().into()),
            None => self.command(first, arguments, dir, folders)?,
        };
        // A package's helper has a whole path, which may be in a temporary folder.
        let file = Path::new(first).file_name().filter(|_| Path::new(first).is_absolute());
        let title = file.map_or(first.into(), |name| name.to_string_lossy().into_owned());
        let name = printable(&[&[title], arguments].concat().join(" "));
        let is_a_packages = file.is_some() && !folders.iter().any(|it| has_file(&it));
        let dir = (!is_a_packages).then(|| dir.clone());
        Ok(FoundHelper { role, name, start, arguments: arguments.into(), dir })
    }

    /// What a command starts.
    fn command(
        &self,
        first: &str,
        arguments: &[String],
        dir: &Path,
        folders: &[PathBuf],
    ) -> Result<Start> {
        // An interpreter that lacks its script exits with a status that would pass for a verdict.
        if let Some(script) = arguments.first().filter(|word| is_script(Path::new(word))) {
            ensure!(dir.join(script).exists(), "there is no {}", shown(&dir.join(script)));
        }
        let found = which::which_in(first, env::var_os("PATH"), dir);
        let found =
            found.or_else(|_| which::which_in(Path::new(".").join(first), None::<&str>, dir));
        if let Some(executable) = found.as_ref().ok().filter(|it| sources::starts_itself(it)) {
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

    /// The program that `word` names, by its name or its source. One of `other`'s package wins.
    fn beside(&self, other: &Runnable, word: &str, dir: &Path) -> Result<Option<&Runnable>> {
        let is_source = |target: &&Runnable| {
            same_file::is_same_file(&target.source, dir.join(word)).unwrap_or(false)
        };
        if is_rust(word.as_ref()) {
            return Ok(self.targets.iter().find(is_source));
        }
        let is_neighbour = |it: &&Runnable| it.package.id == other.package.id && it.name == word;
        self.targets.iter().find(is_neighbour).map_or_else(|| self.named(word), |it| Ok(Some(it)))
    }

    fn names_like(&self, mistyped: &str) -> String {
        let names = self.targets.iter().map(|target| target.name.as_str());
        nearest(mistyped, names).map(|line| format!("\n{line}")).unwrap_or_default()
    }
}

/// The words of a command line. Quotes group words, and nothing is expanded.
fn split(line: &str) -> Result<Vec<String>> {
    // On Windows a backslash is part of a path.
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
