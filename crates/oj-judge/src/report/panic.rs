//! Reads a panic from a debug build's standard error, and finds its place in the user's code.

use crate::build::DebugBuild;
use crate::excerpt::excerpt;
use crate::text::{printable, shown};
use std::fmt;
use std::path::{Path, PathBuf};

pub struct Panic {
    message: String,
    /// The innermost line that is the user's own. The panic itself may be in std or in a crate.
    place: Option<Place>,
    /// The line of the solution that led there, if `place` is in another file.
    caller: Option<Place>,
}

#[derive(Clone, PartialEq)]
struct Place {
    file: PathBuf,
    line: u32,
}

impl Panic {
    /// The first is the cause, where one thread's panic leads to another's.
    pub fn first_in(stderr: &str, build: &DebugBuild, solution: &Path) -> Option<Self> {
        let mut lines = stderr.lines();
        let origin = lines.find_map(origin)?;
        let is_message = |line: &&str| *line != "stack backtrace:" && !line.starts_with("note: ");
        let message = Vec::from_iter(lines.by_ref().take_while(is_message)).join("\n");
        let frames = lines.take_while(|line| line.starts_with(' '));
        let frames = frames.filter_map(|line| line.trim_start().strip_prefix("at "));
        let own = |text| Place::parse(text).and_then(|place| place.if_own(build));
        let places: Vec<_> = [origin].into_iter().chain(frames).filter_map(own).collect();

        let place = places.first().cloned();
        let caller = places.into_iter().find(|place| place.file == solution);
        Some(Self { message, caller: caller.filter(|it| Some(it) != place.as_ref()), place })
    }
}

/// The place in a line such as "thread 'main' panicked at src/main.rs:5:9:".
fn origin(line: &str) -> Option<&str> {
    let (_, thread) = line.split_once("thread '")?;
    thread.split_once(" panicked at ")?.1.strip_suffix(':')
}

impl Place {
    /// Reads "FILE:LINE:COLUMN", or "FILE:LINE" as Windows has it.
    fn parse(text: &str) -> Option<Self> {
        fn without_number(text: &str) -> Option<(&str, u32)> {
            let (rest, number) = text.rsplit_once(':')?;
            Some((rest, number.parse().ok()?))
        }
        let (rest, last) = without_number(text)?;
        let (file, line) = without_number(rest).unwrap_or((rest, last));
        Some(Self { file: file.into(), line })
    }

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

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", shown(&self.file), self.line)
    }
}
