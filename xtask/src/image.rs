//! Draws a program's text output as a PNG, scaled up or down to fit on a screen.

use anyhow::Result;
use std::fs;
use std::path::Path;

/// The most pixels along either side of an image.
const SIDE: usize = 1600;
/// The most pixels across one character cell. As in a terminal, a cell is twice as high as wide.
const CELL_WIDTH: usize = 32;
/// The fewest pixels along a side. A thinner picture, such as one long line, is stretched.
const THINNEST: usize = 16;
const PAPER: [u8; 3] = [0xfb, 0xfa, 0xf5];
const INK: [u8; 3] = [0x17, 0x2b, 0x4d];

pub struct Image {
    width: usize,
    /// The shade of each pixel, row by row, from 0 for the background to 255 for full ink.
    shades: Vec<u8>,
}

impl Image {
    /// Draws `text`. Returns `None` if it is empty or all whitespace.
    pub fn draw(text: &[u8]) -> Option<Self> {
        let grid = Grid::measure(text)?;
        let longest = grid.columns.max(2 * grid.rows);
        Some(match SIDE / longest {
            0 => grid.shrunk(longest.div_ceil(SIDE)),
            scale => grid.enlarged(scale.min(CELL_WIDTH)),
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let height = self.shades.len() / self.width;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette((0..=255).flat_map(colour).collect::<Vec<_>>());
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.shades)?;
        writer.finish()?;
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(fs::write(path, bytes)?)
    }

    /// Builds an image from the shade at each `(x, y)`, stretching a side that is under
    /// [`THINNEST`].
    fn from_fn(width: usize, height: usize, shade: impl Fn(usize, usize) -> u8) -> Self {
        let (wide, high) = (width.max(THINNEST), height.max(THINNEST));
        let pixel = |at| shade(at % wide * width / wide, at / wide * height / high);
        Self { width: wide, shades: (0..wide * high).map(pixel).collect() }
    }
}

/// Returns the RGB colour of a shade, between [`PAPER`] and [`INK`].
fn colour(shade: u32) -> [u8; 3] {
    let mix = |paper: u8, ink: u8| (paper as u32 * (255 - shade) + ink as u32 * shade) / 255;
    [0, 1, 2].map(|channel| mix(PAPER[channel], INK[channel]) as u8)
}

/// Text as rows of cells, one for each character.
struct Grid<'a> {
    text: &'a [u8],
    rows: usize,
    columns: usize,
    /// The character that is left blank: `0` if the text has only 0s and 1s, and otherwise a space.
    blank: u8,
}

impl<'a> Grid<'a> {
    fn measure(text: &'a [u8]) -> Option<Self> {
        let binary = text.iter().all(|byte| b"01 \r\n".contains(byte));
        let mut grid = Self {
            text: text.trim_ascii_end(),
            rows: 0,
            columns: 0,
            blank: if binary { b'0' } else { b' ' },
        };
        for line in grid.lines() {
            grid.rows += 1;
            grid.columns = grid.columns.max(line.count());
        }
        (grid.columns > 0).then_some(grid)
    }

    fn lines(&self) -> impl Iterator<Item = impl Iterator<Item = u8> + 'a> + 'a {
        // The first byte of a UTF-8 sequence stands for the character.
        let is_cell = |byte: &u8| !matches!(byte, b'\r' | 0x80..=0xbf);
        let lines = self.text.split(|&byte| byte == b'\n');
        lines.map(move |line| line.iter().copied().filter(is_cell))
    }

    fn is_mark(&self, cell: u8) -> bool {
        cell > b' ' && cell != self.blank
    }

    /// Draws each cell `width` pixels wide.
    fn enlarged(&self, width: usize) -> Image {
        let height = 2 * width;
        let cells: Vec<Vec<u8>> = self.lines().map(Iterator::collect).collect();
        Image::from_fn(self.columns * width, self.rows * height, |x, y| {
            match cells[y / height].get(x / width) {
                Some(&cell) if self.is_mark(cell) => stroke(cell, x % width, y % height, width),
                _ => 0,
            }
        })
    }

    /// Draws several cells per pixel, shaded by how many are marked. A pixel covers `factor`
    /// columns and half as many rows.
    fn shrunk(&self, factor: usize) -> Image {
        let width = self.columns.div_ceil(factor);
        let height = (2 * self.rows).div_ceil(factor);
        let mut marks = vec![0u64; width * height];
        for (row, line) in self.lines().enumerate() {
            let [upper, lower] = [2 * row, 2 * row + 1].map(|half| half / factor * width);
            for (column, cell) in line.enumerate() {
                if self.is_mark(cell) {
                    marks[upper + column / factor] += 1;
                    marks[lower + column / factor] += 1;
                }
            }
        }
        // A deep fractal is nearly all blank, so the fullest pixel sets the scale.
        let fullest = marks.iter().copied().max().unwrap_or(0).max(1) as f32;
        Image::from_fn(width, height, |x, y| {
            (255.0 * (marks[y * width + x] as f32 / fullest).sqrt()) as u8
        })
    }
}

/// Returns the shade of one pixel in a cell. The characters `/ \ _ - |` are drawn as lines, and any
/// other character fills the cell.
fn stroke(cell: u8, x: usize, y: usize, width: usize) -> u8 {
    let (x, y, width) = (x as f32 + 0.5, y as f32 + 0.5, width as f32);
    let radius = (width / 8.0).max(0.6);
    let distance = match cell {
        b'/' => (2.0 * (width - x) - y) / 5f32.sqrt(),
        b'\\' => (2.0 * x - y) / 5f32.sqrt(),
        b'_' => 2.0 * width - radius - y,
        b'-' => width - y,
        b'|' => width / 2.0 - x,
        _ => return 255,
    };
    (255.0 * (radius + 0.5 - distance.abs()).clamp(0.0, 1.0)) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw(text: &str) -> Image {
        Image::draw(text.as_bytes()).unwrap()
    }

    fn size(image: &Image) -> [usize; 2] {
        [image.width, image.shades.len() / image.width]
    }

    #[test]
    fn a_small_picture_has_cells_twice_as_high_as_wide() {
        let image = draw("* ★\n *\n");
        assert_eq!(size(&image), [96, 128]);
        let centre = |row: usize, column: usize| image.shades[(row * 64 + 32) * 96 + column * 32];
        assert_eq!([0, 1, 2].map(|column| centre(0, column)), [255, 0, 255]);
        assert_eq!([0, 1, 2].map(|column| centre(1, column)), [0, 255, 0]);
    }

    #[test]
    fn zero_is_blank_only_among_ones() {
        assert_eq!(draw("01\n").shades[0], 0);
        assert_eq!(draw("02\n").shades[0], 255);
    }

    #[test]
    fn a_large_picture_shrinks_and_keeps_a_thin_line() {
        let image = draw(&format!("{:1500}*{:1498}*\n", "", "").repeat(300));
        assert_eq!(size(&image), [1500, 300]);
        assert_eq!(image.shades[749..=751], [0, 255, 0]);
    }

    #[test]
    fn one_long_row_or_column_can_still_be_seen() {
        assert_eq!(size(&draw(&"-".repeat(160_000))), [SIDE, THINNEST]);
        assert_eq!(size(&draw(&"*\n".repeat(80_000))), [THINNEST, SIDE]);
    }

    #[test]
    fn blank_text_is_no_picture() {
        assert!(Image::draw(b" \n\n").is_none());
    }
}
