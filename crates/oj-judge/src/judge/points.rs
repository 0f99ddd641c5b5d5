//! The points that a checker gives.

use std::fmt;

/// It is displayed with its noun, as in "60.5 points".
pub struct Points(pub f64);

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Fifteen digits hide the error of a sum such as 0.1 + 0.2.
        let rounded: f64 = format!("{:.14e}", self.0).parse().map_err(|_| fmt::Error)?;
        // An empty sum is -0, and adding 0 drops that sign.
        write!(f, "{} point{}", rounded + 0.0, if rounded == 1.0 { "" } else { "s" })
    }
}
