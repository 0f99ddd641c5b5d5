//! What Cargo and the settings say of one program: its crates and its judge.

pub mod crates;
pub mod judge;
pub mod metadata;
