use super::error::{too_large, MEMORY_LIMIT};
use super::{Picture, Point};
use std::io::Result;
use std::mem::size_of;

impl Picture<'_> {
    /// The top left corner of every base tile, in time and memory for their number.
    ///
    /// Each level repeats the list of the level below once for each copy, in the mask's reading
    /// order. Fails if the list would pass 1 GiB.
    ///
    /// ```
    /// let corners = fractal_core::TRIANGLE.at_depth(1)?.placements()?;
    /// let corners: Vec<_> = corners.iter().map(|corner| (corner.row, corner.column)).collect();
    /// assert_eq!(corners, [(0, 3), (3, 0), (3, 6)]);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn placements(&self) -> Result<Vec<Point>> {
        let depths = 1..=self.depth();
        let count = depths
            .clone()
            .fold(1, |count: usize, depth| count.saturating_mul(self.copies(depth).count()));
        if count > MEMORY_LIMIT / size_of::<Point>() {
            return Err(too_large());
        }
        let mut corners = vec![Point::ORIGIN];
        for depth in depths {
            corners = self
                .copies(depth)
                .flat_map(|copy| corners.iter().map(move |corner| corner.moved_by(copy)))
                .collect();
        }
        Ok(corners)
    }
}
