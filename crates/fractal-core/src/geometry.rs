use super::fractal::{Level, Picture};

impl Picture<'_> {
    /// The rows and columns of the whole picture.
    pub fn extent(&self) -> Size {
        let Level { height, width, .. } = self.levels[self.depth()];
        Size { height, width }
    }

    pub(crate) fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    /// The corners, within level `depth`, of its copies of the level below.
    pub(crate) fn copies(&self, depth: usize) -> impl Iterator<Item = Point> + '_ {
        let height = self.levels[depth - 1].height;
        self.levels[depth].bands.iter().enumerate().flat_map(move |(band, columns)| {
            columns.iter().map(move |&column| Point { row: band * height, column })
        })
    }

    /// The corner of the copy that covers `point`, which must be within level `depth`.
    pub(crate) fn copy_at(&self, depth: usize, point: Point) -> Option<Point> {
        let Level { height, width, .. } = self.levels[depth - 1];
        let band = point.row / height;
        let covers = |&&left: &&usize| (left..left + width).contains(&point.column);
        let &column = self.levels[depth].bands[band].iter().find(covers)?;
        Some(Point { row: band * height, column })
    }
}

/// The extent of a rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// Rows.
    pub height: usize,
    /// Columns.
    pub width: usize,
}

impl Size {
    pub(crate) fn includes(self, point: Point) -> bool {
        point.row < self.height && point.column < self.width
    }
}

/// A position, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Rows from the top.
    pub row: usize,
    /// Columns from the left.
    pub column: usize,
}

impl Point {
    pub(crate) const ORIGIN: Self = Self { row: 0, column: 0 };

    pub(crate) fn moved_by(self, offset: Self) -> Self {
        Self { row: self.row + offset.row, column: self.column + offset.column }
    }

    pub(crate) fn relative_to(self, corner: Self) -> Self {
        Self { row: self.row - corner.row, column: self.column - corner.column }
    }
}
