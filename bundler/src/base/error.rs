//! The one error type.

use std::fmt;
use std::path::Path;

use crate::base::paths::spelled;
use crate::base::place::{Location, Place};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no bundle. Its message names the cause, and the user's own file and line.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    place: Option<Box<Location>>,
    details: Vec<Error>,
    help: Option<String>,
    /// Whether the local rustc accepts the bundle, and the judge's older one does not.
    is_too_new: bool,
}

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A compiler rejects the program too.
    Compile,
    /// The bundle would not behave as Cargo's build does.
    Differs,
    /// The bundle is over its judge's limit.
    TooLarge,
    /// A file could not be read or written, or a tool could not be run.
    Io,
    /// The program may be valid: the bundler refuses it, or a setting is wrong.
    Other,
}

impl Error {
    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether the program is at fault, so that a judge would say "compile error".
    pub fn is_compile_error(&self) -> bool {
        self.kind == ErrorKind::Compile
    }

    /// What went wrong, without the place, the details and the advice.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where in the user's code the error is, or else its first detail that has a place.
    pub fn place(&self) -> Option<&Location> {
        self.place.as_deref().or_else(|| self.details.iter().find_map(Error::place))
    }

    /// The single faults that it is made of, such as each function that differs.
    pub fn details(&self) -> &[Error] {
        &self.details
    }

    /// What the user can do about it.
    pub fn advice(&self) -> Option<&str> {
        self.help.as_deref()
    }

    pub(crate) fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        let (message, details) = (message.into(), Vec::new());
        Error { kind, message, place: None, details, help: None, is_too_new: false }
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Error::of_kind(ErrorKind::Other, message)
    }

    pub(crate) fn compile(message: impl Into<String>) -> Self {
        Error::of_kind(ErrorKind::Compile, message)
    }

    /// A compile error that only the judge's older rustc gives.
    pub(crate) fn too_new(message: impl Into<String>) -> Self {
        Error { is_too_new: true, ..Error::compile(message) }
    }

    pub(crate) fn is_too_new(&self) -> bool {
        self.is_too_new
    }

    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Error::of_kind(ErrorKind::Io, format!("cannot {action} {}: {cause}", spelled(path)))
    }

    pub(crate) fn native(package: &str, library: &str) -> Self {
        Error::new(format!(
            "`{package}` links the native library `{library}`, which one Rust file cannot carry"
        ))
        .help("use a crate written in Rust alone, or turn off the feature that needs the library")
    }

    pub(crate) fn and(mut self, detail: Error) -> Self {
        self.details.push(detail);
        self
    }

    /// Shows the place in the user's code, unless a nearer one is known.
    pub(crate) fn at(mut self, place: Option<Place>) -> Self {
        self.place = self.place.or(place.map(|place| place.location().into()));
        self
    }

    pub(crate) fn help(mut self, advice: impl fmt::Display) -> Self {
        self.help = Some(advice.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(place) = &self.place {
            write!(f, "\n --> {place}\n  | {}", place.excerpt)?;
        }
        for detail in &self.details {
            write!(f, "\n{detail}")?;
        }
        self.help.iter().try_for_each(|advice| write!(f, "\nhelp: {advice}"))
    }
}

impl std::error::Error for Error {}
