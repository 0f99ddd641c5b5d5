//! Runs Cargo on the user's project, to check it or to build it.
//!
//! "The check" is a `cargo check` of the original project. It runs build scripts, builds procedural
//! macros, and writes the MIR that the bundle is later compared with.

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
use crate::tools::freshness::{BuildState, Freshness};
use crate::tools::rustc::{Rustc, MIR_FLAGS};

/// How many times Cargo is run before a stale build becomes an error. One rebuild is enough, unless
/// another process builds in between.
const MAX_BUILDS: usize = 4;

/// The profile settings that make Cargo compile as a plain `rustc -O` does.
const RUSTC_O_SETTINGS: [&str; 6] = [
    "opt-level=3",
    "lto=false",
    "panic='unwind'",
    "debug=false",
    "debug-assertions=false",
    "overflow-checks=false",
];

/// Runs Cargo commands for one binary of the project.
pub struct Cargo {
    pub project: Project,
    pub progress: Progress,
    /// The root folder of the workspace.
    pub root: PathBuf,
    pub target: Target,
    /// The judge's `--cfg` arguments.
    pub conditions: Vec<String>,
    /// The compiler that Cargo uses.
    pub rustc: Rustc,
    pub cache: Cache,
    pub checked: CheckState,
}

/// The state of the check of the original project, which runs at most once.
#[derive(Default)]
pub struct CheckState {
    /// The compiler that build scripts should see, if it differs from the compiler that Cargo uses.
    scripts_rustc: OnceLock<Rustc>,
    build: OnceLock<Build>,
}

/// The kind of build that Cargo is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    /// An optimised build, whose libraries rustc can link into a bundle.
    Release,
    /// A debug build, with overflow checks and with line numbers for backtraces.
    Debug,
    /// A build in which every crate has a judge's settings, whatever the project's profile says.
    LikeJudge,
}

impl Cargo {
    /// Returns a Cargo command that selects the same packages and features as the user's
    /// `cargo run` would. The selection matters, since Cargo unifies the features of all selected
    /// packages.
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

    /// Arranges for build scripts to see the compiler `judges` during the check, so that they
    /// choose code for it. Does nothing if it has the local rustc's version, or a different host.
    pub fn show_to_scripts(&self, judges: Rustc) -> Result<()> {
        // A build script compiles its samples for Cargo's target, so the judge's compiler must have
        // that target's standard library.
        if judges.version()? != self.rustc.version()? && judges.host()? == self.rustc.host()? {
            self.checked.scripts_rustc.get_or_init(|| judges);
        }
        Ok(())
    }

    /// Checks the original project and has rustc write the MIR of each crate. Later calls return
    /// the same result. A compile error is reported in the `Build`, and not as an `Err`.
    pub fn check(&self) -> Result<&Build> {
        if let Some(build) = self.checked.build.get() {
            return Ok(build);
        }
        if let Some(judges) = self.checked.scripts_rustc.get() {
            match self.check_for(judges) {
                Ok(build) => return Ok(self.checked.build.get_or_init(|| build)),
                // A build script may reject an old compiler, or hide an item that the solution
                // uses. The bundle may still compile at the judge, since it has only the code in
                // use. So the check is repeated with the local rustc.
                Err(cause) => {
                    log::debug(format_args!("build scripts get the local rustc: {cause}"))
                }
            }
        }
        let mut build = self.check_with_mir(None)?;
        if matches!(build.failure, Some(Failure::InLibrary(_) | Failure::Other(_))) {
            // The MIR flags may have caused the failure, so try without them. If that works, only
            // the comparison with Cargo's build is lost.
            build = self.run_check(|| self.command("check"))?;
        }
        Ok(self.checked.build.get_or_init(|| build))
    }

    /// Returns the result of `check` if that has run, without starting it.
    pub fn finished_check(&self) -> Option<&Build> {
        self.checked.build.get()
    }

    /// Runs a check in which build scripts see the compiler `judges`. Fails if the check does.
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

