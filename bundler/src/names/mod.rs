//! What the crates define, and what each name in them means.

pub mod index;
pub mod resolve;
pub mod std_names;
