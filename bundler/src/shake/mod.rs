//! Tree shaking: removes the code that the solution does not need, so that the bundle is small.
//!
//! The input is the program's index, and the output is a set of deletions for each crate's text. It
//! works like a mark-and-sweep garbage collector: `mark/` finds the *live* nodes, which the
//! solution may need, and `sweep.rs` deletes the rest.
//!
//! This stage goes by names alone, so it needs no compiler, and it keeps whatever it cannot rule
//! out. `typed/` can tell it what else to remove. It runs before linking, while each crate still
//! has its own names.

pub mod mark;
pub mod sweep;
