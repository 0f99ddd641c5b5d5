//! Works out what the crates define, and what each name in them means.
//!
//! The input is the text of every crate. The output is an `Index`, which later stages ask in order
//! to expand macros, remove dead code and rewrite paths. Stable rustc does not export its name
//! resolution, so the bundler has its own. It knows no types, and touches no file or process.
//!
//! - `index/` lists the definitions, the scopes and the uses of names, looking through macros.
//! - `resolve/` says what a path means, and which imports it passes through.
//! - `std_names.rs` holds the few facts about std that we need, since std's source is not read.

pub mod index;
pub mod resolve;
pub mod std_names;
