//! Writes in the user's project: new solutions, their helpers and their settings.
//!
//! Code is only ever created, never changed.

pub mod edit;
pub mod jury;
mod last_click;
mod layout;
mod scaffold;
pub mod stress_helpers;
pub mod user_commands;

pub use last_click::LastClick;
pub use layout::{Home, Layout};
pub use scaffold::settings_of;
