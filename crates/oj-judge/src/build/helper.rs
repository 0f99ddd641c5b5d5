//! Builds helpers: generators, references, checkers, interactors and validators.

use super::{foreign, join, with_cargo, with_rustc};
use crate::helper::{is_script, FoundHelper, HelperFiles, Role, Start};
use crate::process::Program;
use crate::progress::Step;
use crate::project::{CheckerStyle, Settings, Solution};
use anyhow::{anyhow, Result};
use oj_bundler::{contents_of, hash, Profile};
use std::ffi::OsString;
use std::{fmt, thread};

/// A helper that is ready to run.
pub struct Helper {
    pub role: Role,
    pub files: HelperFiles,
    name: String,
    program: Program,
    /// The helper's own arguments. They come after the arguments of a run, such as a checker's
    /// files.
    last_arguments: Vec<String>,
    /// A hash of how the helper is started, and of the environment variables that it may read.
    surroundings: u64,
}

/// The helpers that a command uses for one solution.
pub struct Helpers(Vec<Helper>);

/// The context that is added to every error in building a solution or a helper. It holds the name
/// of what was being built.
#[derive(Debug)]
pub struct CannotBuild(String);

/// Builds the helpers on another thread while `build_solution` runs, and returns both results.
pub fn beside_helpers<T>(
    solution: &Solution,
    settings: &Settings,
    found: &[FoundHelper],
    build_solution: impl FnOnce() -> Result<T>,
) -> Result<(T, Helpers)> {
    thread::scope(|scope| {
        let helpers = scope.spawn(move || Helpers::build(found, solution, settings));
        let built = build_solution();
        let helpers = join(helpers);
        Ok((built?, helpers?))
    })
}

impl CannotBuild {
    pub fn solution(solution: &Solution) -> Self {
        Self(solution.name.clone())
    }
}

impl Helpers {
    /// Builds the helpers one after another, since parallel Cargo builds would wait for its lock.
    pub fn build(found: &[FoundHelper], solution: &Solution, settings: &Settings) -> Result<Self> {
        let built = found.iter().map(|found| Helper::build(found, solution, settings));
        let mut helpers = Self(built.collect::<Result<_>>()?);
        // A checker's runs share a folder. In parallel, one run could overwrite another's file, and
        // so accept a wrong answer.
        helpers.serialize_runs(Role::Checker);
        Ok(helpers)
    }

    /// Makes the runs of the helper in `role` happen one at a time.
    fn serialize_runs(&mut self, role: Role) {
        for helper in self.0.iter_mut().filter(|helper| helper.role == role) {
            helper.program.run_lock = Some(Default::default());
        }
    }

    /// Returns a hash of the helpers' executables, and of how they are started. Files that they
    /// read, such as a script, are left out, since those are in the solution's record of inputs.
    pub fn identity(&self) -> u64 {
        let identity = |it: &Helper| (it.surroundings, contents_of(&it.program.path));
        hash(Vec::from_iter(self.0.iter().map(identity)))
    }

    pub fn get(&self, role: Role) -> Option<&Helper> {
        self.0.iter().find(|helper| helper.role == role)
    }
}

impl Helper {
    pub fn build(found: &FoundHelper, solution: &Solution, settings: &Settings) -> Result<Self> {
        let _step = Step::start(format_args!("Building the {} `{}`", found.role, found.name));
        let built = match &found.start {
            Start::Command(path) => Ok(Program::from(path)),
            Start::Interpreted { interpreter, script } => {
                Ok(Program { arguments: vec![script.into()], ..Program::from(interpreter) })
            }
            Start::Binary(target) => {
                with_cargo(solution, target, Profile::Release, settings).map(|it| it.0)
            }
            Start::Compiled(sources) => foreign::compile(sources, solution, settings),
            Start::LooseRust(source) => with_rustc(source, solution, settings),
            Start::Scripts(folder) => foreign::with_scripts(folder),
        };
        // Keep only the error's text, so that it is not mistaken for the solution's compile error.
        let mut program = built.map_err(|error| {
            anyhow!("{error:#}")
                .context(CannotBuild(format!("the {} `{}`", found.role, found.name)))
        })?;
        // In a command such as `python3 check.py`, the words must come before a run's arguments.
        // Only the flags after a Kattis validator's script are known to belong at the end.
        let is_kattis = settings.checker_style == Some(CheckerStyle::Kattis)
            && matches!(found.role, Role::Checker | Role::Interactor);
        let leading = match &found.start {
            Start::Command(_) if is_kattis => {
                found.arguments.iter().position(|it| is_script(it.as_ref())).map_or(0, |at| at + 1)
            }
            Start::Command(_) => found.arguments.len(),
            _ => 0,
        };
        let (leading, last_arguments) = found.arguments.split_at(leading);
        let last_arguments = last_arguments.to_vec();
        program.arguments.extend(leading.iter().map(OsString::from));
        program.dir = program.dir.or(found.dir.clone());
        program.stack_bytes = Some(settings.stack_bytes());
        let files = HelperFiles::of(solution.inputs());
        let (role, name) = (found.role, found.name.clone());
        let surroundings = hash((role.to_string(), &name, &found.dir, found.variables()));
        Ok(Self { role, files, name, program, last_arguments, surroundings })
    }

    /// Returns the program for one run, such as a checker with the paths of its files.
    pub fn with_arguments(&self, arguments: impl IntoIterator<Item = OsString>) -> Program {
        let mut program = self.program.clone();
        program.arguments.extend(arguments);
        program.arguments.extend(self.last_arguments.iter().map(OsString::from));
        program
    }
}

impl fmt::Display for Helper {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the {} `{}`", self.role, self.name)
    }
}

impl fmt::Display for CannotBuild {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cannot build {}", self.0)
    }
}
