//! Reads and changes Rust source, with no knowledge of what its names mean.

pub mod cfg;
pub mod edits;
pub mod format_string;
pub mod lexer;
pub mod macro_rules;
pub mod pretty;
pub mod templates;
pub mod tokens;
pub mod trees;
