//! Reads the user's project: its programs, their settings, and which one a command means.

mod address;
pub mod cargo;
mod select;
mod settings;
mod solution;
mod target;
mod workspace;

pub use address::{safe_name, Address, Site};
pub use select::Selection;
pub use settings::{Settings, Stored, FILE as SETTINGS_FILE};
pub use solution::Solution;
pub use target::{Kind, Target};
pub use workspace::Workspace;
