//! Builds a helper that is not written in Rust. Nothing is written beside its sources.

use super::cache::program_from;
use super::{stack, unbuilt};
use crate::excerpt::excerpt;
use crate::helper::CSources;
use crate::process::Program;
use crate::progress;
use crate::project::{Settings, Solution};
use crate::session;
use anyhow::{bail, ensure, Context, Result};
use oj_bundler::{Cache, Note};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::{env, fs};
use walkdir::WalkDir;

/// Compiles C or C++, unless a program of the same text and compiler is kept.
pub fn compile(sources: &CSources, solution: &Solution, settings: &Settings) -> Result<Program> {
    let compiler = Compiler::of(sources)?;
    let workspace = &solution.target.workspace;
    let mut flags = stack::arguments(workspace.host()?, settings.stack_bytes());
    // Only a stack that is set in the words of GCC's linker can be passed on.
    flags =
        flags.iter().filter_map(|it| it.strip_prefix("-Clink-arg=")).map(String::from).collect();
    flags.retain(|flag| flag.starts_with("-Wl,"));
    // By contents alone, since a zip file is unpacked in another folder each time.
    let read = || Vec::from_iter(sources.with_headers().iter().map(|it| fs::read(it).ok()));
    let texts = read();
    let installed = compiler.path.metadata().and_then(|it| it.modified()).ok();
    // Workspaces may share a target folder, and differ in a header that `with_headers` cannot see.
    let key = (workspace.root(), &texts, &compiler, installed, &flags);
    let cache = Cache::new(workspace.metadata().target_directory.join("oj-judge/.helpers"));
    if let Some(program) = cache.get_bytes("helper", key).and_then(|it| program_from(&it, settings))
    {
        return Ok(program);
    }

    let name = sources.files[0].file_name().unwrap_or_default();
    progress::show(&Note::status("Compiling", name.display()));
    let program = unbuilt(settings)?;
    compiler.run(sources, &flags, &program.path)?;
    // If a source was saved meanwhile, the program may not be the one that the key stands for.
    if read() == texts {
        cache.set_bytes("helper", key, &fs::read(&program.path)?);
    }
    Ok(program)
}

/// Runs the script `build` on a copy of a validator's folder, where `run` then starts the validator.
pub fn with_scripts(folder: &Path) -> Result<Program> {
    let copy = Arc::new(session::temporary_folder()?);
    for entry in WalkDir::new(folder).follow_links(true).min_depth(1) {
        let entry = entry?;
        let place = copy.path().join(entry.path().strip_prefix(folder)?);
        match entry.file_type().is_dir() {
            true => fs::create_dir(place)?,
            false => drop(fs::copy(entry.path(), place)?),
        }
    }
    let program_of = |name: &str| {
        let script = copy.path().join(name);
        // A download may have lost the mark that makes a file executable.
        match which::which(&script) {
            Ok(script) => Program::from(&script),
            Err(_) => Program { arguments: vec![script.into()], ..Program::from("sh") },
        }
    };
    if copy.path().join("build").exists() {
        let build = program_of("build");
        let output =
            output_of(Command::new(&build.path).args(&build.arguments).current_dir(&*copy))?;
        ensure!(output.status.success(), "its `build` failed\n{}", excerpt(&output.stderr));
    }
    ensure!(copy.path().join("run").exists(), "its `build` made no `run`");
    let run = program_of("run");
    Ok(Program { dir: Some(copy.path().into()), _folder: Some(copy), ..run })
}

#[derive(Hash)]
struct Compiler {
    path: PathBuf,
    /// Those that `CXX` or `CC` has after the command.
    arguments: Vec<String>,
    is_cpp: bool,
}

impl Compiler {
    fn of(sources: &CSources) -> Result<Self> {
        let is_cpp = sources.files.iter().any(|file| file.extension() != Some("c".as_ref()));
        let (variable, names) = match is_cpp {
            true => ("CXX", ["c++", "g++", "clang++"]),
            false => ("CC", ["cc", "gcc", "clang"]),
        };
        let named = env::var(variable).unwrap_or_default();
        let mut words = named.split_whitespace().map(String::from);
        let (found, arguments) = match (which::which(&named), words.next()) {
            (Ok(path), _) => (Some(path), Vec::new()),
            (_, Some(first)) => (which::which(first).ok(), words.collect()),
            (_, None) => (names.iter().find_map(|name| which::which(name).ok()), Vec::new()),
        };
        let path = found.with_context(|| {
            let [_, gnu, clang] = names;
            format!("there is no compiler for it; install {gnu} or {clang}, or set {variable} to one's path")
        })?;
        Ok(Self { path, arguments, is_cpp })
    }

    fn run(&self, sources: &CSources, flags: &[String], executable: &Path) -> Result<()> {
        // New validators need C++20, in which a few old ones do not compile.
        let standards: &[&str] = if self.is_cpp { &["gnu++2a", "gnu++14"] } else { &["gnu11"] };
        let mut first_complaint = None;
        for standard in standards {
            let mut command = Command::new(&self.path);
            command
                .args(&self.arguments)
                .args(["-O2", "-w", &format!("-std={standard}")])
                .args(flags);
            // These come last, so that a file named `set` there does not hide the compiler's.
            let include = |folder: &PathBuf| [OsString::from("-idirafter"), folder.into()];
            command.args(sources.include_dirs.iter().flat_map(include)).args(&sources.files);
            let output = output_of(command.args(["-lm", "-o"]).arg(executable))?;
            if output.status.success() {
                return Ok(());
            }
            first_complaint.get_or_insert(output.stderr);
        }
        let complaint = first_complaint.unwrap_or_default();
        let lacks_testlib = |line: &str| {
            line.contains("testlib.h: No such file") || line.contains("'testlib.h' file not found")
        };
        if String::from_utf8_lossy(&complaint).lines().any(lacks_testlib) {
            bail!(
                "it needs testlib.h; get that from https://github.com/MikeMirzayanov/testlib, and \
                 put it beside the source or in .oj-judge"
            );
        }
        bail!("it does not compile\n{}", excerpt(&complaint))
    }
}

fn output_of(command: &mut Command) -> Result<Output> {
    oj_bundler::log::debug(format_args!("running {command:?}"));
    let output = command.env("LC_ALL", "C").stdin(Stdio::null()).output();
    output.with_context(|| format!("cannot run {}", command.get_program().display()))
}
