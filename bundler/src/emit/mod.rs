//! Turns the crates into one file.

pub mod link;
pub mod print;
