//! What every layer needs: errors, text, options, and the outside world.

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
