//! Works out how to build and start a program from testcase.ac, with the flags that the site uses.

use super::sources::{interpreter_for, CSources, Dialect};
use super::{FoundHelper, Role, Start};
use crate::project::ArchivedProgram;
use crate::text::{printable, shown};
use anyhow::{bail, Context, Result};
use std::path::Path;

/// The site's C++ standard, followed by older ones. Older compilers call C++23 `2b`.
const CPP_STANDARDS: &[&str] = &["gnu++23", "gnu++2b", "gnu++2a", "gnu++17", "gnu++14"];

/// Our inputs always have LF line endings. Without `FOR_LINUX`, a testlib validator on Windows
/// would demand CRLF.
const MACROS: &[&str] = if cfg!(windows) {
    &["-DONLINE_JUDGE", "-DBOJ", "-DFOR_LINUX"]
} else {
    &["-DONLINE_JUDGE", "-DBOJ"]
};

impl FoundHelper {
    /// Describes an archive's program as a helper. Fails if this machine cannot run its language.
    /// `root` is the workspace's folder.
    pub fn of_archive(role: Role, program: &ArchivedProgram, root: &Path) -> Result<Self> {
        let (path, language) = (&program.path, program.language.as_deref().unwrap_or_default());
        let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        let mut arguments = Vec::new();
        let mut interpreted = |interpreter, flags: &[&str]| {
            let script = path.to_str().with_context(|| format!("{} is not UTF-8", shown(path)))?;
            arguments.extend(flags.iter().chain([&script]).map(|word| word.to_string()));
            anyhow::Ok(Start::Command(interpreter))
        };
        let start = match path.extension().and_then(|it| it.to_str()).unwrap_or_default() {
            "c" if language == "c99" => compiled(path, &["gnu99"], root),
            "c" => compiled(path, &["gnu11"], root),
            "cpp" => compiled(path, cpp_standards(language), root),
            "rs" => Start::LooseRust(path.clone()),
            "py" => {
                let pypy = which::which("pypy3").ok().filter(|_| language == "pypy3");
                // `-B` keeps Python from writing __pycache__ into the archive.
                let flags = ["-B", "-X", "utf8", "-W", "ignore"];
                interpreted(pypy.map_or_else(|| interpreter_for(path), Ok)?, &flags)?
            }
            "js" => interpreted(interpreter_for(path)?, &[])?,
            "java" => {
                let java = which::which("java").ok();
                let java =
                    java.with_context(|| format!("{name} needs java, which is not installed"));
                interpreted(java?, &["-Xss512m", "-Dfile.encoding=UTF-8"])?
            }
            _ => bail!("{name} is not in C, C++, Rust, Python, JavaScript or Java"),
        };
        Ok(Self { role, name, start, arguments, dir: None })
    }
}

/// Returns the C++ standards to try, starting from the one that `language` names.
fn cpp_standards(language: &str) -> &'static [&'static str] {
    let newest = match language {
        "cpp20" => "gnu++2a",
        "cpp17" => "gnu++17",
        "cpp14" => "gnu++14",
        _ => return CPP_STANDARDS,
    };
    &CPP_STANDARDS[CPP_STANDARDS.iter().take_while(|it| **it != newest).count()..]
}

/// Describes a C or C++ program, and finds the archive's copy of testlib.h for it.
fn compiled(source: &Path, standards: &'static [&'static str], root: &Path) -> Start {
    // Search above both the given path and the real one, since either may be the one inside the
    // archive when there is a symbolic link.
    let real = source.canonicalize().unwrap_or(source.into());
    let above = source.ancestors().chain(real.ancestors());
    let mut testlib = above.map(|folder| folder.join("third_party").join("testlib"));
    let testlib = testlib.find(|folder| folder.join("testlib.h").is_file());
    let folders = Vec::from_iter(testlib.into_iter().chain([root.to_owned()]));
    let dialect = Some(Dialect { standards, macros: MACROS });
    Start::Compiled(CSources { dialect, ..CSources::new(vec![source.into()], &folders) })
}
