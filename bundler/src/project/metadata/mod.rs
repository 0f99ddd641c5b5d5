//! Works out from the output of `cargo metadata` which crates a build of one binary has.
//!
//! The metadata describes the whole workspace on every platform, so it has to be narrowed to what
//! `cargo run` would build for this binary.
//!
//! - `select` picks the binary, and `graph` lists the crates that it can reach.
//! - `features`, `platform` and `env` give each crate its features, its platform-specific
//!   dependencies and its `env!` variables.
//! - `profile` warns of release settings that a judge will not apply.

mod env;
mod features;
pub mod graph;
mod platform;
pub mod profile;
pub mod select;
