//! Builds one program with Cargo, and reads what was made from its messages.

use super::compiler::Rustc;
use super::{copy_of, stack};
use crate::process::Program;
use crate::project::{cargo, Kind, Settings, Solution, Target};
use anyhow::{bail, Context, Result};
use serde::Deserialize;
use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub enum Profile {
    /// One that rustc can link a bundle with.
    Release,
    /// One that checks for overflow, and has lines for a backtrace.
    Debug,
}

pub struct Build {
    pub artifacts: Vec<Artifact>,
    pub warnings: String,
}

#[derive(Deserialize)]
pub struct Artifact {
    pub package_id: String,
    pub target: cargo::Target,
    pub profile: ArtifactProfile,
    pub manifest_path: PathBuf,
    pub filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct ArtifactProfile {
    pub opt_level: String,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact(Box<Artifact>),
    CompilerMessage { message: Diagnostic },
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: String,
}

/// The compiler's messages for a program that has errors.
#[derive(Debug)]
pub struct DoesNotCompile(String);

/// Builds a program with the `--cfg` flags and the stack of a solution's judge.
pub fn build_for(
    solution: &Solution,
    target: &Target,
    profile: Profile,
    settings: &Settings,
) -> Result<Build> {
    let mut arguments = solution.cfg_flags();
    arguments.extend(stack::arguments(&Rustc::local()?.version, settings.stack_bytes()));
    build(target, profile, &arguments)
}

/// `arguments` go to the compiler of the target alone.
pub fn build(target: &Target, profile: Profile, arguments: &[String]) -> Result<Build> {
    let mut command = cargo::command("rustc");
    command.arg("--manifest-path").arg(&target.package.manifest_path);
    command.args(["--package", &target.package.name, "--message-format=json"]);
    command.arg(match target.kind {
        Kind::Binary => format!("--bin={}", target.name),
        Kind::Example => format!("--example={}", target.name),
    });
    command.args(target.required_features.iter().map(|name| format!("--features={name}")));
    command.args(profile.arguments());
    let output = cargo::run(command.arg("--").args(arguments))?;

    let (mut artifacts, mut errors, mut warnings) = (Vec::new(), String::new(), String::new());
    // The other lines are other kinds of message, or what a macro printed.
    for message in output.stdout.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice) {
        match message {
            Message::CompilerArtifact(artifact) => artifacts.push(*artifact),
            Message::CompilerMessage { message } if message.level == "error" => {
                errors += &message.rendered;
            }
            Message::CompilerMessage { message } => warnings += &message.rendered,
        }
    }
    if !errors.is_empty() {
        bail!(DoesNotCompile(errors));
    }
    if !output.status.success() {
        bail!(cargo::complaint(&output));
    }
    Ok(Build { artifacts, warnings })
}

impl Profile {
    /// The settings are Cargo's defaults, so only a project that changes them is built twice.
    fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Release => &[
                "--release",
                "--config=profile.release.lto=false",
                "--config=profile.release.panic='unwind'",
            ],
            Self::Debug => {
                &["--config=profile.dev.debug=true", "--config=profile.dev.overflow-checks=true"]
            }
        }
    }
}

impl Build {
    pub fn program(&self, settings: &Settings) -> Result<Program> {
        let executable = self.artifacts.iter().rev().find_map(|it| it.executable.as_ref());
        copy_of(executable.context("Cargo built no executable")?, settings)
    }
}

impl fmt::Display for DoesNotCompile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "it does not compile\n{}", self.0.trim_end())
    }
}

impl std::error::Error for DoesNotCompile {}
