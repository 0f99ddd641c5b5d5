use super::error::invalid;
use super::fractal::halves;
use super::Fractal;
use std::io::Result;

impl<'a> Fractal<'a> {
    /// Defines a fractal, if both `tile` and `mask` are rectangles.
    ///
    /// As everywhere in this crate, a bad argument is an error of kind `InvalidInput`, and a
    /// size that overflows or needs over 1 GiB is one of kind `OutOfMemory`.
    ///
    /// ```
    /// // The mask has two or more copies. Half an odd width is rounded down.
    /// let pyramid = fractal_core::Fractal::define(&["/\\"], &["_*_", "**"])?;
    /// assert_eq!(pyramid.at_depth(1)?.paint()?.to_string(), " /\\ \n/\\/\\\n");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn define(tile: &'a [&'a str], mask: &'a [&'a str]) -> Result<Self> {
        let printable = tile.concat().bytes().all(is_printable);
        require(printable, "a tile must be printable ASCII")?;
        let rectangle = is_rectangle(tile, str::len);
        require(rectangle, "a tile's rows must be equally wide, and not empty")?;

        let marks = mask.concat();
        let known = marks.chars().all(|mark| "*._".contains(mark));
        require(known, "a mask must be made of `*`, `.` and `_`")?;
        // With two copies every step grows, so a huge depth overflows at once.
        require(marks.matches('*').count() >= 2, "a mask must have two or more `*`")?;
        require(is_rectangle(mask, halves), "a mask's rows must be equally wide")?;
        Ok(Self { tile, mask, gap: 0, blank: b' ', trim: false })
    }

    /// Leaves `gap` columns between copies.
    pub const fn with_gap(self, gap: usize) -> Self {
        Self { gap, ..self }
    }

    /// Fills holes and gaps with `blank` instead of spaces.
    pub fn with_blank(self, blank: u8) -> Result<Self> {
        require(is_printable(blank), "a blank must be printable ASCII")?;
        Ok(Self { blank, ..self })
    }

    /// Drops the blanks that end each written line.
    pub const fn trimmed(self) -> Self {
        Self { trim: true, ..self }
    }
}

pub(crate) fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

fn is_rectangle(rows: &[&str], width: fn(&str) -> usize) -> bool {
    !rows.is_empty() && rows.iter().all(|row| !row.is_empty() && width(row) == width(rows[0]))
}

fn require(holds: bool, rule: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| invalid(rule))
}
