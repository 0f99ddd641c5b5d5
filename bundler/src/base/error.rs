//! The error type that the whole crate returns.

use std::fmt;
use std::path::Path;

use crate::base::paths::spelled;
use crate::base::place::{Location, Place};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The reason why bundling failed. It displays the cause, and the user's own file and line.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    place: Option<Box<Location>>,
    details: Vec<Error>,
    help: Option<String>,
    /// Whether the local rustc accepts the bundle while the judge's older rustc rejects it.
    is_too_new: bool,
}

/// The category of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The program does not compile.
    Compile,
    /// The bundle would not behave as Cargo's build does.
    Differs,
    /// The bundle is over the judge's limit on source size.
    TooLarge,
    /// A file could not be read or written, or a tool could not be run.
    Io,
    /// The program may be valid: the bundler refuses it, or a setting is wrong.
    Other,
}

impl Error {
    /// Returns the category of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Returns whether the program is at fault, so that a judge would say "compile error".
    pub fn is_compile_error(&self) -> bool {
        self.kind == ErrorKind::Compile
    }

    /// Returns the main message, without the location, the details and the advice.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns where in the user's code the error is. If the error has no location of its own,
    /// returns the first location among its details.
    pub fn place(&self) -> Option<&Location> {
        self.place.as_deref().or_else(|| self.details.iter().find_map(Error::place))
    }

    /// Returns the individual errors that this error groups, such as one for each function that
    /// differs from Cargo's build.
    pub fn details(&self) -> &[Error] {
        &self.details
    }

    /// Returns a suggestion of what the user can do about the error.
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

    /// Makes a compile error that only the judge's older rustc reports.
    pub(crate) fn too_new(message: impl Into<String>) -> Self {
        Error { is_too_new: true, ..Error::compile(message) }
    }

    pub(crate) fn is_too_new(&self) -> bool {
        self.is_too_new
    }

    /// Makes an error that reads "cannot `action` `path`: `cause`".
    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Error::of_kind(ErrorKind::Io, format!("cannot {action} {}: {cause}", spelled(path)))
    }

    /// Makes the error for a package that links a native library.
    pub(crate) fn native(package: &str, library: &str) -> Self {
        Error::new(format!(
            "`{package}` links the native library `{library}`, which one Rust file cannot carry"
        ))
        .help("use a crate written in Rust alone, or turn off the feature that needs the library")
    }

    /// Appends `detail` to the errors that are shown below the main message.
    pub(crate) fn and(mut self, detail: Error) -> Self {
        self.details.push(detail);
        self
    }

    /// Sets the error's location, unless it already has one.
    pub(crate) fn at(mut self, place: Option<Place>) -> Self {
        self.place = self.place.or(place.map(|place| place.location().into()));
        self
    }

    /// Sets the advice that is shown after `help:`.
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
