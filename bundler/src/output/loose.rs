//! Builds a Rust source file that belongs to no Cargo package.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::inputs::Inputs;
use crate::project::workspace::Workspace;
use crate::tools::rustc::{self, Rustc, Scratch};

/// A file with no manifest does not state its edition, so these editions are tried in order.
const EDITIONS: [Edition; 4] = [Edition::E2021, Edition::E2024, Edition::E2018, Edition::E2015];

/// A Rust program outside any package. It can use std and its own modules, but no other crate.
pub struct LooseProgram<'a> {
    source: &'a Path,
    rustc: &'a Rustc,
}

impl<'a> LooseProgram<'a> {
    /// Describes the program whose `main` is in `source`. The workspace's rustc will build it.
    pub fn new(source: &'a Path, workspace: &'a Workspace) -> Self {
        Self { source, rustc: &workspace.compilers.local }
    }

    /// Returns a hash that identifies the compiler, for use in a cache key.
    pub fn compiler_identity(&self) -> Result<u64> {
        self.rustc.identity()
    }

    /// Builds an executable with `rustc -O` and extra `arguments`, in the first edition that
    /// accepts the source. The files that rustc reads are noted in `read`, even if it fails.
    pub fn build(&self, arguments: &[String], executable: &Path, read: &Inputs) -> Result<()> {
        let minor_version = self.rustc.version()?.minor;
        let mut first_errors = None;
        for edition in EDITIONS.into_iter().filter(|it| it.first_minor_version() <= minor_version) {
            let (scratch, start) = (Scratch::for_stdin()?, SystemTime::now());
            let built = scratch.path().join(format!("main{EXE_SUFFIX}"));
            let mut command = self.rustc.command();
            command.arg(self.source).arg(format!("--edition={edition}")).args(arguments);
            // The crate is named explicitly, since the file's name may not be a valid crate name.
            command.args(["-O", "--crate-name=main", "--error-format=json"]);
            let diagnosis = rustc::run(command.args(["--emit=link,dep-info", "-o"]).arg(&built))?;
            let rules = fs::read_to_string(built.with_extension("d")).unwrap_or_default();
            prerequisites(&rules).iter().for_each(|path| read.note_since(path, start));
            let Some(errors) = diagnosis.failure else {
                let copied = fs::copy(&built, executable);
                return copied.map(drop).map_err(|cause| Error::io("write", executable, cause));
            };
            first_errors.get_or_insert(errors);
        }
        let errors = first_errors.unwrap_or_default();
        Err(Error::compile(format!("it does not compile\n{}", errors.trim_end())))
    }
}

/// Parses the Makefile rules in a dependency (`.d`) file from rustc or a C compiler, and returns
/// the absolute paths of the files that they depend on.
pub fn prerequisites(rules: &str) -> Vec<PathBuf> {
    // A NUL stands for a space within a path until the line has been split.
    let rules = rules.replace("\r\n", "\n").replace("\\\n", " ").replace("\\ ", "\0");
    let lines = rules.lines().filter(|line| !line.starts_with('#'));
    let words = lines.filter_map(|line| line.split_once(": ")).flat_map(|it| it.1.split(' '));
    let paths = words.map(|word| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$"));
    paths.filter_map(|path| std::path::absolute(path).ok()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn rules_may_have_continued_lines_and_escapes() {
        let rules = "a.o: a.c \\\r\n  my\\ dir/b\\#$$.h\nb.o: c.h\nc.h:\n# env-dep:A=b: c\n";
        let expected = ["a.c", "my dir/b#$.h", "c.h"].map(|it| std::path::absolute(it).unwrap());
        assert_eq!(super::prerequisites(rules), expected);
    }
}
