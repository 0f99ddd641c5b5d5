//! Reads the user's Cargo project: its programs, their settings, and which program a command means.
//!
//! The input is what the user typed (a name, a path, a URL, or nothing), and the result is a
//! `Solution`: one program with its judge and its settings. Every command starts here, so all of
//! them understand names in the same way.
//!
//! - `selection.rs` has the command-line arguments. `select.rs` resolves them, with `address.rs`
//!   for URLs and `recent.rs` for a missing or short name.
//! - `repository.rs` is the workspace, `runnable.rs` one program in it, and `solution.rs` a program
//!   that has been opened for judging.
//! - `settings.rs`, `older_format.rs` and `files.rs` read `problem.toml`. `other_tools.rs` and
//!   `verification.rs` read what other tools keep in a project.
//! - `record.rs` lists the files that a run has read.
//! - `saved.rs` and `work_dir.rs` manage the tool's files under `target`.

// These items are not part of the crate's documented API.
#![allow(missing_docs)]

mod address;
mod files;
pub mod older_format;
mod other_tools;
mod recent;
mod record;
mod repository;
mod runnable;
mod saved;
mod select;
mod selection;
mod settings;
mod solution;
mod verification;
mod work_dir;

pub use address::{safe_name, Address, Site};
pub use files::{FileName, Files};
pub use recent::note_arrival;
pub use record::{Record, TestFolder};
pub use repository::Repository;
pub use runnable::{Runnable, TargetKind, HELPER_ENDINGS};
pub use select::nearest;
pub use selection::{NoTests, Problem, Purpose, Selection};
pub use settings::{
    ArchivedProgram, CheckerStyle, HelperSpec, MayScoreZero, Settings, Stored, Tolerance,
    FILE as SETTINGS_FILE, HINTS_HEADING,
};
pub use solution::Solution;
pub use work_dir::{usual_work_dir, work_dir};
