//! Runs Cargo on the user's project.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::Target;

use crate::base::error::Result;
use crate::base::options::Project;
use crate::base::process;
use crate::base::report::Report;
use crate::tools::build::{Build, Failure};
use crate::tools::cache::hash;
use crate::tools::rustc::{Rustc, MIR_FLAGS};

/// Cargo, aimed at one binary.
pub struct Cargo {
    project: Project,
    report: Report,
    /// The workspace's folder.
    root: PathBuf,
    target: Target,
    /// The judge's `--cfg` arguments.
    pub conditions: Vec<String>,
    /// The compiler that it uses.
    pub rustc: Rustc,
    build: OnceCell<Build>,
}

impl Cargo {
    pub fn new(
        project: &Project,
        report: Report,
        root: &Path,
        target: &Target,
        conditions: Vec<String>,
    ) -> Cargo {
        let (project, root, target) = (project.clone(), root.to_owned(), target.clone());
        Cargo {
            project,
            report,
            root,
            target,
            conditions,
            rustc: Rustc::local(),
            build: OnceCell::new(),
        }
    }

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

    pub fn builds_example(&self) -> bool {
        self.target.is_example()
    }

    pub fn names_features(&self) -> bool {
        !self.project.features.is_empty()
    }

    /// Checks the original project, once, and has rustc write out the MIR of each crate.
    pub fn build(&self) -> Result<&Build> {
        if let Some(build) = self.build.get() {
            return Ok(build);
        }
        let mut build = self.run(self.with_mir("check"))?;
        if matches!(build.failure, Some(Failure::Other(_))) {
            // An older rustc, such as 1.73, writes a binary's MIR only if its libraries are built.
            build = self.run(self.with_mir("build"))?;
        }
        if matches!(build.failure, Some(Failure::InLibrary(_) | Failure::Other(_))) {
            // Our flags may be the cause, and then only the comparison is lost.
            build = self.run(self.command("check"))?;
        }
        Ok(self.build.get_or_init(|| build))
    }

    fn with_mir(&self, subcommand: &str) -> Command {
        // These replace the user's own flags, which a judge does not have either.
        let flags = MIR_FLAGS.into_iter().chain(self.conditions.iter().map(String::as_str));
        let mut command = self.command(subcommand);
        command.env("CARGO_ENCODED_RUSTFLAGS", Vec::from_iter(flags).join("\x1f"));
        command
    }

    fn run(&self, mut command: Command) -> Result<Build> {
        // With `--target`, flags stay off build scripts and macros.
        let host = self.rustc.host()?;
        command.args(["--release", "--message-format=json", "--target", &host]);
        command
            .args([if self.builds_example() { "--example" } else { "--bin" }, &self.target.name]);
        // Workspaces that share a target folder would overwrite each other's files for a package of
        // one name. A setting that differs for each, and does nothing in a check, keeps them apart.
        let own = 1 + hash(&self.root) % 1_000_000;
        for (table, units) in [("", own), (".build-override", own), (".package.\"*\"", 16)] {
            command.arg(format!("--config=profile.release{table}.codegen-units={units}"));
        }
        let what = "the project with Cargo";
        let output = self.report.if_slow("Building", what, || process::run(&mut command))?;
        Ok(Build::read(&output, &host))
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
