//! Runs Cargo on the user's project.

mod dispatcher;

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::SystemTime;

use cargo_metadata::Target;

use self::dispatcher::Dispatcher;
use crate::base::error::{Error, Result};
use crate::base::log;
use crate::base::notes::Progress;
use crate::base::options::Project;
use crate::base::process;
use crate::tools::build::{Build, Failure};
use crate::tools::cache::{hash, Cache};
use crate::tools::freshness::Freshness;
use crate::tools::rustc::{Rustc, MIR_FLAGS};

/// One more is enough for a stale build, unless another run gets in between.
const MOST_BUILDS: usize = 4;

/// What `rustc -O` does, as settings of a profile.
const OF_RUSTC_O: [&str; 6] = [
    "opt-level=3",
    "lto=false",
    "panic='unwind'",
    "debug=false",
    "debug-assertions=false",
    "overflow-checks=false",
];

/// Cargo, aimed at one binary.
pub struct Cargo {
    pub project: Project,
    pub progress: Progress,
    /// The workspace's folder.
    pub root: PathBuf,
    pub target: Target,
    /// The judge's `--cfg` arguments.
    pub conditions: Vec<String>,
    /// The compiler that it uses.
    pub rustc: Rustc,
    pub cache: Cache,
    pub checked: Checked,
}

/// The check of the original project, which is made once.
#[derive(Default)]
pub struct Checked {
    /// The compiler that build scripts should see, if it is not the one that Cargo uses.
    scripts_rustc: OnceLock<Rustc>,
    build: OnceLock<Build>,
}

/// The kind of build that Cargo is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    /// An optimised one, whose libraries rustc can link a bundle with.
    Release,
    /// One that checks for overflow, and has lines for a backtrace.
    Debug,
    /// One whose every crate has a judge's settings, whatever the project's are.
    LikeJudge,
}

impl Cargo {
    /// A command with the packages and features that the user's `cargo run` would have.
    /// Cargo joins the features of all the packages that it selects.
    pub fn command(&self, subcommand: &str) -> Command {
        let mut command = command(subcommand, &self.project);
        if let Some(package) = &self.project.package {
            command.args(["--package", package]);
        }
        for features in &self.project.features {
            command.args(["--features", features]);
        }
        command.args(self.project.all_features.then_some("--all-features"));
        command.args(self.project.no_default_features.then_some("--no-default-features"));
        command
    }

    /// Lets the build scripts of the check choose their code for this compiler.
    pub fn show_to_scripts(&self, judges: Rustc) -> Result<()> {
        // A script compiles its samples for Cargo's target, so the compiler needs that target's std.
        if judges.version()? != self.rustc.version()? && judges.host()? == self.rustc.host()? {
            self.checked.scripts_rustc.get_or_init(|| judges);
        }
        Ok(())
    }

    /// Checks the original project, once, and has rustc write out the MIR of each crate.
    pub fn check(&self) -> Result<&Build> {
        if let Some(build) = self.checked.build.get() {
            return Ok(build);
        }
        if let Some(judges) = self.checked.scripts_rustc.get() {
            match self.check_for(judges) {
                Ok(build) => return Ok(self.checked.build.get_or_init(|| build)),
                // A script may turn down an old compiler, or hide an item that the solution uses.
                // The bundle may still compile at the judge, since it has only the code in use.
                Err(cause) => {
                    log::debug(format_args!("build scripts get the local rustc: {cause}"))
                }
            }
        }
        let mut build = self.check_with_mir(None)?;
        if matches!(build.failure, Some(Failure::InLibrary(_) | Failure::Other(_))) {
            // Our flags may be the cause, and then only the comparison is lost.
            build = self.run_check(|| self.command("check"))?;
        }
        Ok(self.checked.build.get_or_init(|| build))
    }

    /// The check of the original project, if it has been made.
    pub fn finished_check(&self) -> Option<&Build> {
        self.checked.build.get()
    }

    /// A check that succeeds, and whose build scripts have seen the judge's compiler.
    fn check_for(&self, judges: &Rustc) -> Result<Build> {
        let dispatcher = Dispatcher::new(&self.rustc, judges, &self.cache)?;
        let build = self.check_with_mir(Some(&dispatcher))?;
        build.succeeded().map(|()| build)
    }

    fn check_with_mir(&self, dispatcher: Option<&Dispatcher>) -> Result<Build> {
        let start = |subcommand| {
            let mut command = self.with_flags(subcommand, &MIR_FLAGS);
            if let Some(dispatcher) = dispatcher {
                dispatcher.apply_to(&mut command);
            }
            command
        };
        let build = self.run_check(|| start("check"))?;
        if matches!(build.failure, Some(Failure::Other(_))) {
            // An older rustc, such as 1.73, writes a binary's MIR only if its libraries are built.
            return self.run_check(|| start("build"));
        }
        Ok(build)
    }

