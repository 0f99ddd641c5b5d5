//! A program and the processes that it starts: finding them, counting their time, and ending them.

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;

/// How long to go on ending processes, since one may start another before it dies.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(5);
