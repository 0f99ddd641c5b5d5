//! Builds generators, references, checkers and interactors.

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
    /// Its own arguments, which follow those of a run.
    last_arguments: Vec<String>,
    /// A hash of how it is started, and of the environment variables that it may read.
    surroundings: u64,
}

pub struct Helpers(Vec<Helper>);

/// Every error in building a solution or a helper is wrapped in this. It holds the name.
#[derive(Debug)]
pub struct CannotBuild(String);

/// Builds the helpers while `build_solution` runs.
pub fn beside_helpers<T>(
    solution: &Solution,
    settings: &Settings,
    plans: &[FoundHelper],
    build_solution: impl FnOnce() -> Result<T>,
) -> Result<(T, Helpers)> {
    thread::scope(|scope| {
        let helpers = scope.spawn(move || Helpers::build(plans, solution, settings));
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
    /// One after another, since Cargo would make them wait for its lock.
    pub fn build(plans: &[FoundHelper], solution: &Solution, settings: &Settings) -> Result<Self> {
        let built = plans.iter().map(|plan| Helper::build(plan, solution, settings));
        let mut helpers = Self(built.collect::<Result<_>>()?);
        // Its runs share a folder, where one could spoil another's file, and so pass a wrong answer.
        helpers.take_turns(Role::Checker);
        Ok(helpers)
    }

    /// Makes each run of this helper wait until no other is under way.
    fn take_turns(&mut self, role: Role) {
        for helper in self.0.iter_mut().filter(|helper| helper.role == role) {
            helper.program.turn = Some(Default::default());
        }
    }

    /// A hash of the helpers' executables, and of how they are started. It leaves out the files
    /// that they read, such as a script, which are in the solution's record.
    pub fn identity(&self) -> u64 {
        let identity = |it: &Helper| (it.surroundings, contents_of(&it.program.path));
        hash(Vec::from_iter(self.0.iter().map(identity)))
    }

    pub fn get(&self, role: Role) -> Option<&Helper> {
        self.0.iter().find(|helper| helper.role == role)
    }
}

impl Helper {
    pub fn build(plan: &FoundHelper, solution: &Solution, settings: &Settings) -> Result<Self> {
        let _step = Step::start(format_args!("Building the {} `{}`", plan.role, plan.name));
        let built = match &plan.start {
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
        // Only its text is kept, so that it cannot pass for the solution's compile error.
        let mut program = built.map_err(|error| {
            anyhow!("{error:#}").context(CannotBuild(format!("the {} `{}`", plan.role, plan.name)))
        })?;
        // A command's first words may be an interpreter's, so a run's arguments follow them. Only a
        // Kattis validator's flags, after its script, are known to be the helper's own.
        let is_kattis = settings.checker_style == Some(CheckerStyle::Kattis)
            && matches!(plan.role, Role::Checker | Role::Interactor);
        let leading = match &plan.start {
            Start::Command(_) if is_kattis => {
                plan.arguments.iter().position(|it| is_script(it.as_ref())).map_or(0, |at| at + 1)
            }
            Start::Command(_) => plan.arguments.len(),
            _ => 0,
        };
        let (leading, last_arguments) = plan.arguments.split_at(leading);
        let last_arguments = last_arguments.to_vec();
        program.arguments.extend(leading.iter().map(OsString::from));
        program.dir = program.dir.or(plan.dir.clone());
        program.stack_bytes = Some(settings.stack_bytes());
        let files = HelperFiles::of(solution.inputs());
        let (role, name) = (plan.role, plan.name.clone());
        let surroundings = hash((role.to_string(), &name, &plan.dir, plan.variables()));
        Ok(Self { role, files, name, program, last_arguments, surroundings })
    }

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
