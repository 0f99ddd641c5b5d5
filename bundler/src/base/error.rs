//! The one error type.

use std::fmt;
use std::path::Path;

use crate::base::place::Place;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no bundle. Its message names the cause, and the user's own file and line.
#[derive(Debug)]
pub struct Error {
    message: String,
    kind: Kind,
}

#[derive(Debug, PartialEq)]
enum Kind {
    Compile,
    Other,
}

impl Error {
    /// Whether the program is at fault, so that a judge would say "compile error".
    pub fn is_compile_error(&self) -> bool {
        self.kind == Kind::Compile
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), kind: Kind::Other }
    }

    pub(crate) fn compile(message: impl Into<String>) -> Self {
        Error { message: message.into(), kind: Kind::Compile }
    }

    /// A fault at a place in the user's code.
    pub(crate) fn at(place: Option<Place>, message: impl fmt::Display) -> Self {
        match place {
            Some(place) => Error::compile(format!("{message}\n{}", place.excerpt())),
            None => Error::compile(message.to_string()),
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

    pub(crate) fn help(mut self, advice: impl fmt::Display) -> Self {
        self.message = format!("{}\nhelp: {advice}", self.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
