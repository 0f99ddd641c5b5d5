//! Writes in the user's project: new solutions, their settings and their samples.
//!
//! Code and samples are only ever created, never changed.

mod companion;
mod edit;
pub mod http;
mod layout;
pub mod samples;
mod scaffold;

pub use companion::Received;
pub use layout::Layout;
pub use scaffold::settings_of;
