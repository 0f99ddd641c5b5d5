//! Draws text fractals.
//!
//! ```
//! use fractal_core::Fractal;
//!
//! // A tile, and a mask that says where its copies go.
//! let cross = Fractal::define(&["#"], &[".*.", "***", ".*."])?.trimmed();
//! let picture = cross.at_depth(2)?;
//! picture.write(std::io::stdout())?;
//!
//! let mut text = Vec::new();
//! picture.write(&mut text)?;
//! assert!(text.starts_with(b"    #\n   ###\n    #\n #  #  #\n#########\n"));
//! # Ok::<(), std::io::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod canvas;
mod catalog;
mod cell;
mod define;
mod error;
mod fractal;
mod geometry;
pub mod nested;
mod order;
mod paint;
mod placements;
mod rows;
pub mod subdivide;
mod write;

pub use canvas::Canvas;
pub use catalog::{CANTOR, CARPET, LINE_TRIANGLE, RIGHT_TRIANGLE, STAR, TRIANGLE};
pub use fractal::{Fractal, Picture};
pub use geometry::{Point, Size};
pub use oj_io::by_line::{read_number, Numbers};
pub use oj_io::run;
