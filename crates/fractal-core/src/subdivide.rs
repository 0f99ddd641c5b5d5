//! The reverse of painting: cuts a grid until each piece is uniform.

use super::error::invalid;
use super::Point;
use std::io::Result;

/// One step of a walk through the pieces, in the order that a quadtree is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<T> {
    /// A square whose cells all have this value.
    Uniform(T),
    /// A square is cut. Its parts follow in reading order.
    Open,
    /// The parts of the latest open square have ended.
    Close,
}

/// Cuts a square of `rows` into `k` by `k` parts, and those again, until each is uniform.
///
/// Fails unless `k` is 2 or more and the side is a power of `k`. Takes time and memory linear
/// in the number of cells, each of which is read once.
///
/// ```
/// use fractal_core::subdivide::{cut, Step::*};
///
/// assert_eq!(cut(&[[7, 7], [7, 7]], 2)?, [Uniform(7)]);
/// let steps = cut(&[[0, 1], [1, 1]], 2)?;
/// assert_eq!(steps, [Open, Uniform(0), Uniform(1), Uniform(1), Uniform(1), Close]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn cut<T: Clone + PartialEq>(rows: &[impl AsRef<[T]>], k: usize) -> Result<Vec<Step<T>>> {
    let side = rows.len();
    if k < 2 {
        return Err(invalid("a side must be cut into two or more parts"));
    }
    if rows.iter().any(|row| row.as_ref().len() != side) {
        return Err(invalid("a grid must be square"));
    }
    if !is_power(side, k) {
        return Err(invalid(&format!("a grid's side must be a power of {k}")));
    }
    let mut steps = Vec::new();
    cut_square(rows, k, Point::ORIGIN, side, &mut steps);
    Ok(steps)
}

/// Whether `side` is one of 1, `k`, `k * k` and so on, which are the sides that [`cut`] takes.
pub fn is_power(side: usize, k: usize) -> bool {
    side.checked_ilog(k).is_some_and(|exponent| k.pow(exponent) == side)
}

/// Cuts down to single cells, and joins the parts again where they turn out to be alike.
fn cut_square<T: Clone + PartialEq>(
    rows: &[impl AsRef<[T]>],
    k: usize,
    corner: Point,
    side: usize,
    steps: &mut Vec<Step<T>>,
) {
    if side == 1 {
        return steps.push(Step::Uniform(rows[corner.row].as_ref()[corner.column].clone()));
    }
    let (open, part) = (steps.len(), side / k);
    steps.push(Step::Open);
    for row in 0..k {
        for column in 0..k {
            let offset = Point { row: row * part, column: column * part };
            cut_square(rows, k, corner.moved_by(offset), part, steps);
        }
    }
    // A part that stayed cut has several steps, so k * k steps are k * k uniform parts.
    let parts = &steps[open + 1..];
    if parts.len() == k * k && parts.iter().all(|step| *step == parts[0]) {
        steps.swap(open, open + 1);
        steps.truncate(open + 1);
    } else {
        steps.push(Step::Close);
    }
}
