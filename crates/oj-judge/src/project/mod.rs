//! Reads the user's project: its programs, their settings, and which one a command means.

mod address;
pub mod cargo;
#[cfg(feature = "all-commands")]
mod helper;
mod select;
mod settings;
mod solution;
mod target;
mod workspace;

pub use address::{safe_name, Address, Site};
#[cfg(feature = "all-commands")]
pub use helper::{is_script, Plan, Role, Start};
pub use select::{Problem, Selection};
pub use settings::{Settings, Stored, FILE as SETTINGS_FILE};
pub use solution::Solution;
pub use target::{Kind, Target};
pub use workspace::Workspace;
