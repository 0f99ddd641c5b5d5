use super::Fractal;

// A test checks these, so that a submission need not carry the checks of `define`.

/// The Sierpinski carpet.
pub const CARPET: Fractal =
    Fractal { tile: &["*"], mask: &["***", "*.*", "***"], gap: 0, blank: b' ', trim: false };

/// The Sierpinski triangle.
pub const TRIANGLE: Fractal = Fractal {
    tile: &["  *  ", " * * ", "*****"],
    mask: &["_*_", "**"],
    gap: 1,
    blank: b' ',
    trim: false,
};

/// A five-pointed star made of stars.
pub const STAR: Fractal = Fractal {
    tile: &["*"],
    mask: &["..*..", "..*..", "*****", ".***.", ".*.*."],
    gap: 0,
    blank: b' ',
    trim: false,
};

/// The Sierpinski triangle with its right angle at the top left.
pub const RIGHT_TRIANGLE: Fractal =
    Fractal { tile: &["*"], mask: &["**", "*."], gap: 0, blank: b' ', trim: true };

/// The Sierpinski triangle drawn with lines.
pub const LINE_TRIANGLE: Fractal =
    Fractal { tile: &[r" /\ ", r"/__\"], mask: &["_*_", "**"], gap: 0, blank: b' ', trim: true };

/// The Cantor set.
pub const CANTOR: Fractal =
    Fractal { tile: &["-"], mask: &["*.*"], gap: 0, blank: b' ', trim: false };

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_well_formed() {
        for fractal in [CARPET, TRIANGLE, STAR, RIGHT_TRIANGLE, LINE_TRIANGLE, CANTOR] {
            Fractal::define(fractal.tile, fractal.mask).unwrap();
        }
    }
}
