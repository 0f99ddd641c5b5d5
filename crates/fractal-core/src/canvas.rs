use super::error::{too_large, MEMORY_LIMIT};
use super::{Point, Size};
use std::fmt;
use std::io::Result;

/// A rectangle of cells in memory. It displays at full width.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Canvas {
    width: usize,
    cells: Vec<u8>,
}

impl Canvas {
    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks(self.width)
    }

    pub(crate) fn filled(size: Size, blank: u8) -> Result<Self> {
        match size.height.checked_mul(size.width) {
            Some(area @ ..=MEMORY_LIMIT) => {
                Ok(Self { width: size.width, cells: vec![blank; area] })
            }
            _ => Err(too_large()),
        }
    }

    /// Overwrites the cells from `start` rightwards.
    pub(crate) fn put(&mut self, start: Point, cells: &[u8]) {
        self.cells[start.row * self.width + start.column..][..cells.len()].copy_from_slice(cells);
    }
}

impl fmt::Display for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.rows().try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(row)))
    }
}
