//! Seeded inputs for the problems that `expected.tsv` does not cover. Their answers come from naive
//! code that follows each problem's statement.

use fastrand::Rng;

pub struct Case {
    pub input: String,
    pub output: String,
}

/// Returns the cases of each problem, from small to large.
pub fn cases() -> [(&'static str, Vec<Case>); 6] {
    let random = &mut Rng::with_seed(1);
    [
        ("1074", (1..=15).flat_map(|n| [n; 3]).map(|n| z_order(n, random)).collect()),
        ("1992", (0..=6).flat_map(|k| [1 << k; 4]).map(|n| quadtree(n, random)).collect()),
        ("2630", (1..=7).map(|k| paper(1 << k, 2, &[0, 1], random)).collect()),
        ("1780", (0..=5).map(|k| paper(3usize.pow(k), 3, &[-1, 0, 1], random)).collect()),
        ("13015", (2..=12).chain([99, 100]).map(hollow_x).collect()),
        ("15552", [1, 5, 100, 12_000].map(|count| sums(count, random)).into()),
    ]
}

fn z_order(n: u32, random: &mut Rng) -> Case {
    let (row, column) = (random.u32(..1 << n), random.u32(..1 << n));
    let quarter = |bit| 2 * (row >> bit & 1) + (column >> bit & 1);
    let visit: u32 = (0..n).map(|bit| quarter(bit) * 4u32.pow(bit)).sum();
    Case { input: format!("{n} {row} {column}\n"), output: format!("{visit}\n") }
}

fn quadtree(side: usize, random: &mut Rng) -> Case {
    let grid = grid(side, &[0, 1], random);
    let output = cut(&grid, 2).concat() + "\n";
    Case { input: grid_text(&grid, ""), output }
}

fn paper(side: usize, k: usize, values: &[i8], random: &mut Rng) -> Case {
    let grid = grid(side, values, random);
    let pieces = cut(&grid, k);
    let count = |value: &i8| pieces.iter().filter(|&piece| *piece == value.to_string()).count();
    let output = values.iter().map(|value| format!("{}\n", count(value))).collect();
    Case { input: grid_text(&grid, " "), output }
}

fn hollow_x(n: usize) -> Case {
    let mut output = String::new();
    for i in (0..n).chain((0..n - 1).rev()) {
        let is_left = |column| column == i || column == i + n - 1 || i == 0 && column < n;
        let is_star = |column| is_left(column) || is_left(4 * n - 4 - column);
        let row: String = (0..4 * n - 3).map(|at| if is_star(at) { '*' } else { ' ' }).collect();
        output += &format!("{}\n", row.trim_end());
    }
    Case { input: format!("{n}\n"), output }
}

fn sums(count: usize, random: &mut Rng) -> Case {
    let mut case = Case { input: format!("{count}\n"), output: String::new() };
    for _ in 0..count {
        let (a, b) = (random.u32(1..=1000), random.u32(1..=1000));
        case.input += &format!("{a} {b}\n");
        case.output += &format!("{}\n", a + b);
    }
    case
}

/// Makes a grid of overlapping rectangles, so that it has uniform pieces of many sizes.
fn grid(side: usize, values: &[i8], random: &mut Rng) -> Vec<Vec<i8>> {
    let mut grid = vec![vec![values[0]; side]; side];
    for _ in 0..6 {
        let (top, left) = (random.usize(..side), random.usize(..side));
        let value = *random.choice(values).unwrap();
        grid[top..].iter_mut().for_each(|row| row[left..].fill(value));
    }
    grid
}

fn grid_text(grid: &[Vec<i8>], separator: &str) -> String {
    let mut text = format!("{}\n", grid.len());
    for row in grid {
        text += &row.iter().map(i8::to_string).collect::<Vec<_>>().join(separator);
        text.push('\n');
    }
    text
}

/// Cuts a grid until each piece is uniform. Returns the pieces' values, with brackets around the
/// parts of each cut.
fn cut(grid: &[Vec<i8>], k: usize) -> Vec<String> {
    if grid.iter().flatten().all(|&cell| cell == grid[0][0]) {
        return vec![grid[0][0].to_string()];
    }
    let (mut pieces, side) = (vec!["(".to_string()], grid.len() / k);
    for band in grid.chunks(side) {
        for left in (0..grid.len()).step_by(side) {
            let part: Vec<_> = band.iter().map(|row| row[left..left + side].to_vec()).collect();
            pieces.extend(cut(&part, k));
        }
    }
    pieces.push(")".into());
    pieces
}
