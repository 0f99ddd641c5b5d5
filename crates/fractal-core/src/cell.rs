use super::error::invalid;
use super::{Canvas, Picture, Point, Size};
use std::io::Result;
use std::ops::RangeInclusive;

impl Picture<'_> {
    /// The character at `point`, or `None` outside the picture. Takes time for the depth alone.
    ///
    /// ```
    /// use fractal_core::{Point, CARPET};
    ///
    /// let centre = 3usize.pow(20) / 2;
    /// let picture = CARPET.at_depth(20)?;
    /// assert_eq!(picture.cell(Point { row: centre, column: centre }), Some(b' '));
    /// assert_eq!(picture.cell(Point { row: 0, column: centre }), Some(b'*'));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn cell(&self, mut point: Point) -> Option<u8> {
        if !self.extent().includes(point) {
            return None;
        }
        for depth in (1..=self.depth()).rev() {
            let Some(corner) = self.copy_at(depth, point) else {
                return Some(self.fractal.blank);
            };
            point = point.relative_to(corner);
        }
        Some(self.fractal.tile[point.row].as_bytes()[point.column])
    }

    /// The part of the picture in `rows` and `columns`, one [`cell`](Self::cell) at a time.
    ///
    /// Fails if a range is reversed or leaves the picture, and past 2^30 cells.
    ///
    /// ```
    /// let corner = fractal_core::CARPET.at_depth(20)?.window(0..=1, 0..=5)?;
    /// assert_eq!(corner.to_string(), "******\n* ** *\n");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn window(
        &self,
        rows: RangeInclusive<usize>,
        columns: RangeInclusive<usize>,
    ) -> Result<Canvas> {
        if rows.is_empty() || columns.is_empty() {
            return Err(invalid("a window must not end before it starts"));
        }
        if !self.extent().includes(Point { row: *rows.end(), column: *columns.end() }) {
            return Err(invalid("a window must lie inside the picture"));
        }
        let (top, left) = (*rows.start(), *columns.start());
        let size = Size { height: rows.end() - top + 1, width: columns.end() - left + 1 };
        let mut canvas = Canvas::filled(size, self.fractal.blank)?;
        for row in rows {
            let cells: Vec<u8> =
                columns.clone().filter_map(|column| self.cell(Point { row, column })).collect();
            canvas.put(Point { row: row - top, column: 0 }, &cells);
        }
        Ok(canvas)
    }
}
