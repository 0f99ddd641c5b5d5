//! Reads the crates.

pub mod edition;
pub mod expand;
pub mod load;
