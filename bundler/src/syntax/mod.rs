//! Reads and changes Rust source, with no knowledge of what its names mean.

pub mod cfg;
pub mod conditions;
pub mod cursor;
pub mod edits;
pub mod format_string;
pub mod functions;
pub mod lexer;
pub mod lists;
pub mod macro_code;
pub mod macro_rules;
pub mod platforms;
pub mod pretty;
mod same_tokens;
pub mod shapes;
pub mod source;
pub mod templates;
pub mod token_sensitive;
pub mod tokens;
pub mod trees;
