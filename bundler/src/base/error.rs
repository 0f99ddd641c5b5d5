//! The one error type.

use std::fmt;
use std::path::Path;

use crate::base::place::Place;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no bundle. Its message names the cause, and the user's own file and line.
#[derive(Debug)]
pub struct Error {
    message: String,
    fault: Fault,
}

#[derive(Debug, PartialEq)]
enum Fault {
    /// A compiler rejects the program too.
    InProgram,
    /// The program may be valid: the bundler refuses it, or a tool or a setting is wrong.
    Elsewhere,
}

impl Error {
    /// Whether the program is at fault, so that a judge would say "compile error".
    pub fn is_compile_error(&self) -> bool {
        self.fault == Fault::InProgram
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), fault: Fault::Elsewhere }
    }

    pub(crate) fn compile(message: impl Into<String>) -> Self {
        Error { message: message.into(), fault: Fault::InProgram }
    }

    /// Adds a line to the message.
    pub(crate) fn and(mut self, line: impl fmt::Display) -> Self {
        self.message = format!("{}\n{line}", self.message);
        self
    }

    /// Shows the place in the user's code.
    pub(crate) fn at(self, place: Option<Place>) -> Self {
        match place {
            Some(place) => self.and(place.excerpt()),
            None => self,
        }
    }

    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Error::new(format!("cannot {action} {}: {cause}", path.display()))
    }

    pub(crate) fn native(package: &str, library: &str) -> Self {
        Error::new(format!(
            "`{package}` links the native library `{library}`, which one Rust file cannot carry"
        ))
        .help("use a crate written in Rust alone, or turn off the feature that needs the library")
    }

    pub(crate) fn help(self, advice: impl fmt::Display) -> Self {
        self.and(format_args!("help: {advice}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
