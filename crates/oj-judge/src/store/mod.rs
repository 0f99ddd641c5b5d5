//! Writes new solutions, their helpers and their settings into the user's project.
//!
//! Source files are only ever created, never changed, so the user's work cannot be lost. TOML files
//! are edited in place, with their comments kept.
//!
//! - `layout.rs` decides where a solution goes, and `scaffold.rs` creates it.
//! - `checker_template.rs` creates a checker or an interactor, and `stress_helpers.rs` a generator
//!   and a brute force.
//! - `edit.rs` edits TOML files. `last_click.rs` tells the user's edits from received settings.
//! - `user_commands.rs` reads the user's commands for opening and submitting a solution.

pub mod checker_template;
pub mod edit;
mod last_click;
mod layout;
mod scaffold;
pub mod stress_helpers;
pub mod user_commands;

pub use last_click::LastClick;
pub use layout::{Layout, SolutionPaths};
pub use scaffold::settings_of;
