//! Runs rustc on one file in an empty folder, as a judge does, and parses its diagnostics.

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
/// The file name that rustc's diagnostics give to a source read from stdin.
pub const STDIN: &str = "<anon>";

/// The flags that make rustc write the MIR of each function, with no optimisation and with no added
/// checks or unwinding code.
pub const MIR_FLAGS: [&str; 5] = [
    "--emit=mir",
    "-Copt-level=0",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cpanic=abort",
];

/// The flags that make rustc write LLVM IR for each function that the program instantiates, with
/// its line number.
pub const LLVM_FLAGS: [&str; 4] = [
    "--emit=llvm-ir",
    "-Cdebuginfo=line-tables-only",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
];

/// A rustc executable.
#[derive(Clone, Debug)]
pub struct Rustc {
    program: PathBuf,
    /// The parsed output of `rustc -vV`. It is fetched on first use, and clones share it.
    version_meta: Arc<OnceLock<VersionMeta>>,
}

impl Rustc {
    /// Returns the compiler that Cargo would use, given the environment and Cargo's configuration.
    pub fn of_cargo(config: &Config) -> Rustc {
        let named = ["RUSTC", "CARGO_BUILD_RUSTC"].into_iter().find_map(std::env::var_os);
        let named = named.map(PathBuf::from).or_else(|| config.rustc());
        Rustc::at(named.unwrap_or_else(|| "rustc".into()))
    }

    /// Wraps a path, which is made absolute, or a bare name, which is looked up in the PATH when
    /// run.
    pub fn at(program: impl Into<PathBuf>) -> Rustc {
        let program: PathBuf = program.into();
        let is_in_folder = program.components().count() > 1;
        let absolute = if is_in_folder { std::path::absolute(&program).ok() } else { None };
        Rustc { program: absolute.unwrap_or(program), version_meta: Arc::default() }
    }

    pub fn command(&self) -> Command {
        Command::new(&self.program)
    }

    pub fn path(&self) -> &Path {
        &self.program
    }

    pub fn host(&self) -> Result<&str> {
        Ok(&self.version_meta()?.host)
    }

    pub fn version(&self) -> Result<&Version> {
        Ok(&self.version_meta()?.semver)
    }

    /// Returns whether this rustc accepts an empty program, which shows that it has its std.
    pub fn can_compile(&self) -> bool {
        let Ok(scratch) = Scratch::with("fn main() {}") else { return false };
        run(&mut scratch.check(self, Edition::E2015)).is_ok_and(|it| it.failure.is_none())
    }

    /// Returns a hash that identifies this compiler. It includes the executable's size and time,
    /// since a wrapper script can change while the version stays the same.
    pub fn identity(&self) -> Result<u64> {
        let stamp = which::which(&self.program).ok().and_then(|file| Stamp::of(&file));
        Ok(hash((&self.program, self.version_meta()?, stamp)))
    }

    fn version_meta(&self) -> Result<&VersionMeta> {
        if let Some(known) = self.version_meta.get() {
            return Ok(known);
        }
        let output = process::run(self.command().arg("-vV"))?;
        let version_meta =
            rustc_version::version_meta_for(&String::from_utf8_lossy(&output.stdout));
        let version_meta = version_meta.map_err(|_| {
            let cause = format!("it is not a working rustc\n{}", process::complaint(&output));
            Error::io("use", &self.program, cause.trim_end())
        })?;
        Ok(self.version_meta.get_or_init(|| version_meta))
    }
}

/// A kind of output file that rustc can emit.
#[derive(Clone, Copy)]
pub enum Product {
    Metadata,
    Mir,
    Llvm,
}

/// A temporary folder in which rustc compiles one source. It is deleted when dropped.
pub struct Scratch {
    folder: TempDir,
    /// The source argument for rustc: a file in the folder, or `-` for stdin.
    input: PathBuf,
}

impl Scratch {
    /// Creates a folder that holds `source` as `main.rs`.
    pub fn with(source: &str) -> Result<Scratch> {
        let mut scratch = Scratch::for_stdin()?;
        scratch.write(FILE, source)?;
        scratch.input = scratch.path().join(FILE);
        Ok(scratch)
    }

    /// Creates an empty folder, whose commands make rustc read the source from stdin.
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

