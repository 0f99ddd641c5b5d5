//! Fast input and output for online judges.
//!
//! ```no_run
//! use oj_io::{println, read, read_vec};
//!
//! fn main() {
//!     let (n, m): (usize, usize) = read();
//!     let maze: Vec<Vec<u8>> = read_vec(n);
//!     println!("{}", maze[n - 1][m - 1] as char);
//! }
//! ```
//!
//! [`read`] and its siblings panic on bad input, at the caller's line. A program that wants errors
//! as values uses [`Input`] and [`run`]. Both forms share one reader and one output buffer, on any
//! thread. The buffer is sent before a read has to wait, and when the program ends.

#![warn(missing_docs)]

pub mod by_line;
mod checked;
mod input;
mod join;
mod lines;
mod output;
mod read;
mod read_rows;
mod readable;
mod reader;
mod run;
#[cfg(windows)]
mod windows;
mod write_int;

pub use input::Input;
pub use join::join;
#[doc(hidden)]
pub use output::print_text;
pub use read::{at_end, read, read_index, read_line, read_lines, read_matrix, read_vec, FromInput};
pub use readable::{Readable, Word};
pub use run::{exit, run, Output};
pub use write_int::WriteInt;

/// The functions that a solution calls, for `use oj_io::prelude::*`.
///
/// A bundle has only those that the solution uses, whereas it has every name in a `use` list.
pub mod prelude {
    pub use crate::{at_end, join, read, read_index, read_line, read_lines, read_matrix, read_vec};
}
