//! Reads the user's project: its programs, their settings, and which one a command means.

// oj-judge's reference does not show these.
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
pub use runnable::{Kind, Runnable, HELPER_ENDINGS};
pub use select::nearest;
pub use selection::{NoTests, Problem, Purpose, Selection};
pub use settings::{
    ArchivedProgram, CheckerStyle, MayScoreZero, Naming, Settings, Stored, Tolerance,
    FILE as SETTINGS_FILE, HINTS_HEADING,
};
pub use solution::Solution;
pub use work_dir::{usual_work_dir, work_dir};
