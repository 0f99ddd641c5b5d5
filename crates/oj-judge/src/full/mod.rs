//! Every command but `bundle`: all that the feature `all-commands` adds.

mod build;
mod commands;
mod contest;
mod excerpt;
mod helper;
mod judge;
#[allow(missing_docs)]
mod process;
mod report;
mod runner;
mod server;
mod store;
mod stress;
mod suite;
mod watch;

pub use commands::Command;

pub mod internal {
    pub use super::build::{quiet_build, quiet_bundle};
    pub use super::excerpt::excerpt;
    pub use super::process::{Job, Limit, Limits, Usage};
    pub use super::store::samples::clean;
}
