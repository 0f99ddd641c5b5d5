//! Draws text fractals from a tile, and a mask that says where its copies go.
//!
//! ```
//! use fractal_core::Fractal;
//!
//! let cross = Fractal::define(&["#"], &[".*.", "***", ".*."])?.trimmed();
//! let picture = cross.at_depth(2)?;
//! picture.write(std::io::stdout())?;
//!
//! let mut text = Vec::new();
//! picture.write(&mut text)?;
//! assert!(text.starts_with(b"    #\n   ###\n    #\n #  #  #\n#########\n"));
//! # Ok::<(), fractal_core::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod canvas;
mod catalog;
mod cell;
mod define;
mod error;
mod fractal;
mod input;
pub mod nested;
mod paint;
mod picture;
mod placements;
mod rows;
mod run;
mod write;

pub use canvas::Canvas;
pub use catalog::{CANTOR, CARPET, LINE_TRIANGLE, RIGHT_TRIANGLE, STAR, TRIANGLE};
pub use error::Error;
pub use fractal::Fractal;
pub use input::{read_number, Numbers};
pub use picture::{Picture, Point, Size};
pub use run::run;
