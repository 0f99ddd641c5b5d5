//! Reads and edits Rust source, with no knowledge of what its names refer to.
//!
//! A `Text` goes in and is lexed into token trees with byte ranges. A stage searches the tokens,
//! collects `Edits` by byte range, and applies them to get a new `Text`. Editing does not print
//! the code back from a syntax tree, so whatever is not edited stays exactly as the user typed it.
//!
//! ```text
//! text     #[cfg(test)] mod t; fn main() {}
//! tokens   #  [cfg(test)]  mod  t  ;  fn  main  ()  {}     a bracketed group is one token
//! edit     delete 0..20
//! result   fn main() {}                                    each byte still knows its file and line
//! ```
//!
//! - Tokens: `lexer` makes the `tokens`, `source` keeps them with their text, `cursor` moves among
//!   them, and `shapes` recognises macro calls, attributes, paths and items.
//! - Editing: `edits` applies changes, and `lists` widens a range over a comma or comments.
//! - syn's syntax trees: `trees` has helpers, and `macro_code` visits the code inside macros.
//! - Conditional compilation: `conditions` parses it, `cfg` evaluates predicates, and `platforms`
//!   knows each target's flags.
//! - Macros: `macro_rules` expands them, `templates` removes items from their bodies, and
//!   `token_sensitive` finds the macros whose arguments must not be reformatted.
//! - Formatting: `pretty` formats a library, and `same_tokens` checks that only the layout changed.
//! - `functions` identifies a function across edits, and `format_string` reads format strings.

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
