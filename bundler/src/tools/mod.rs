//! Runs Cargo and rustc, and caches their slow results.
//!
//! The caller gives a project or a source text, and gets back built files and diagnostics as data.
//! The bundler asks the real tools, so that it agrees with them on what a project means.
//!
//! - `cargo` checks and builds the user's project, and `build` parses what Cargo reports.
//! - `freshness` makes Cargo rebuild a package that changed without getting newer timestamps.
//! - `config` reads Cargo's configuration files.
//! - `rustc` compiles one file as a judge does, and `prestarted` starts rustc ahead of time.
//! - `cache` stores results on disk between runs.

pub mod build;
pub mod cache;
pub mod cargo;
pub mod config;
pub mod freshness;
pub mod prestarted;
pub mod rustc;
