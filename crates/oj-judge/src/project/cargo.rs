//! Runs Cargo, and holds the few parts of its answers that are used here.

use anyhow::{ensure, Context, Result};
use serde::Deserialize;
use serde_json::Value;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

#[derive(Deserialize)]
pub struct Metadata {
    pub workspace_root: PathBuf,
    pub packages: Vec<Package>,
    pub metadata: Value,
}

#[derive(Deserialize)]
pub struct Package {
    pub id: String,
    pub name: String,
    pub version: String,
    /// `None` for a package on the user's disk.
    pub source: Option<String>,
    pub manifest_path: PathBuf,
    pub default_run: Option<String>,
    pub metadata: Value,
    pub targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub crate_types: Vec<String>,
    pub src_path: PathBuf,
    #[serde(default, rename = "required-features")]
    pub required_features: Vec<String>,
}

impl Metadata {
    /// The members of the workspace that `dir` is in.
    pub fn of_members(dir: &Path) -> Result<Self> {
        Self::read(command("metadata").arg("--no-deps").current_dir(dir))
    }

    /// The members of a target's workspace, and every package that they depend on.
    pub fn with_dependencies(target: &super::Target) -> Result<Self> {
        let mut command = command("metadata");
        command.args(target.required_features.iter().map(|name| format!("--features={name}")));
        Self::read(command.current_dir(target.package.dir()))
    }

    /// The members of the workspace in `root`, and what they depend on by default.
    pub fn of_everything(root: &Path) -> Result<Self> {
        Self::read(command("metadata").current_dir(root))
    }

    fn read(command: &mut Command) -> Result<Self> {
        let output = run(command.arg("--format-version=1"))?;
        ensure!(output.status.success(), "{}", complaint(&output));
        serde_json::from_slice(&output.stdout).context("cannot read what `cargo metadata` printed")
    }
}

impl Package {
    pub fn dir(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }
}

pub fn command(subcommand: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([subcommand, "--color=never"]);
    command
}

pub fn run(command: &mut Command) -> Result<Output> {
    let output = command.stdin(Stdio::null()).output();
    output.with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// What a failed command said.
pub fn complaint(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ").to_owned()
}