    /// Builds the binary. `arguments` go to its compiler alone.
    pub fn build(&self, profile: Profile, arguments: &[String]) -> Result<Build> {
        // The settings are Cargo's defaults, so only a project that changes them is built twice.
        let (name, settings): (_, &[_]) = match profile {
            Profile::Release => ("release", &["lto=false", "panic='unwind'"]),
            Profile::Debug => ("dev", &["debug=true", "overflow-checks=true"]),
            Profile::LikeJudge => ("release", &OF_RUSTC_O),
        };
        let mut settings =
            Vec::from_iter(settings.iter().map(|it| format!("--config=profile.{name}.{it}")));
        if profile == Profile::LikeJudge {
            // In a folder of its own, it need not wait for a check.
            settings
                .push(format!("--target-dir={}", self.cache.folder().join("like-judge").display()));
        }
        let has_flags = profile == Profile::Debug && !self.conditions.is_empty();
        let build = if has_flags || profile == Profile::LikeJudge {
            // It stands for the bundle, in which the libraries have the judge's flags too.
            settings.push(self.for_host()?);
            self.run(|| self.with_flags("rustc", &[]), name, &settings, arguments)?
        } else {
            let arguments = [&self.conditions, arguments].concat();
            self.run(|| self.command("rustc"), name, &settings, &arguments)?
        };
        build.succeeded().map(|()| build)
    }

    fn with_flags(&self, subcommand: &str, flags: &[&str]) -> Command {
        // These replace the user's own flags, which a judge does not have either.
        let flags = flags.iter().copied().chain(self.conditions.iter().map(String::as_str));
        let mut command = self.command(subcommand);
        command.env("CARGO_ENCODED_RUSTFLAGS", Vec::from_iter(flags).join("\x1f"));
        command
    }

    /// With `--target`, flags stay off build scripts and macros, and off the user's own builds.
    fn for_host(&self) -> Result<String> {
        Ok(format!("--target={}", self.rustc.host()?))
    }

    /// Checks several binaries at once, and goes on after an error. `selection` are the arguments
    /// that name them. It shares its built files with [`Cargo::check`]. `None` if the result is stale.
    pub fn check_together(
        &self,
        selection: impl IntoIterator<Item = String>,
    ) -> Result<Option<Build>> {
        let mut command = self.with_flags("check", &MIR_FLAGS);
        command.arg("--keep-going").args(selection);
        self.run_once(command, "release", &self.settings_of_check()?, &[])
    }

    fn run_check(&self, start: impl Fn() -> Command) -> Result<Build> {
        self.run(start, "release", &self.settings_of_check()?, &[])
    }

    fn settings_of_check(&self) -> Result<Vec<String>> {
        let mut settings = vec![self.for_host()?];
        // Workspaces that share a target folder would overwrite each other's files for a package of
        // one name. A setting that differs for each, and does nothing in a check, keeps them apart.
        let own = 1 + hash(&self.root) % 1_000_000;
        for (table, units) in [("", own), (".build-override", own), (".package.\"*\"", 16)] {
            settings.push(format!("--config=profile.release{table}.codegen-units={units}"));
        }
        Ok(settings)
    }

    /// Runs the command that `start` makes, and again if its result is stale.
    fn run(
        &self,
        start: impl Fn() -> Command,
        profile: &str,
        settings: &[String],
        for_rustc: &[String],
    ) -> Result<Build> {
        let kind = if self.target.is_example() { "--example" } else { "--bin" };
        for _ in 0..MOST_BUILDS {
            let mut command = start();
            command.args([kind, &self.target.name]);
            if let Some(build) = self.run_once(command, profile, settings, for_rustc)? {
                return Ok(build);
            }
        }
        Err(Error::new("Cargo's build may be older than the sources, and Cargo does not redo it")
            .help("see that the target folder can be written to, or run `cargo clean`"))
    }

    /// `None` if Cargo has reused a file that is older than its sources. The next run will not.
    fn run_once(
        &self,
        mut command: Command,
        profile: &str,
        settings: &[String],
        for_rustc: &[String],
    ) -> Result<Option<Build>> {
        let freshness = Freshness { cache: &self.cache, root: &self.root };
        command.args(["--message-format=json", "--profile", profile]);
        command.args(settings).args(freshness.arguments(profile));
        if !for_rustc.is_empty() {
            command.arg("--").args(for_rustc);
        }
        let (what, start) = ("the project with Cargo", SystemTime::now());
        let output = self.progress.if_slow("Building", what, || process::run(&mut command))?;
        let build = Build::read(&output, self.rustc.host()?);
        if freshness.is_stale(&build, profile) {
            return Ok(None);
        }
        freshness.note_inputs(&build, self.rustc.host()?, start);
        Ok(Some(build))
    }
}

pub fn command(subcommand: &str, project: &Project) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args([subcommand, "--color=never"]);
    command.args(project.offline.then_some("--offline"));
    command.args(project.locked.then_some("--locked"));
    if let Some(manifest) = &project.manifest_path {
        command.arg("--manifest-path").arg(manifest);
    }
    command
}
