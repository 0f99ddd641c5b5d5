//! Figures that nest, where a fractal repeats. `n` counts the layers, from 1.

use super::error::{invalid, too_large, MEMORY_LIMIT};
use super::rows::write_rows;
use std::io::{Result, Write};

/// Writes `n` triangles, each upside down inside the last, with trimmed lines.
///
/// ```
/// let mut text = Vec::new();
/// fractal_core::nested::write_triangles(2, &mut text)?;
/// assert_eq!(text, b"*****\n ***\n  *\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_triangles(n: usize, out: impl Write) -> Result<()> {
    check_layers(n, MEMORY_LIMIT.ilog2() as usize - 1)?;
    let height = (1 << n) - 1;
    write_rows(out, height, |line, mut row| {
        let centre = line.len() + height - 1;
        for k in (1..=n).rev() {
            let last = (1 << k) - 2;
            let points_up = k % 2 == 1;
            let reach = if points_up { row } else { last - row };
            if k == n {
                line.resize(centre + reach + 1, b' ');
            }
            line[centre - reach] = b'*';
            line[centre + reach] = b'*';
            if reach == last {
                line[centre - reach..centre + reach].fill(b'*');
            }
            let inner_top = if points_up { last / 2 } else { 1 };
            if !(inner_top..inner_top + last / 2).contains(&row) {
                break;
            }
            row -= inner_top;
        }
    })
}

/// Writes `n` squares round one centre.
///
/// ```
/// let mut text = Vec::new();
/// fractal_core::nested::write_squares(2, &mut text)?;
/// assert_eq!(text, b"*****\n*   *\n* * *\n*   *\n*****\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_squares(n: usize, out: impl Write) -> Result<()> {
    let walls = walls(n)?;
    let side = walls.len();
    write_rows(out, side, |line, row| {
        let inset = row.min(side - 1 - row);
        push_ring(line, &walls, inset, inset);
    })
}

/// Writes a square spiral of `n` turns, with trimmed lines.
///
/// ```
/// let mut text = Vec::new();
/// fractal_core::nested::write_spiral(2, &mut text)?;
/// assert_eq!(text, b"*****\n*\n* ***\n* * *\n* * *\n*   *\n*****\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_spiral(n: usize, out: impl Write) -> Result<()> {
    let walls = walls(n)?;
    let height = if n == 1 { 1 } else { walls.len() + 2 };
    write_rows(out, height, |line, row| {
        let below = height - 1 - row;
        if row == 1 {
            line.push(b'*');
        } else if row <= below {
            push_ring(line, &walls, row, row.saturating_sub(2));
        } else {
            push_ring(line, &walls, below, below);
        }
    })
}

/// A row through every upright wall of `n` layers: `* * * * *`.
fn walls(n: usize) -> Result<Vec<u8>> {
    check_layers(n, MEMORY_LIMIT / 8)?;
    let mut walls = b"* ".repeat(2 * n - 1);
    walls.pop();
    Ok(walls)
}

/// Appends `walls`, all stars or all spaces but for `left` and `right` cells at the ends.
fn push_ring(line: &mut Vec<u8>, walls: &[u8], left: usize, right: usize) {
    let end = line.len() + walls.len();
    line.extend(&walls[..left]);
    line.resize(end - right, walls[left]);
    line.extend(&walls[walls.len() - right..]);
}

fn check_layers(n: usize, most: usize) -> Result<()> {
    match n {
        0 => Err(invalid("a figure must have at least one layer")),
        _ if n > most => Err(too_large()),
        _ => Ok(()),
    }
}
