//! Builds the crates that a judge provides the way the judge has them: with the judge's features,
//! and with a given rustc. The project's own build cannot be used if it has other features or was
//! made by another version of rustc.

use std::path::Path;

use serde_json::json;

use super::provided::Provided;
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically;
use crate::base::options::Project;
use crate::base::process;
use crate::tools::build::Build;
use crate::tools::cache::hash;
use crate::tools::cargo::{self, Cargo};
use crate::tools::rustc::Rustc;

/// The start of the manifest of the empty package that depends on the judge's crates.
const HEAD: &str = "[workspace]\n[package]\nname = \"oj-replica\"\nversion = \"0.0.0\"\n\
    edition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[dependencies]\n";

/// The judge's crates, built with the judge's features and a given compiler.
#[derive(Clone)]
pub struct Replica {
    /// The arguments that link these crates. They work only with the rustc that built them.
    pub externs: Vec<String>,
    /// The features that the project's build has and this build lacks, each as `crate/feature`.
    pub lacking: Vec<String>,
}

impl Replica {
    /// Writes an empty package in `folder` that depends on the provided crates, at the versions in
    /// the project's `Cargo.lock`, and builds it with `rustc`.
    pub fn build(
        provided: &Provided,
        rustc: &Rustc,
        cargo: &Cargo,
        folder: &Path,
    ) -> Result<Replica> {
        let manifest = manifest(provided);
        let package = folder.join(format!("package-{:016x}", hash((&manifest, &cargo.root))));
        let lock = cargo.root.join("Cargo.lock");
        let lock = std::fs::read(&lock).map_err(|cause| Error::io("read", &lock, cause))?;
        write_atomically(&package.join("Cargo.lock"), &lock)?;
        write_atomically(&package.join("Cargo.toml"), manifest.as_bytes())?;
        if !package.join("lib.rs").exists() {
            write_atomically(&package.join("lib.rs"), b"")?;
        }

        // The project already depends on every package that is needed, so Cargo can run offline.
        let manifest_path = Some(package.join("Cargo.toml"));
        let project = Project { manifest_path, offline: true, ..Project::default() };
        let mut command = cargo::command("build", &project);
        command.args(["--release", "--message-format=json", "--target", rustc.host()?]);
        command.arg("--config=profile.release.lto=false");
        command.arg("--config=profile.release.panic='unwind'");
        command.arg("--target-dir").arg(folder.join(rustc.version()?.to_string()));
        command.env("RUSTC", rustc.path());
        command.env("CARGO_ENCODED_RUSTFLAGS", cargo.conditions.join("\x1f"));
        let run = || process::run(&mut command);
        let output = cargo.progress.if_slow("Building", "the judge's crates", run)?;
        if !output.status.success() {
            let cause = process::complaint(&output);
            return Err(Error::new(format!("cannot build the judge's crates: {cause}")));
        }
        let build = Build::read(&output, rustc.host()?);
        Ok(Replica { externs: provided.arguments(&build), lacking: provided.lacking_in(&build) })
    }
}

fn manifest(provided: &Provided) -> String {
    let lines = provided.libraries().map(|it| {
        let (name, version, features) = (&it.package_name, &it.version, json!(it.shared_features));
        format!("{name} = {{ version = \"={version}\", default-features = false, features = {features} }}\n")
    });
    HEAD.to_owned() + &String::from_iter(lines)
}
