use super::define::is_printable;
use super::error::{invalid, too_large, MEMORY_LIMIT};
use super::rows::write_rows;
use super::{Point, Size};
use std::fmt;
use std::io::{Result, Write};

/// A rectangle of cells in memory. It displays at full width.
///
/// ```
/// use fractal_core::{Canvas, Point, Size};
/// use std::io::Result;
///
/// fn carpet(canvas: &mut Canvas, row: usize, column: usize, side: usize) -> Result<()> {
///     if side == 1 {
///         return canvas.draw(Point { row, column }, "*");
///     }
///     let third = side / 3;
///     for part in (0..9).filter(|&part| part != 4) {
///         carpet(canvas, row + part / 3 * third, column + part % 3 * third, third)?;
///     }
///     Ok(())
/// }
///
/// let mut canvas = Canvas::new(Size { height: 9, width: 9 })?;
/// carpet(&mut canvas, 0, 0, 9)?;
/// assert_eq!(canvas, fractal_core::CARPET.at_depth(2)?.paint()?);
/// canvas.write_padded(std::io::stdout())?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Canvas {
    width: usize,
    cells: Vec<u8>,
}

impl Canvas {
    /// A canvas of spaces, a byte for each cell. Fails with no cells, and past 2^30.
    pub fn new(size: Size) -> Result<Self> {
        if size.height == 0 || size.width == 0 {
            return Err(invalid("a canvas must have at least one cell"));
        }
        Self::filled(size, b' ')
    }

    /// Draws `text` from `start` rightwards, in time for its length.
    ///
    /// Fails, and draws nothing, if it leaves the canvas or is not printable ASCII.
    pub fn draw(&mut self, start: Point, text: &str) -> Result<()> {
        if !text.bytes().all(is_printable) {
            return Err(invalid("a drawing must be printable ASCII"));
        }
        let (Point { row, column }, width) = (start, self.width);
        let height = self.height();
        if row >= height || column.saturating_add(text.len()) > width {
            return Err(invalid(&format!(
                "a drawing at row {row}, column {column} leaves the canvas of {height} by {width}"
            )));
        }
        self.put(start, text.as_bytes());
        Ok(())
    }

    /// Writes each row at full width, in time for the area.
    pub fn write_padded(&self, out: impl Write) -> Result<()> {
        write_rows(out, self.height(), |line, row| line.extend(self.row(row)))
    }

    /// Writes each row without the spaces that end it, in time for the area.
    pub fn write_trimmed(&self, out: impl Write) -> Result<()> {
        write_rows(out, self.height(), |line, row| {
            let cells = self.row(row);
            let spaces = cells.iter().rev().take_while(|&&cell| cell == b' ').count();
            line.extend(&cells[..cells.len() - spaces]);
        })
    }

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

    fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    fn row(&self, row: usize) -> &[u8] {
        &self.cells[row * self.width..][..self.width]
    }
}

impl fmt::Display for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.rows().try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(row)))
    }
}
