//! The types and helpers that every other folder uses. Nothing here imports from the rest of the
//! crate, so any stage can depend on it.
//!
//! - The caller's side: `options` holds what was asked for, `error` and `notes` hold what to tell
//!   the user, and `log` is the debug log.
//! - Source code: `text` is a string that remembers where each byte came from, so that an error can
//!   name the user's line after many edits. `place` is a position in a file, `edition` lists Rust's
//!   editions, and `ids` numbers the crates.
//! - Change detection: `version` is a snapshot of one file. `inputs` and `environment` record the
//!   files and variables that were read, so that a stale result can be recognised.
//! - The operating system: `files`, `paths`, `process` and `clipboard`.

pub mod clipboard;
pub mod edition;
pub mod environment;
pub mod error;
pub mod files;
pub mod ids;
pub mod inputs;
pub mod log;
pub mod notes;
pub mod options;
pub mod paths;
pub mod place;
pub mod process;
pub mod text;
pub mod version;
