//! Runs Cargo on the user's project.

use std::cell::OnceCell;
use std::path::Path;
use std::process::{Command, Output};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message, PackageId, Target};

use crate::base::error::{Error, Result};
use crate::base::options::Project;
use crate::base::process::{self, complaint};
use crate::base::report::Report;
use crate::tools::rustc::Rustc;

/// Cargo, aimed at one binary.
pub struct Cargo {
    project: Project,
    report: Report,
    target: Target,
    build: OnceCell<Build>,
}

/// What `cargo check` left behind, even if it failed.
#[derive(Default)]
pub struct Build {
    pub artifacts: Vec<Artifact>,
    /// A run for the program comes before a run of the same script for a build tool.
    pub scripts: Vec<BuildScript>,
    failure: Option<String>,
}

impl Cargo {
    pub fn new(project: &Project, report: Report, target: &Target) -> Cargo {
        Cargo { project: project.clone(), report, target: target.clone(), build: OnceCell::new() }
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

    /// Checks the original project, once, and only if some stage needs what that makes.
    pub fn build(&self) -> Result<&Build> {
        if let Some(build) = self.build.get() {
            return Ok(build);
        }
        let mut command = self.command("check");
        command.args(["--release", "--keep-going", "--message-format=json"]);
        command
            .args([if self.builds_example() { "--example" } else { "--bin" }, &self.target.name]);
        let what = "the project with `cargo check`";
        let mut build =
            Build::read(&self.report.if_slow("Building", what, || process::run(&mut command))?);
        let scripts = &build.scripts;
        if (0..scripts.len())
            .any(|at| scripts[..at].iter().any(|it| it.package_id == scripts[at].package_id))
        {
            // A crate that a build script also uses has run its own script twice, maybe with other
            // features. Only with `--target` does the folder tell which run is the program's.
            let host = Rustc::local().host()?;
            command.args(["--target", &host]);
            build =
                Build::read(&self.report.if_slow("Building", what, || process::run(&mut command))?);
            build.scripts.sort_by_key(|script| !script.out_dir.iter().any(|part| part == host));
        }
        Ok(self.build.get_or_init(|| build))
    }
}

impl Build {
    fn read(output: &Output) -> Build {
        let mut build = Build::default();
        let mut errors = String::new();
        for message in Message::parse_stream(&output.stdout[..]).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => build.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => build.scripts.push(script),
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    errors += &said.message.rendered.unwrap_or(said.message.message);
                }
                _ => {}
            }
        }
        if !output.status.success() {
            let errors = if errors.is_empty() { complaint(output) } else { errors };
            // Of a macro or a build script, "panicked" would read as a crash of the bundler.
            let errors = errors.replace("panicked", "raised a panic");
            build.failure = Some(errors.trim_start_matches("error: ").trim_end().to_owned());
        }
        build
    }

    /// Fails with the compiler's own messages if the original project does not build.
    pub fn succeeded(&self) -> Result<()> {
        match &self.failure {
            Some(errors) => Err(Error::compile(format!("the project does not compile\n{errors}"))),
            None => Ok(()),
        }
    }

    /// The file to pass to `--extern` when checking code that uses this package.
    pub fn library(&self, package: &PackageId) -> Option<&Path> {
        let libraries = self.libraries(package);
        // A copy that was built for a build script has two files, and may have other features.
        Some(libraries.min_by_key(|artifact| artifact.filenames.len())?.filenames[0].as_std_path())
    }

    pub fn libraries<'a>(&'a self, package: &PackageId) -> impl Iterator<Item = &'a Artifact> {
        let package = package.clone();
        self.artifacts.iter().filter(move |Artifact { package_id, target, filenames, .. }| {
            *package_id == package
                && !target.is_bin()
                && !target.is_example()
                && !target.is_custom_build()
                && !filenames.is_empty()
        })
    }

    /// Gives `rustc` these packages under these names, and lets it find what they depend on.
    pub fn extern_arguments<'a>(
        &self,
        externs: impl Iterator<Item = (&'a str, &'a PackageId)>,
    ) -> Vec<String> {
        let libraries = self.artifacts.iter().filter(|artifact| !artifact.target.is_custom_build());
        let folders = libraries.flat_map(|artifact| artifact.filenames.first()?.parent());
        let mut arguments: Vec<_> =
            folders.map(|folder| format!("-Ldependency={folder}")).collect();
        arguments.sort();
        arguments.dedup();
        let files = externs.filter_map(|(name, package)| Some((name, self.library(package)?)));
        arguments.extend(files.map(|(name, file)| format!("--extern={name}={}", file.display())));
        arguments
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
