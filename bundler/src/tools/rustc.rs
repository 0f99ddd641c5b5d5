//! Runs a compiler on one file in an empty folder, as a judge does.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Arc, OnceLock};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::semver::Version;
use rustc_version::VersionMeta;
use tempfile::TempDir;

use crate::base::edition::Edition;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::process;
use crate::base::version::Stamp;
use crate::syntax::cfg::{Flag, Flags};
use crate::tools::cache::hash;
use crate::tools::config::Config;

const FILE: &str = "main.rs";
/// What rustc calls a source that it reads from stdin.
pub const STDIN: &str = "<anon>";

/// With these, rustc writes out each function with nothing optimised and nothing added.
pub const MIR_FLAGS: [&str; 5] = [
    "--emit=mir",
    "-Copt-level=0",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cpanic=abort",
];

/// With these, rustc writes out each function that the program instantiates, with its line.
pub const LLVM_FLAGS: [&str; 4] = [
    "--emit=llvm-ir",
    "-Cdebuginfo=line-tables-only",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
];

#[derive(Clone, Debug)]
pub struct Rustc {
    program: PathBuf,
    /// Its copies share the answer.
    about: Arc<OnceLock<VersionMeta>>,
}

impl Rustc {
    /// The one that Cargo uses.
    pub fn of_cargo(config: &Config) -> Rustc {
        let named = ["RUSTC", "CARGO_BUILD_RUSTC"].into_iter().find_map(std::env::var_os);
        let named = named.map(PathBuf::from).or_else(|| config.rustc());
        Rustc::at(named.unwrap_or_else(|| "rustc".into()))
    }

    pub fn at(program: impl Into<PathBuf>) -> Rustc {
        let program: PathBuf = program.into();
        let is_in_folder = program.components().count() > 1;
        let absolute = if is_in_folder { std::path::absolute(&program).ok() } else { None };
        Rustc { program: absolute.unwrap_or(program), about: Arc::default() }
    }

    pub fn command(&self) -> Command {
        Command::new(&self.program)
    }

    pub fn path(&self) -> &Path {
        &self.program
    }

    pub fn host(&self) -> Result<&str> {
        Ok(&self.about()?.host)
    }

    pub fn version(&self) -> Result<&Version> {
        Ok(&self.about()?.semver)
    }

    /// Whether it accepts an empty program, for which it needs its standard library.
    pub fn can_compile(&self) -> bool {
        let Ok(scratch) = Scratch::with("fn main() {}") else { return false };
        run(&mut scratch.check(self, Edition::E2015)).is_ok_and(|it| it.failure.is_none())
    }

    /// It differs for another compiler. A wrapper can change while the version stays.
    pub fn identity(&self) -> Result<u64> {
        let stamp = which::which(&self.program).ok().and_then(|file| Stamp::of(&file));
        Ok(hash((&self.program, self.about()?, stamp)))
    }

    fn about(&self) -> Result<&VersionMeta> {
        if let Some(known) = self.about.get() {
            return Ok(known);
        }
        let output = process::run(self.command().arg("-vV"))?;
        let about = rustc_version::version_meta_for(&String::from_utf8_lossy(&output.stdout));
        let about = about.map_err(|_| {
            let cause = format!("it is not a working rustc\n{}", process::complaint(&output));
            Error::io("use", &self.program, cause.trim_end())
        })?;
        Ok(self.about.get_or_init(|| about))
    }
}

/// A kind of file that rustc makes.
#[derive(Clone, Copy)]
pub enum Product {
    Metadata,
    Mir,
    Llvm,
}

/// A temporary folder with one source file.
pub struct Scratch {
    folder: TempDir,
    input: PathBuf,
}

impl Scratch {
    pub fn with(source: &str) -> Result<Scratch> {
        let mut scratch = Scratch::for_stdin()?;
        scratch.write(FILE, source)?;
        scratch.input = scratch.path().join(FILE);
        Ok(scratch)
    }

    /// One whose commands read the source from stdin.
    pub fn for_stdin() -> Result<Scratch> {
        let folder =
            TempDir::new().map_err(|cause| Error::io("write in", &std::env::temp_dir(), cause))?;
        Ok(Scratch { folder, input: "-".into() })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path().join(name);
        std::fs::write(&path, text).map_err(|cause| Error::io("write", &path, cause))
    }

    /// Where rustc is to put this. If it makes several kinds, it changes the ending for each.
    pub fn path_of(&self, product: Product) -> PathBuf {
        self.path().join(match product {
            Product::Metadata => "out.rmeta",
            Product::Mir => "out.mir",
            Product::Llvm => "out.ll",
        })
    }

