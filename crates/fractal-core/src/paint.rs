use super::{Canvas, Picture, Point};
use std::io::Result;

impl Picture<'_> {
    /// Paints the whole picture by divide and conquer, in time and memory for its area.
    ///
    /// Fails past 2^30 cells.
    ///
    /// ```
    /// let canvas = fractal_core::CARPET.at_depth(1)?.paint()?;
    /// assert_eq!(canvas.to_string(), "***\n* *\n***\n");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn paint(&self) -> Result<Canvas> {
        let mut canvas = Canvas::filled(self.extent(), self.fractal.blank)?;
        self.paint_level(&mut canvas, self.depth(), Point::ORIGIN);
        Ok(canvas)
    }

    fn paint_level(&self, canvas: &mut Canvas, depth: usize, corner: Point) {
        if depth == 0 {
            for (row, cells) in self.fractal.tile.iter().enumerate() {
                canvas.put(corner.moved_by(Point { row, column: 0 }), cells.as_bytes());
            }
        } else {
            for copy in self.copies(depth) {
                self.paint_level(canvas, depth - 1, corner.moved_by(copy));
            }
        }
    }
}
