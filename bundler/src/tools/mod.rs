//! Runs Cargo and rustc, and keeps their slow results.

pub mod build;
pub mod cache;
pub mod cargo;
pub mod config;
pub mod freshness;
pub mod prestarted;
pub mod rustc;
