use crate::Fractal;

/// The Sierpinski carpet.
pub const CARPET: Fractal = Fractal::unchecked(&["*"], &["***", "*.*", "***"]);

/// The Sierpinski triangle.
pub const TRIANGLE: Fractal =
    Fractal::unchecked(&["  *  ", " * * ", "*****"], &["_*_", "**"]).with_gap(1);

/// A five-pointed star made of stars.
pub const STAR: Fractal =
    Fractal::unchecked(&["*"], &["..*..", "..*..", "*****", ".***.", ".*.*."]);

/// The Sierpinski triangle with its right angle at the top left.
pub const RIGHT_TRIANGLE: Fractal = Fractal::unchecked(&["*"], &["**", "*."]).trimmed();

/// The Sierpinski triangle drawn with lines.
pub const LINE_TRIANGLE: Fractal =
    Fractal::unchecked(&[r" /\ ", r"/__\"], &["_*_", "**"]).trimmed();

/// The Cantor set.
pub const CANTOR: Fractal = Fractal::unchecked(&["-"], &["*.*"]);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_well_formed() {
        for fractal in [
            CARPET,
            TRIANGLE,
            STAR,
            RIGHT_TRIANGLE,
            LINE_TRIANGLE,
            CANTOR,
        ] {
            Fractal::define(fractal.tile, fractal.mask).unwrap();
        }
    }
}
