//! Builds one program with Cargo, and reads what was made from its messages.

use crate::project::{cargo, Kind, Target};
use anyhow::{bail, Result};
use serde::Deserialize;
use std::fmt;
use std::path::PathBuf;

/// The same as Cargo's defaults, so only a project that changes them is built twice.
const RELEASE_THAT_RUSTC_CAN_LINK: [&str; 3] =
    ["--release", "--config=profile.release.lto=false", "--config=profile.release.panic='unwind'"];

pub struct Build {
    pub artifacts: Vec<Artifact>,
}

#[derive(Deserialize)]
pub struct Artifact {
    pub package_id: String,
    pub target: cargo::Target,
    pub profile: ArtifactProfile,
    pub filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
pub struct ArtifactProfile {
    pub opt_level: String,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact(Artifact),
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

/// `arguments` go to the compiler of the target alone.
pub fn build(target: &Target, arguments: &[String]) -> Result<Build> {
    let mut command = cargo::command("rustc");
    command.arg("--manifest-path").arg(&target.package.manifest_path);
    command.args(["--package", &target.package.name, "--message-format=json"]);
    command.arg(match target.kind {
        Kind::Binary => format!("--bin={}", target.name),
        Kind::Example => format!("--example={}", target.name),
    });
    command.args(target.required_features.iter().map(|name| format!("--features={name}")));
    command.args(RELEASE_THAT_RUSTC_CAN_LINK);
    let output = cargo::run(command.arg("--").args(arguments))?;

    let (mut artifacts, mut errors) = (Vec::new(), String::new());
    // The other lines are other kinds of message, or what a macro printed.
    for message in output.stdout.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice) {
        match message {
            Message::CompilerArtifact(artifact) => artifacts.push(artifact),
            Message::CompilerMessage { message } if message.level == "error" => {
                errors += &message.rendered;
            }
            Message::CompilerMessage { .. } => {}
        }
    }
    if !errors.is_empty() {
        bail!(DoesNotCompile(errors));
    }
    if !output.status.success() {
        bail!(cargo::complaint(&output));
    }
    Ok(Build { artifacts })
}

impl fmt::Display for DoesNotCompile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "it does not compile\n{}", self.0.trim_end())
    }
}

impl std::error::Error for DoesNotCompile {}
