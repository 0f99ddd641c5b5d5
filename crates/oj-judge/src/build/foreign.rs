//! Builds helpers that are written in C or C++, or that come with their own `build` script. Nothing
//! is written next to their sources.

use super::helper_cache;
use super::stack;
use crate::excerpt::excerpt;
use crate::helper::{CSources, Dialect};
use crate::process::Program;
use crate::project::{Settings, Solution};
use crate::session;
use anyhow::{bail, ensure, Context, Result};
use oj_bundler::{contents_of, Inputs};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::{env, fs};
use walkdir::WalkDir;

/// The variables that tell GCC and Clang where else to look for headers.
const HEADER_PATHS: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// A replacement for `<bits/stdc++.h>`, which is used only if the compiler lacks that header.
const ALL_OF_STD: &str = include_str!("stdc++.h");

/// Compiles C or C++ sources, or takes the executable from the cache.
pub fn compile(sources: &CSources, solution: &Solution, settings: &Settings) -> Result<Program> {
    let compiler = Compiler::of(sources)?;
    let workspace = &solution.target.workspace;
    let mut flags = stack::arguments(workspace.host()?, settings.stack_bytes());
    // Reuse rustc's linker arguments for the stack size, but only those in GCC's `-Wl,` form.
    flags =
        flags.iter().filter_map(|it| it.strip_prefix("-Clink-arg=")).map(String::from).collect();
    flags.retain(|flag| flag.starts_with("-Wl,"));
    // The key has contents and not paths, since a zip file is unpacked to a new folder each time.
    let texts = Vec::from_iter(sources.with_headers().iter().map(|it| contents_of(it)));
    let installed = compiler.path.metadata().and_then(|it| it.modified()).ok();
    let (main, header_paths) = (&sources.files[0], HEADER_PATHS.map(env::var_os));
    // The user's own header folders may be relative, so with them the location is part of the key.
    let has_own_folders =
        !compiler.arguments.is_empty() || header_paths.iter().any(Option::is_some);
    let place = has_own_folders.then(|| (main, env::current_dir().ok()));
    let key = (texts, &compiler, installed, &flags, header_paths, place, ALL_OF_STD);
    helper_cache::get_or_compile(main, key, solution, settings, |executable, read| {
        sources.with_headers().iter().for_each(|file| read.note(file));
        compiler.run(sources, &flags, executable, read)
    })
}

/// Copies a Kattis validator's folder, runs its `build` script there if it has one, and returns its
/// `run` script as the program.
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
        // A downloaded script may have lost its execute permission, so fall back to `sh`.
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

/// A C or C++ compiler on this machine.
#[derive(Hash)]
struct Compiler {
    path: PathBuf,
    /// The arguments that follow the command in `CXX` or `CC`.
    arguments: Vec<String>,
    dialect: Dialect,
}

impl Compiler {
    /// Finds the compiler that `CXX` or `CC` names, or else the first usual one on `PATH`.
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
        // New validators need C++20, but a few old ones do not compile with it.
        let standards: &[&str] = if is_cpp { &["gnu++2a", "gnu++14"] } else { &["gnu11"] };
        let dialect = sources.dialect.unwrap_or(Dialect { standards, macros: &[] });
        Ok(Self { path, arguments, dialect })
    }

    /// Compiles with the newest standard that the compiler knows, and if that fails, with the
    /// oldest. Adds the headers that were used, other than the system's, to `read`.
    fn run(
        &self,
        sources: &CSources,
        flags: &[String],
        executable: &Path,
        read: &Inputs,
    ) -> Result<()> {
        let own_headers = session::temporary_folder()?;
        let bits = own_headers.path().join("bits");
        fs::create_dir(&bits)
            .and_then(|()| fs::write(bits.join("stdc++.h"), ALL_OF_STD))
            .context("cannot write a temporary file")?;
        let mut first_complaint = None;
        for standard in self.dialect.standards {
            // A source that fails with the newest standard is most likely old, so skip to the
            // oldest.
            let is_oldest = self.dialect.standards.last() == Some(standard);
            if first_complaint.is_some() && !is_oldest {
                continue;
            }
            let command = || self.command(sources, standard, own_headers.path());
            let rules = output_of(command().arg("-MM"))?.stdout;
            let headers = oj_bundler::prerequisites(&String::from_utf8_lossy(&rules));
            headers.iter().for_each(|header| read.note(header));
            let output = output_of(command().args(flags).args(["-lm", "-o"]).arg(executable))?;
            if output.status.success() {
                return Ok(());
            }
            let is_unknown =
                String::from_utf8_lossy(&output.stderr).contains(&format!("-std={standard}"));
            if !is_unknown || is_oldest {
                first_complaint.get_or_insert(output.stderr);
            }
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

    fn command(&self, sources: &CSources, standard: &str, own_headers: &Path) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).args(["-O2", "-w", &format!("-std={standard}")]);
        command.args(self.dialect.macros);
        // `-idirafter` folders are searched last, so a file named `set` there cannot hide `<set>`.
        let include = |folder: &PathBuf| [OsString::from("-idirafter"), folder.into()];
        command.args(sources.include_dirs.iter().flat_map(include));
        command.args(include(&own_headers.into())).args(&sources.files);
        command
    }
}

fn output_of(command: &mut Command) -> Result<Output> {
    oj_bundler::log::debug(format_args!("running {command:?}"));
    let output = command.env("LC_ALL", "C").stdin(Stdio::null()).output();
    output.with_context(|| format!("cannot run {}", command.get_program().display()))
}
