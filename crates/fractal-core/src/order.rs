use super::{Picture, Point};

// A place is a number with a digit for each depth: which copy holds the tile. It is a `u128`
// because a picture can have more tiles than `usize` counts.
impl Picture<'_> {
    /// The place, in the order of [`placements`](Self::placements), of the tile that covers
    /// `point`. It is `None` in a hole or a gap, and outside the picture.
    ///
    /// Takes one pass over the mask for each depth, and no memory.
    ///
    /// ```
    /// use fractal_core::{Fractal, Point};
    ///
    /// let z_order = Fractal::define(&["*"], &["**", "**"])?.at_depth(2)?;
    /// assert_eq!(z_order.tile_place(Point { row: 3, column: 1 }), Some(11));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn tile_place(&self, mut point: Point) -> Option<u128> {
        if !self.extent().includes(point) {
            return None;
        }
        let mut place = 0;
        for depth in (1..=self.depth()).rev() {
            let corner = self.copy_at(depth, point)?;
            let digit = self.copies(depth).position(|copy| copy == corner)?;
            place = place * self.copies(depth).count() as u128 + digit as u128;
            point = point.relative_to(corner);
        }
        Some(place)
    }

    /// The top left corner of the tile at `place` in the order of
    /// [`placements`](Self::placements), or `None` past the last tile.
    ///
    /// Takes one pass over the mask for each depth, and no memory.
    ///
    /// ```
    /// use fractal_core::{Point, CARPET};
    ///
    /// let picture = CARPET.at_depth(20)?;
    /// assert_eq!(picture.tile_corner(8), Some(Point { row: 0, column: 3 }));
    /// assert_eq!(picture.tile_corner(8u128.pow(20)), None);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn tile_corner(&self, mut place: u128) -> Option<Point> {
        let mut corner = Point::ORIGIN;
        for depth in 1..=self.depth() {
            let base = self.copies(depth).count() as u128;
            corner = corner.moved_by(self.copies(depth).nth((place % base) as usize)?);
            place /= base;
        }
        (place == 0).then_some(corner)
    }
}
