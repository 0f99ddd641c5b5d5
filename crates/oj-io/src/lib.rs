//! Input and output.
//!
//! ```no_run
//! use oj_io::{println, run, Input};
//!
//! fn main() -> std::process::ExitCode {
//!     run(|_| {
//!         let mut input = Input::stdin();
//!         while !input.at_end()? {
//!             let (a, b): (i64, i64) = input.read()?;
//!             println!("{}", a + b);
//!         }
//!         Ok(())
//!     })
//! }
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Nearly every submission has these three, and a test holds their size. As modules they would
// import from std and from each other, which costs a tenth of it. So they share these imports.
// A bundle has the text of a doc comment up to its first example, so some docs start with one.
use std::{io::*, mem::*, process::*, str::*, sync::*};

include!("common/output.rs");
include!("common/input.rs");
include!("common/values.rs");

pub mod by_line;
mod checked;
mod read_rows;
mod source;
mod text;
mod write_int;

pub use write_int::WriteInt;
