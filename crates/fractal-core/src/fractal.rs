use super::error::too_large;
use std::io::Result;

/// A tile, and a mask: `*` is a copy, `.` a hole and `_` half a hole.
#[derive(Clone, Copy, Debug)]
pub struct Fractal<'a> {
    pub(crate) tile: &'a [&'a str],
    pub(crate) mask: &'a [&'a str],
    pub(crate) gap: usize,
    pub(crate) blank: u8,
    pub(crate) trim: bool,
}

/// A fractal at one depth, measured but not drawn.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    pub(crate) fractal: Fractal<'a>,
    pub(crate) levels: Vec<Level>,
}

/// One step. Each band lists the columns where copies start.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub height: usize,
    pub width: usize,
    pub bands: Vec<Vec<usize>>,
}

impl<'a> Fractal<'a> {
    /// The picture after `depth` steps.
    pub fn at_depth(self, depth: u32) -> Result<Picture<'a>> {
        let mut levels =
            vec![Level { height: self.tile.len(), width: self.tile[0].len(), bands: vec![] }];
        for below in 0..depth as usize {
            levels.push(self.step(&levels[below]).ok_or_else(too_large)?);
        }
        Ok(Picture { fractal: self, levels })
    }

    fn step(&self, copy: &Level) -> Option<Level> {
        let pitch = copy.width.checked_add(self.gap)?;
        let band = |row: &&str| {
            let column = |(at, _)| halves(&row[..at]) * pitch / 2;
            row.match_indices('*').map(column).collect()
        };
        // The width is checked before the bands, whose columns are all smaller.
        Some(Level {
            height: copy.height.checked_mul(self.mask.len())?,
            width: pitch.checked_mul(halves(self.mask[0]))? / 2 - self.gap,
            bands: self.mask.iter().map(band).collect(),
        })
    }
}

// The width of a mask's row, in half copies.
pub(crate) fn halves(row: &str) -> usize {
    2 * row.len() - row.matches('_').count()
}