    /// Builds the binary. `arguments` are passed to rustc for the binary only, not for its
    /// libraries.
    pub fn build(&self, profile: Profile, arguments: &[String]) -> Result<Build> {
        // These settings are Cargo's defaults, so the user's own build is reused unless the project
        // overrides them.
        let (name, settings): (_, &[_]) = match profile {
            Profile::Release => ("release", &["lto=false", "panic='unwind'"]),
            Profile::Debug => ("dev", &["debug=true", "overflow-checks=true"]),
            Profile::LikeJudge => ("release", &RUSTC_O_SETTINGS),
        };
        let mut settings =
            Vec::from_iter(settings.iter().map(|it| format!("--config=profile.{name}.{it}")));
        if profile == Profile::LikeJudge {
            // With its own target folder, this build need not wait for the lock that a check holds.
            settings
                .push(format!("--target-dir={}", self.cache.folder().join("like-judge").display()));
        }
        let has_flags = profile == Profile::Debug && !self.conditions.is_empty();
        let build = if has_flags || profile == Profile::LikeJudge {
            // This build stands in for the bundle, where library code gets the judge's flags too.
            settings.push(self.for_host()?);
            self.run(|| self.with_flags("rustc", &[]), name, &settings, arguments)?
        } else {
            let arguments = [&self.conditions, arguments].concat();
            self.run(|| self.command("rustc"), name, &settings, &arguments)?
        };
        build.succeeded().map(|()| build)
    }

    /// Returns a Cargo command that compiles every crate with `flags` and the judge's `--cfg`s.
    fn with_flags(&self, subcommand: &str, flags: &[&str]) -> Command {
        // The variable replaces the user's own rustflags, which a judge does not have either.
        let flags = flags.iter().copied().chain(self.conditions.iter().map(String::as_str));
        let mut command = self.command(subcommand);
        command.env("CARGO_ENCODED_RUSTFLAGS", Vec::from_iter(flags).join("\x1f"));
        command
    }

    /// Returns `--target=<host>`. With an explicit target, Cargo does not pass rustflags to build
    /// scripts and procedural macros, and keeps the output apart from the user's own builds.
    fn for_host(&self) -> Result<String> {
        Ok(format!("--target={}", self.rustc.host()?))
    }

    /// Checks several binaries in one run of Cargo, and keeps going after an error. `selection` is
    /// the arguments that name the binaries. [`Cargo::check`] can reuse the built files. Returns
    /// `None` if the build is stale.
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
        // Workspaces that share a target folder would overwrite each other's files for packages of
        // the same name. A different `codegen-units` for each workspace keeps the files apart, and
        // has no other effect on a check.
        let own = 1 + hash(&self.root) % 1_000_000;
        for (table, units) in [("", own), (".build-override", own), (".package.\"*\"", 16)] {
            settings.push(format!("--config=profile.release{table}.codegen-units={units}"));
        }
        Ok(settings)
    }

    /// Runs the command that `start` makes on the binary, and repeats it while the build is stale.
    fn run(
        &self,
        start: impl Fn() -> Command,
        profile: &str,
        settings: &[String],
        for_rustc: &[String],
    ) -> Result<Build> {
        let kind = if self.target.is_example() { "--example" } else { "--bin" };
        for _ in 0..MAX_BUILDS {
            let mut command = start();
            command.args([kind, &self.target.name]);
            if let Some(build) = self.run_once(command, profile, settings, for_rustc)? {
                return Ok(build);
            }
        }
        Err(Error::new("Cargo's build may be older than the sources, and Cargo does not redo it")
            .help("see that the target folder can be written to, or run `cargo clean`"))
    }

    /// Runs Cargo once. Returns `None` if Cargo reused a file whose sources have changed, in which
    /// case the next run will rebuild that file.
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
        if freshness.record_and_invalidate(&build, profile) == BuildState::Stale {
            return Ok(None);
        }
        freshness.note_inputs(&build, self.rustc.host()?, start);
        Ok(Some(build))
    }
}

/// Returns a Cargo command with the project's manifest path, `--offline` and `--locked`.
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
