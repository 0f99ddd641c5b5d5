//! Tracks a program together with all the processes that it starts, to measure and kill them.
//!
//! `unix.rs` uses a process group and `windows.rs` a Job Object. Both offer the same items:
//! `ProcessTree`, `refresh_trees` and `kill_all`.

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;

/// How long to keep trying to kill processes, since a process may start another before it dies.
const KILL_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(5);
