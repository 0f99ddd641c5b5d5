//! Runs Cargo on the user's project.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message, PackageId, Target};

use crate::base::error::{Error, Result};
use crate::base::options::Project;
use crate::base::process::{self, complaint};
use crate::base::report::Report;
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

/// What `cargo check` left behind, even if it failed.
#[derive(Default)]
pub struct Build {
    pub artifacts: Vec<Artifact>,
    /// A run for the program comes before a run of the same script for a build tool.
    pub scripts: Vec<BuildScript>,
    failure: Option<Failure>,
}

enum Failure {
    /// With the compiler's messages.
    InBinary(String),
    InLibrary(String),
    /// With Cargo's own.
    Other(String),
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
        // These replace the user's own flags, which a judge does not have either.
        let flags = MIR_FLAGS.into_iter().chain(self.conditions.iter().map(String::as_str));
        let mut command = self.command("check");
        command.env("CARGO_ENCODED_RUSTFLAGS", Vec::from_iter(flags).join("\x1f"));
        let mut build = self.check(command)?;
        if matches!(build.failure, Some(Failure::InLibrary(_) | Failure::Other(_))) {
            // Our flags may be the cause, and then only the comparison is lost.
            build = self.check(self.command("check"))?;
        }
        Ok(self.build.get_or_init(|| build))
    }

    fn check(&self, mut command: Command) -> Result<Build> {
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
        let what = "the project with `cargo check`";
        let output = self.report.if_slow("Building", what, || process::run(&mut command))?;
        let mut build = Build::read(&output);
        // A crate that a build script also uses has run its own script twice, maybe with other features.
        build.scripts.sort_by_key(|script| !script.out_dir.iter().any(|part| part == host));
        Ok(build)
    }
}

impl Build {
    fn read(output: &Output) -> Build {
        let mut build = Build::default();
        let (mut errors, mut is_in_binary) = (String::new(), false);
        for message in Message::parse_stream(&output.stdout[..]).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => build.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => build.scripts.push(script),
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    let is_binary = said.target.is_bin() || said.target.is_example();
                    is_in_binary |= is_binary && !said.message.spans.is_empty();
                    errors += &said.message.rendered.unwrap_or(said.message.message);
                }
                _ => {}
            }
        }
        // Of a macro or a build script, "panicked" would read as a crash of the bundler.
        let tidy = |said: &str| {
            said.trim_start_matches("error: ").trim_end().replace("panicked", "raised a panic")
        };
        build.failure = if output.status.success() {
            None
        } else if errors.is_empty() {
            Some(Failure::Other(tidy(&complaint(output))))
        } else if is_in_binary {
            Some(Failure::InBinary(tidy(&errors)))
        } else {
            Some(Failure::InLibrary(tidy(&errors)))
        };
        build
    }

    /// Fails with the compiler's own messages if the original project does not build.
    pub fn succeeded(&self) -> Result<()> {
        match &self.failure {
            Some(Failure::InBinary(errors) | Failure::InLibrary(errors)) => {
                Err(Error::compile(format!("the project does not compile\n{errors}")))
            }
            Some(Failure::Other(said)) => {
                Err(Error::new(format!("the project does not compile\n{said}")))
            }
            None => Ok(()),
        }
    }

    /// Where the MIR of the crate with this root is, if Cargo built that crate for the program.
    pub fn mir(&self, package: &PackageId, root_file: &Path) -> Option<PathBuf> {
        let is_it = |it: &&Artifact| it.package_id == *package && it.target.src_path == root_file;
        let mut checked =
            self.artifacts.iter().filter(is_it).filter_map(|it| match &it.filenames[..] {
                [only] => {
                    only.file_name()?.strip_prefix("lib").map(|name| only.with_file_name(name))
                }
                _ => None,
            });
        Some(checked.next()?.with_extension("mir").into())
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
