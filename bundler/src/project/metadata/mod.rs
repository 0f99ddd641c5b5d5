//! Reads from Cargo's metadata which crates a build of one binary has.

mod env;
mod features;
pub mod graph;
mod platform;
pub mod profile;
pub mod select;
