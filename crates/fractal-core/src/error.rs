use std::io::{Error, ErrorKind};

pub(crate) const MEMORY_LIMIT: usize = 1 << 30;

pub(crate) fn invalid(message: &str) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}

pub(crate) fn too_large() -> Error {
    Error::new(ErrorKind::OutOfMemory, "the picture is too large")
}