    pub fn command(&self, rustc: &Rustc, edition: Edition, output: &Path) -> Command {
        let mut command = rustc.command();
        // It runs in the user's folder, where rustup picks the project's toolchain.
        command.arg(&self.input).args(["--error-format=json", &format!("--edition={edition}")]);
        command.arg(format!("--remap-path-prefix={}=", self.path().display()));
        // With `--out-dir`, a compiler that outlives Ctrl-C would create the removed folder again.
        command.arg("-o").arg(output);
        // Under `cargo run` this process has Cargo's variables, which a judge lacks.
        for (name, _) in std::env::vars_os() {
            let starts = ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"];
            if starts.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        command
    }

    /// A command that checks the file and makes no machine code.
    pub fn check(&self, rustc: &Rustc, edition: Edition) -> Command {
        let mut command = self.command(rustc, edition, &self.path_of(Product::Metadata));
        command.args(["--emit=metadata", "-Cdebug-assertions=off"]);
        command
    }
}

/// What a compiler said of one file.
pub struct Diagnosis {
    pub diagnostics: Vec<Diagnostic>,
    /// What the compiler said, if it failed.
    pub failure: Option<String>,
}

impl Diagnosis {
    /// It fails if the compiler stopped with no verdict, as when it is killed.
    pub fn read(output: &Output) -> Result<Diagnosis> {
        let said = String::from_utf8_lossy(&output.stderr);
        let diagnostics = said.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let mut diagnosis = Diagnosis { diagnostics, failure: None };
        if output.status.success() {
            return Ok(diagnosis);
        }
        let errors: String = diagnosis.errors().filter_map(|it| it.rendered.as_deref()).collect();
        if diagnosis.errors().all(|error| error.spans.is_empty()) {
            let folder = tempfile::env::temp_dir();
            if tells_of_full_disk(&said) || is_nearly_full(&folder) {
                return Err(Error::io("compile in", &folder, DISK_FULL));
            }
        }
        if errors.is_empty() || output.status.code() != Some(1) {
            let words: Vec<&str> =
                said.lines().filter(|line| !line.starts_with('{')).take(10).collect();
            let message = format!(
                "rustc stopped before it was done ({})\n{}",
                output.status,
                words.join("\n")
            );
            return Err(Error::of_kind(ErrorKind::Io, message.trim_end()));
        }
        if tells_of_missing_std(&errors) {
            return Err(Error::of_kind(ErrorKind::Io, STD_MISSING));
        }
        diagnosis.failure = Some(errors);
        Ok(diagnosis)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|it| {
            it.level == DiagnosticLevel::Error && !it.message.starts_with("aborting due")
        })
    }
}

pub const DISK_FULL: &str = "the disk is full (no space left on device)";

pub const STD_MISSING: &str =
    "rustc cannot find its standard library; install that toolchain again, as it is incomplete";

/// Whether a failed build's words show that the compiler has no standard library.
pub fn tells_of_missing_std(said: &str) -> bool {
    said.contains("error[E0463]: can't find crate for `std`")
}

/// Whether a failed build's words show a full disk. The system's own words are all that it gives.
pub fn tells_of_full_disk(said: &str) -> bool {
    // A linker that maps its output into memory gets a bus error.
    let signs = ["No space left on device", "quota exceeded", "not enough space", "[Bus error]"];
    signs.iter().any(|sign| said.contains(sign))
}

/// A compiler removes its files as it fails, so a disk that it filled has a little room again.
fn is_nearly_full(folder: &Path) -> bool {
    /// More than the files of one program take.
    const ROOM: u64 = 32 << 20;
    let fill = || io::copy(&mut io::repeat(0).take(ROOM), &mut tempfile::tempfile_in(folder)?);
    fill().is_err_and(|error| {
        matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
    })
}

pub fn run(command: &mut Command) -> Result<Diagnosis> {
    Diagnosis::read(&process::run(command)?)
}

pub fn is_in_source(span: &DiagnosticSpan) -> bool {
    [FILE, STDIN].contains(&span.file_name.as_str())
}

/// Where in the file a diagnostic points, or the call of the outside macro that it points into.
pub fn offset(diagnostic: &Diagnostic) -> Option<usize> {
    let mut span: &DiagnosticSpan = diagnostic.spans.iter().find(|span| span.is_primary)?;
    while !is_in_source(span) {
        span = &span.expansion.as_ref()?.span;
    }
    Some(span.byte_start as usize)
}

pub fn cfg_arguments(flags: &Flags) -> impl Iterator<Item = String> + '_ {
    flags.on.iter().map(|Flag { name, value }| match value {
        Some(value) => format!("--cfg={name}={value:?}"),
        None => format!("--cfg={name}"),
    })
}
