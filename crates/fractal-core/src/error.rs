use std::{fmt, io};

/// Why a picture was not drawn.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// Bad input, or a bad definition or window.
    Invalid(String),
    /// A side overflows, or over 1 GiB is needed.
    TooLarge,
    /// Reading or writing failed.
    Io(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(message) => message.fmt(f),
            Self::TooLarge => "the picture is too large".fmt(f),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
