use crate::picture::Level;
use crate::rows::write_rows;
use crate::{Error, Picture};
use std::io::Write;

impl Picture<'_> {
    /// Streams the rows to `out`.
    pub fn write(&self, out: impl Write) -> Result<(), Error> {
        let blank = self.fractal.blank;
        let mut tile: Vec<Vec<u8>> = self.fractal.tile.iter().map(|&row| row.into()).collect();
        let mut levels = &self.levels[..];
        while levels.len() > 1 && levels[1].size.height < TILE / levels[1].size.width {
            let draw = |row| {
                let mut line = Vec::new();
                push_row(&mut line, &tile, &levels[..2], row, blank);
                line
            };
            tile = (0..levels[1].size.height).map(draw).collect();
            levels = &levels[1..];
        }
        let size = self.extent();
        write_rows(out, size, |line, row| {
            let start = line.len();
            push_row(line, &tile, levels, row, blank);
            if !self.fractal.trim {
                line.resize(start + size.width, blank);
            } else {
                while line[start..].last() == Some(&blank) {
                    line.pop();
                }
            }
        })
    }
}

/// Levels with fewer cells are drawn once and used as the tile.
const TILE: usize = 8192;

/// Draws the first copy in a row, and clones it for the others.
fn push_row(line: &mut Vec<u8>, tile: &[Vec<u8>], levels: &[Level], row: usize, blank: u8) {
    let [.., copy, top] = levels else {
        return line.extend(&tile[row]);
    };
    let height = copy.size.height;
    let [first, others @ ..] = &top.bands[row / height][..] else {
        return;
    };
    let start = line.len();
    line.resize(start + first, blank);
    push_row(line, tile, &levels[..levels.len() - 1], row % height, blank);
    let drawn = start + first..line.len();
    for column in others {
        line.resize(start + column, blank);
        line.extend_from_within(drawn.clone());
    }
}
