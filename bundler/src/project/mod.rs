//! Finds out what is to be bundled, and for which judge, before any source code is read.
//!
//! The input is the user's options, `cargo metadata` and the table of judges. The output is a
//! `Workspace`, and for one binary a `Setup`: its crates with their features, its judge, and the
//! compiler to check it with. A workspace is loaded once, so many binaries can share the cost.
//!
//! - `workspace` loads the workspace, and `setup` prepares one binary in one edition.
//! - `metadata` turns Cargo's package graph into the list of crates that `crates` defines.
//! - `judge` reads `judges.toml` and the project's overrides. `languages` picks the editions.
//! - `compilers` finds the rustc that is most like the judge's, and `rustup` installs it.
//! - `provided` lists the crates that the judge has, and `replica` builds them as the judge does.

pub mod compilers;
pub mod crates;
pub mod judge;
mod languages;
mod metadata;
pub mod provided;
pub mod replica;
mod rustup;
pub mod setup;
pub mod workspace;
