//! Input and output.
//!
//! ```no_run
//! use oj_io::{run, Input, WriteInt};
//! use std::process::ExitCode;
//!
//! fn main() -> ExitCode {
//!     run(|out| {
//!         let mut input = Input::stdin();
//!         while !input.at_end()? {
//!             let (a, b): (i64, i64) = input.read()?;
//!             out.writeln_int(a + b)?;
//!         }
//!         Ok(())
//!     })
//! }
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod buffer;
pub mod by_line;
mod input;
mod output;
mod readable;
mod scan;
mod text;
mod word;
mod write_int;

pub use input::Input;
pub use output::run;
pub use readable::Readable;
pub use word::Word;
pub use write_int::WriteInt;
