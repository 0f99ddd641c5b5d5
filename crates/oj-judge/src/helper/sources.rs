//! Recognizes a helper that is given as source: C, C++, Rust, a script, or a Kattis validator's
//! folder.

use super::Start;
use crate::text::shown;
use anyhow::{bail, Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

const C_ENDINGS: [&str; 5] = ["c", "cc", "cpp", "cxx", "c++"];

/// The file extensions of scripts, each with the interpreters to look for, in order.
const INTERPRETERS: [(&str, &[&str]); 5] = [
    // On Windows, `python3` may be only a shortcut to the Microsoft Store.
    ("py", if cfg!(windows) { &["py", "python"] } else { &["python3", "python"] }),
    ("sh", &["sh"]),
    ("js", &["node"]),
    ("rb", &["ruby"]),
    ("pl", &["perl"]),
];

/// The C or C++ files that are compiled into one program.
pub struct CSources {
    pub files: Vec<PathBuf>,
    /// The folders to search for headers, in order.
    pub include_dirs: Vec<PathBuf>,
    /// `None` if we do not know how the author compiled the files.
    pub dialect: Option<Dialect>,
}

/// The language standards and macros with which to compile C or C++.
#[derive(Clone, Copy, Hash)]
pub struct Dialect {
    /// The values to try for `-std`, with the preferred one first.
    pub standards: &'static [&'static str],
    /// Flags such as `-DONLINE_JUDGE`.
    pub macros: &'static [&'static str],
}

/// Works out how to build and start the source file or folder at `path`. Returns `None` if it is in
/// no known language. `folders` are the user's folders, which may contain testlib.h.
pub fn start_of(path: &Path, folders: &[PathBuf]) -> Result<Option<Start>> {
    if is_c(path) && path.is_file() {
        return Ok(Some(Start::Compiled(CSources::new(vec![path.into()], folders))));
    }
    if is_rust(path) && path.is_file() {
        return Ok(Some(Start::LooseRust(path.into())));
    }
    if !path.is_dir() {
        return interpreted(path);
    }
    if path.join("build").is_file() || path.join("run").is_file() {
        return Ok(Some(Start::Scripts(path.into())));
    }
    let entries = fs::read_dir(path).with_context(|| format!("cannot read {}", shown(path)))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| !file.file_name().unwrap_or_default().to_string_lossy().starts_with('.'));
    files.sort();
    let in_c: Vec<_> = files.iter().filter(|file| is_c(file)).cloned().collect();
    if !in_c.is_empty() {
        return Ok(Some(Start::Compiled(CSources::new(in_c, folders))));
    }
    let mut programs = Vec::from_iter(files.iter().filter(|file| interpreters_of(file).is_some()));
    if programs.is_empty() {
        programs.extend(files.iter().filter(|file| is_rust(file) && file.is_file()));
    }
    let is_main =
        |file: &&&PathBuf| file.file_stem().is_some_and(|it| it == "main" || it == "__main__");
    match (&programs[..], programs.iter().find(is_main)) {
        ([main], _) | (_, Some(main)) if is_rust(main) => start_of(main, folders),
        ([main], _) | (_, Some(main)) => interpreted(main),
        _ => {
            let names = files.iter().filter_map(|file| file.file_name()?.to_str());
            let names = Vec::from_iter(names).join(", ");
            bail!(
                "only C, C++, Rust, one script, or `build` and `run` are supported, and it has: {names}"
            )
        }
    }
}

fn interpreted(script: &Path) -> Result<Option<Start>> {
    if interpreters_of(script).is_none() || !script.is_file() {
        return Ok(None);
    }
    Ok(Some(Start::Interpreted { interpreter: interpreter_for(script)?, script: script.into() }))
}

/// Finds the installed interpreter for a script.
pub fn interpreter_for(script: &Path) -> Result<PathBuf> {
    let names =
        interpreters_of(script).with_context(|| format!("{} is no script", shown(script)))?;
    let found = names.iter().find_map(|name| which::which(name).ok());
    found.with_context(|| format!("{} needs {}, which is not installed", shown(script), names[0]))
}

fn interpreters_of(script: &Path) -> Option<&'static [&'static str]> {
    let ending = script.extension()?;
    INTERPRETERS.iter().find(|(known, _)| ending == *known).map(|(_, names)| *names)
}

/// Returns whether a file with execute permission can really be started. On a disk from Windows
/// every file has that permission, so a source must be ruled out by its name and its `#!` line.
pub fn is_directly_executable(path: &Path) -> bool {
    if interpreters_of(path).is_none() {
        return !is_c(path) && !is_rust(path);
    }
    let text = fs::read(path).unwrap_or_default();
    let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    cfg!(unix) && first_line.starts_with(b"#!") && !first_line.ends_with(b"\r")
}

/// Returns whether the file's extension is one that an interpreter runs.
pub fn is_script(path: &Path) -> bool {
    interpreters_of(path).is_some() || path.extension().is_some_and(|it| it == "jar")
}

pub fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "rs")
}

pub fn is_c(path: &Path) -> bool {
    path.extension().is_some_and(|found| C_ENDINGS.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

impl CSources {
    pub(super) fn new(files: Vec<PathBuf>, folders: &[PathBuf]) -> Self {
        let own = files[0].with_file_name("");
        // Library Checker keeps testlib.h in `common`, at the top of its repository.
        let whole = own.canonicalize().unwrap_or(own.clone());
        let common = whole.ancestors().map(|folder| folder.join("common"));
        let users = folders.iter().flat_map(|folder| [folder.clone(), folder.join(".oj-judge")]);
        let others = common.chain(users).filter(|folder| folder.join("testlib.h").is_file());
        Self {
            include_dirs: [own.clone()].into_iter().chain(others).collect(),
            files,
            dialect: None,
        }
    }

    /// Returns the files, and the headers that they include directly or indirectly from their own
    /// folder or `include_dirs`. The compiler's `-MM` omits headers in `include_dirs`, which it
    /// treats as system headers.
    pub fn with_headers(&self) -> Vec<PathBuf> {
        let mut all = self.files.clone();
        let mut done = 0;
        while let Some(file) = all.get(done).cloned() {
            done += 1;
            let text = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
            let lines = text.lines().filter(|line| line.contains('#') && line.contains("include"));
            for name in lines.filter_map(|line| line.split(['"', '<', '>']).nth(1)) {
                let elsewhere = self.include_dirs.iter().map(|folder| folder.join(name));
                let mut places = [file.with_file_name(name)].into_iter().chain(elsewhere);
                let header = places.find(|it| it.is_file()).and_then(|it| it.canonicalize().ok());
                all.extend(header.filter(|header| !all.contains(header)));
            }
        }
        all
    }
}
