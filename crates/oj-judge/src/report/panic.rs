//! Parses a panic from a debug build's standard error, and finds where in the user's code it arose.

use crate::build::DebugBuild;
use crate::excerpt::excerpt;
use crate::text::{printable, shown};
use std::fmt;
use std::path::{Path, PathBuf};

pub struct Panic {
    message: String,
    /// The innermost frame in the user's own code. The panic itself may be in std or a dependency.
    place: Option<SourceLocation>,
    /// The innermost frame in the solution's main file, if that is not `place` itself.
    caller: Option<SourceLocation>,
}

#[derive(Clone, PartialEq)]
struct SourceLocation {
    file: PathBuf,
    line: u32,
}

impl Panic {
    /// Parses the first panic in `stderr`. If one thread's panic leads to another's, the first is
    /// the cause. `solution` is the solution's main source file.
    pub fn first_in(stderr: &str, build: &DebugBuild, solution: &Path) -> Option<Self> {
        let mut lines = stderr.lines();
        let origin = lines.find_map(origin)?;
        let is_message = |line: &&str| *line != "stack backtrace:" && !line.starts_with("note: ");
        let message = Vec::from_iter(lines.by_ref().take_while(is_message)).join("\n");
        let frames = lines.take_while(|line| line.starts_with(' '));
        let frames = frames.filter_map(|line| line.trim_start().strip_prefix("at "));
        let own = |text| SourceLocation::parse(text).and_then(|place| place.if_own(build));
        let places: Vec<_> = [origin].into_iter().chain(frames).filter_map(own).collect();

        let place = places.first().cloned();
        let caller = places.into_iter().find(|place| place.file == solution);
        Some(Self { message, caller: caller.filter(|it| Some(it) != place.as_ref()), place })
    }
}

/// Returns the location from a line such as "thread 'main' panicked at src/main.rs:5:9:".
fn origin(line: &str) -> Option<&str> {
    let (_, thread) = line.split_once("thread '")?;
    thread.split_once(" panicked at ")?.1.strip_suffix(':')
}

impl SourceLocation {
    /// Parses "FILE:LINE:COLUMN", or "FILE:LINE" as backtraces on Windows have it.
    fn parse(text: &str) -> Option<Self> {
        fn without_number(text: &str) -> Option<(&str, u32)> {
            let (rest, number) = text.rsplit_once(':')?;
            Some((rest, number.parse().ok()?))
        }
        let (rest, last) = without_number(text)?;
        let (file, line) = without_number(rest).unwrap_or((rest, last));
        Some(Self { file: file.into(), line })
    }

    /// Returns the location with a full path if it is in the user's own code, and `None` otherwise.
    fn if_own(self, build: &DebugBuild) -> Option<Self> {
        Some(Self { file: build.own_file(&self.file)?, ..self })
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (first, rest) = self.message.split_once('\n').unwrap_or((&self.message, ""));
        write!(f, "{:.300}", printable(first))?;
        if let Some(place) = &self.place {
            write!(f, " at {place}")?;
        }
        if let Some(caller) = &self.caller {
            write!(f, ", called from {caller}")?;
        }
        if !rest.is_empty() {
            write!(f, "\n{}", excerpt(rest.as_bytes()))?;
        }
        Ok(())
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", shown(&self.file), self.line)
    }
}
