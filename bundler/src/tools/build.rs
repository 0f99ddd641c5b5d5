//! Parses the JSON messages of one run of Cargo into the files that it built and the way it failed.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::process::Output;

use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message, PackageId};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::inputs::Inputs;
use crate::base::process::complaint;
use crate::tools::rustc::{tells_of_full_disk, tells_of_missing_std, DISK_FULL, STD_MISSING};

/// The files and warnings that one run of Cargo produced.
// After a failure it still lists what was built up to then. A crate that both the program and a
// build script or procedural macro use is built twice, maybe with different features. In
// `artifacts` and `scripts`, the copy that is for the program comes first.
#[derive(Default)]
pub struct Build {
    pub(crate) artifacts: Vec<Artifact>,
    warnings: String,
    /// The results of the build scripts that were run.
    pub(crate) scripts: Vec<BuildScript>,
    pub(crate) failure: Option<Failure>,
    /// The user's files that went into the program's own crates.
    pub(crate) sources: Inputs,
    /// The user's files that went into build scripts and procedural macros, and the files that the
    /// build scripts read.
    pub(crate) inputs_of_tools: Inputs,
}

/// The reason why a run of Cargo failed.
pub enum Failure {
    /// The binary does not compile. The string holds the compiler's messages.
    InBinary(String),
    /// Another crate does not compile. The string holds the compiler's messages.
    InLibrary(String),
    /// The string holds Cargo's own error, or the compiler's messages if they point at no line.
    Other(String),
    DiskFull,
    /// The compiler has no standard library, as after an interrupted install.
    StdMissing,
}

impl Build {
    /// Returns the path of the binary that was built.
    pub fn executable(&self) -> Option<&Path> {
        self.artifacts.iter().find_map(|it| Some(it.executable.as_ref()?.as_std_path()))
    }

    /// Adds the user's files that this build has read to `inputs`.
    #[doc(hidden)]
    pub fn note_inputs(&self, inputs: &Inputs) {
        inputs.extend(&self.sources);
        inputs.extend(&self.inputs_of_tools);
    }

    /// Returns whether `path` is in the `OUT_DIR` of a build script.
    pub(crate) fn has_generated(&self, path: &Path) -> bool {
        self.scripts.iter().any(|script| path.starts_with(&script.out_dir))
    }

    /// Returns the compiler's warnings as it rendered them. Cargo reports none for published
    /// crates.
    pub fn warnings(&self) -> &str {
        &self.warnings
    }

