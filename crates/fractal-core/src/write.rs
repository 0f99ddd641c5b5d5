use super::error::{too_large, MEMORY_LIMIT};
use super::fractal::{Fractal, Level, Picture};
use super::rows::write_rows;
use std::io::{Result, Write};

type Line = Vec<u8>;

impl Picture<'_> {
    /// Streams the rows to `out`.
    pub fn write(&self, out: impl Write) -> Result<()> {
        let Fractal { tile, blank, trim, .. } = self.fractal;
        let mut levels = &self.levels[..];
        let Level { height, width, .. } = levels[levels.len() - 1];
        if width > MEMORY_LIMIT {
            return Err(too_large());
        }
        let mut tile: Vec<Line> = tile.iter().map(|&row| row.into()).collect();
        while levels.len() > 1 && levels[1].height < TILE / levels[1].width {
            let mut larger = vec![vec![]; levels[1].height];
            for (row, line) in larger.iter_mut().enumerate() {
                push_row(line, &tile, &levels[..2], row, blank);
            }
            tile = larger;
            levels = &levels[1..];
        }
        let draw = |line: &mut Line, row| {
            let start = line.len();
            push_row(line, &tile, levels, row, blank);
            if !trim {
                line.resize(start + width, blank);
            }
            while trim && line[start..].ends_with(&[blank]) {
                line.pop();
            }
        };
        write_rows(out, height, draw)
    }
}

// Levels with fewer cells are drawn once and used as the tile.
const TILE: usize = 8192;

/// Draws the first copy in a row, and clones it for the others.
fn push_row(out: &mut Line, tile: &[Line], levels: &[Level], row: usize, blank: u8) {
    let [.., copy, top] = levels else {
        return out.extend(&tile[row]);
    };
    let [first, others @ ..] = &top.bands[row / copy.height][..] else {
        return;
    };
    let start = out.len();
    out.resize(start + first, blank);
    push_row(out, tile, &levels[..levels.len() - 1], row % copy.height, blank);
    let drawn = start + first..out.len();
    for column in others {
        out.resize(start + column, blank);
        out.extend_from_within(drawn.clone());
    }
}