    /// Returns the path of an output file. The paths differ only in their extension, because rustc
    /// changes the extension of `-o` for each kind when it emits several.
    pub fn path_of(&self, product: Product) -> PathBuf {
        self.path().join(match product {
            Product::Metadata => "out.rmeta",
            Product::Mir => "out.mir",
            Product::Llvm => "out.ll",
        })
    }

    /// Returns a command that compiles the source to `output`, with diagnostics in JSON.
    pub fn command(&self, rustc: &Rustc, edition: Edition, output: &Path) -> Command {
        let mut command = rustc.command();
        // The working directory stays the user's, so that rustup picks the project's toolchain.
        command.arg(&self.input).args(["--error-format=json", &format!("--edition={edition}")]);
        command.arg(format!("--remap-path-prefix={}=", self.path().display()));
        // `-o` is used because with `--out-dir`, a compiler that outlives Ctrl-C would recreate the
        // folder after it was deleted.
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

    /// Returns a command that type-checks the source and generates no machine code.
    pub fn check(&self, rustc: &Rustc, edition: Edition) -> Command {
        let mut command = self.command(rustc, edition, &self.path_of(Product::Metadata));
        command.args(["--emit=metadata", "-Cdebug-assertions=off"]);
        command
    }
}

/// The outcome of one run of rustc.
pub struct Diagnosis {
    pub diagnostics: Vec<Diagnostic>,
    /// The rendered errors, if the source did not compile.
    pub failure: Option<String>,
}

impl Diagnosis {
    /// Parses rustc's output. Returns an error if rustc failed for a reason other than the source,
    /// such as being killed, a full disk or a missing standard library.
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

    /// Returns the errors, without rustc's closing "aborting due to" summary.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|it| {
            it.level == DiagnosticLevel::Error && !it.message.starts_with("aborting due")
        })
    }
}

pub const DISK_FULL: &str = "the disk is full (no space left on device)";

pub const STD_MISSING: &str =
    "rustc cannot find its standard library; install that toolchain again, as it is incomplete";

/// Returns whether the output of a failed build shows that the compiler has no standard library.
pub fn tells_of_missing_std(said: &str) -> bool {
    said.contains("error[E0463]: can't find crate for `std`")
}

/// Returns whether the output of a failed build shows that the disk is full. The only evidence is
/// the operating system's error text.
pub fn tells_of_full_disk(said: &str) -> bool {
    // On a full disk, a linker that maps its output file into memory gets a bus error.
    let signs = ["No space left on device", "quota exceeded", "not enough space", "[Bus error]"];
    signs.iter().any(|sign| said.contains(sign))
}

/// Returns whether writing a temporary file of `ROOM` bytes in `folder` fails for lack of space. A
/// compiler deletes its files when it fails, so a disk that it filled has a little room again.
fn is_nearly_full(folder: &Path) -> bool {
    /// This is more than the compiler's files for one program take.
    const ROOM: u64 = 32 << 20;
    let fill = || io::copy(&mut io::repeat(0).take(ROOM), &mut tempfile::tempfile_in(folder)?);
    fill().is_err_and(|error| {
        matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
    })
}

pub fn run(command: &mut Command) -> Result<Diagnosis> {
    Diagnosis::read(&process::run(command)?)
}

/// Returns whether `span` is in the file that was compiled, and not in std or another crate.
pub fn is_in_source(span: &DiagnosticSpan) -> bool {
    [FILE, STDIN].contains(&span.file_name.as_str())
}

/// Returns the byte in the compiled file that a diagnostic points at. If it points into a macro of
/// another crate, returns the position of the macro call.
pub fn offset(diagnostic: &Diagnostic) -> Option<usize> {
    let mut span: &DiagnosticSpan = diagnostic.spans.iter().find(|span| span.is_primary)?;
    while !is_in_source(span) {
        span = &span.expansion.as_ref()?.span;
    }
    Some(span.byte_start as usize)
}

/// Returns a `--cfg` argument for each flag that is on.
pub fn cfg_arguments(flags: &Flags) -> impl Iterator<Item = String> + '_ {
    flags.on.iter().map(|Flag { name, value }| match value {
        Some(value) => format!("--cfg={name}={value:?}"),
        None => format!("--cfg={name}"),
    })
}