    /// Parses the output of a Cargo command that ran with `--message-format=json`. `target` is the
    /// host's triple, which some commands, such as `Cargo::check`, pass as `--target`.
    pub(crate) fn read(output: &Output, target: &str) -> Build {
        let mut build = Build::default();
        let (mut errors, mut is_in_binary, mut is_in_library) = (String::new(), false, false);
        let mut blames_code = false;
        for message in Message::parse_stream(&output.stdout[..]).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => build.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => build.scripts.push(script),
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    let is_binary = said.target.is_bin() || said.target.is_example();
                    is_in_binary |= is_binary && !said.message.spans.is_empty();
                    is_in_library |= !is_binary;
                    blames_code |= !said.message.spans.is_empty();
                    errors += &said.message.rendered.unwrap_or(said.message.message);
                }
                Message::CompilerMessage(said) => build.warnings.extend(said.message.rendered),
                _ => {}
            }
        }
        // Put the program's copy of each crate first. Without `--target`, it is the optimised copy.
        build.artifacts.sort_by_key(|artifact| artifact.profile.opt_level == "0");
        // With `--target`, it is the copy in a folder that is named after the target.
        let rank = |path: &Utf8Path| Reverse(path.iter().filter(|&part| part == target).count());
        build.scripts.sort_by_key(|script| rank(&script.out_dir));
        build.artifacts.sort_by_key(|artifact| artifact.filenames.first().map(|it| rank(it)));
        // When a macro or a build script panics, the word "panicked" would look like a crash of the
        // bundler, so it is reworded.
        let tidy = |said: &str| {
            said.trim_start_matches("error: ").trim_end().replace("panicked", "raised a panic")
        };
        build.failure = if output.status.success() {
            None
        } else if !blames_code && tells_of_full_disk(&(complaint(output) + &errors)) {
            Some(Failure::DiskFull)
        } else if tells_of_missing_std(&errors) {
            Some(Failure::StdMissing)
        } else if errors.is_empty() {
            Some(Failure::Other(tidy(&complaint(output))))
        } else if is_in_binary {
            Some(Failure::InBinary(tidy(&errors)))
        } else if is_in_library {
            Some(Failure::InLibrary(tidy(&errors)))
        } else {
            Some(Failure::Other(tidy(&errors)))
        };
        build
    }

    /// Fails with the compiler's own messages if the original project does not build.
    pub(crate) fn succeeded(&self) -> Result<()> {
        match &self.failure {
            Some(Failure::InBinary(errors) | Failure::InLibrary(errors)) => {
                Err(Error::compile(format!("the project does not compile\n{errors}")))
            }
            Some(Failure::Other(said)) => {
                Err(Error::new(format!("the project does not compile\n{said}")))
            }
            Some(Failure::DiskFull) => {
                Err(Error::of_kind(ErrorKind::Io, format!("Cargo cannot build: {DISK_FULL}")))
            }
            Some(Failure::StdMissing) => Err(Error::of_kind(ErrorKind::Io, STD_MISSING)),
            None => Ok(()),
        }
    }

    /// Returns the MIR file of the crate whose root is `root_file`, if Cargo built that crate for
    /// the program.
    pub(crate) fn mir(&self, package: &PackageId, root_file: &Path) -> Option<PathBuf> {
        let is_it = |it: &&Artifact| it.package_id == *package && it.target.src_path == root_file;
        let artifact = self.artifacts.iter().find(is_it)?;
        let file = match &artifact.executable {
            Some(executable) => original_of(executable)?,
            None => {
                let file = artifact.filenames.first()?;
                file.with_file_name(file.file_name()?.strip_prefix("lib")?).into()
            }
        };
        Some(file.with_extension("mir")).filter(|it| it.exists())
    }

    /// Returns the build of this package's library that the program uses.
    pub(crate) fn library(&self, package: &PackageId) -> Option<&Artifact> {
        self.libraries(package).next()
    }

    /// Returns the build of this package's library that runs at compile time: a procedural macro
    /// itself, or a library that a procedural macro links with.
    pub(crate) fn library_for_macros(&self, package: &PackageId) -> Option<&Artifact> {
        let has_code =
            |it: &&Artifact| it.filenames.iter().any(|it| it.extension() != Some("rmeta"));
        self.libraries(package).filter(has_code).last()
    }

    /// Returns every build of this package's library, with the program's first.
    fn libraries<'a>(&'a self, package: &PackageId) -> impl Iterator<Item = &'a Artifact> {
        let package = package.clone();
        self.artifacts.iter().filter(move |Artifact { package_id, target, filenames, .. }| {
            *package_id == package
                && !target.is_bin()
                && !target.is_example()
                && !target.is_custom_build()
                && !filenames.is_empty()
        })
    }

    /// Returns the rustc arguments that link each package in `externs` under its name (`--extern`),
    /// and that let rustc find their dependencies (`-L`).
    pub(crate) fn extern_arguments<'a>(
        &self,
        externs: impl Iterator<Item = (&'a str, &'a PackageId)>,
    ) -> Vec<String> {
        let libraries = self.artifacts.iter().filter(|artifact| !artifact.target.is_custom_build());
        let folders = libraries.flat_map(|artifact| artifact.filenames.first()?.parent());
        let mut arguments: Vec<_> =
            folders.map(|folder| format!("-Ldependency={folder}")).collect();
        arguments.sort();
        arguments.dedup();
        for (name, package) in externs {
            arguments.extend(self.library(package).iter().flat_map(|it| extern_files(name, it)));
        }
        arguments
    }
}

/// Returns everything that a build script printed. Cargo's JSON messages leave some of it out.
pub fn printed_by(script: &BuildScript) -> String {
    // The file in which Cargo saves the output depends on Cargo's version.
    let files = ["output", "run/stdout"].map(|name| script.out_dir.with_file_name(name));
    files.iter().find_map(|it| std::fs::read_to_string(it).ok()).unwrap_or_default()
}

/// Returns the `--extern` arguments for one library. A newer Cargo keeps a crate's code and its
/// metadata in two files, and rustc needs both. The library's other files hold debug information or
/// are for a linker, and are left out.
pub fn extern_files(name: &str, library: &Artifact) -> Vec<String> {
    let is_needed = |file: &&Utf8PathBuf| {
        matches!(file.extension(), Some("rlib" | "rmeta" | std::env::consts::DLL_EXTENSION))
    };
    library
        .filenames
        .iter()
        .filter(is_needed)
        .map(|file| format!("--extern={name}={file}"))
        .collect()
}

/// Finds the executable that rustc wrote, which has the MIR file beside it. Cargo reports only its
/// own copy, so the original is recognised by having the same bytes.
fn original_of(executable: &Utf8Path) -> Option<PathBuf> {
    let (folder, bytes) = (executable.parent()?, std::fs::read(executable).ok()?);
    let files = [folder.join("deps"), folder.to_owned()].into_iter().flat_map(std::fs::read_dir);
    let mut files = files.flatten().flatten().map(|entry| entry.path());
    files.find(|file| {
        file.with_extension("mir").exists() && std::fs::read(file).is_ok_and(|it| it == bytes)
    })
}
