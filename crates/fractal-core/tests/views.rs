//! The four views must agree with each other, and with plain substitution on strings.

use fractal_core::*;

#[test]
fn views_agree_on_the_catalog() {
    let catalog: [(Fractal, &[&str], u32); 6] = [
        (CARPET, &["*"], 5),
        (TRIANGLE, &["  *  ", " * * ", "*****"], 6),
        (STAR, &["*"], 3),
        (RIGHT_TRIANGLE, &["*"], 8),
        (LINE_TRIANGLE, &[r" /\ ", r"/__\"], 7),
        (CANTOR, &["-"], 11),
    ];
    for (fractal, tile, deepest) in catalog {
        for depth in 0..=deepest {
            let picture = fractal.at_depth(depth).unwrap();
            let painted = paint(&picture);
            assert_eq!(stamp(&picture, tile, ' '), painted);
            check_cells(&picture, &painted, &mut Random::new(depth.into()));
            let written = write(&picture);
            assert!(written == join(&painted) || written == join(&trim(&painted, ' ')));
        }
    }
}

#[test]
fn views_agree_on_random_fractals() {
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let (tile, mask) = (random.tile(), random.mask());
        let (tile, mask) = (borrow(&tile), borrow(&mask));
        let (gap, blank) = (random.below(3), random.pick(" .#"));
        let fractal = Fractal::define(&tile, &mask).unwrap().with_gap(gap);
        let fractal = fractal.with_blank(blank as u8).unwrap();

        let mut expected: Vec<String> = tile.iter().map(|row| row.to_string()).collect();
        for depth in 0.. {
            if expected.len() * expected[0].len() > 20_000 {
                break;
            }
            println!("seed {seed}, depth {depth}: {fractal:?}");
            let picture = fractal.at_depth(depth).unwrap();
            assert_eq!(paint(&picture), expected);
            assert_eq!(stamp(&picture, &tile, blank), expected);
            assert_eq!(write(&picture), join(&expected));
            let trimmed = fractal.trimmed().at_depth(depth).unwrap();
            assert_eq!(write(&trimmed), join(&trim(&expected, blank)));
            check_cells(&picture, &expected, &mut random);
            if expected.len() * expected[0].len() < 2000 {
                check_places(&picture, &tile);
            }
            expected = substitute(&expected, &mask, gap, blank);
        }
    }
}

#[test]
fn cells_of_a_carpet_too_large_to_print_follow_its_digits() {
    let depth = usize::MAX.ilog(3) - 1;
    let picture = CARPET.at_depth(depth).unwrap();
    let mut random = Random::new(1);
    let mut stars = 0;
    for _ in 0..5000 {
        let side = 3usize.pow(depth);
        let (row, column) = (random.below(side), random.below(side));
        let mut places = (0..depth).map(|place| 3usize.pow(place));
        let hole = places.any(|place| row / place % 3 == 1 && column / place % 3 == 1);
        let expected = if hole { b' ' } else { b'*' };
        assert_eq!(picture.cell(Point { row, column }), Some(expected));
        stars += usize::from(!hole);
    }
    assert!(stars > 10);
}

#[test]
fn places_reach_past_what_usize_counts() {
    let picture = CARPET.at_depth(usize::MAX.ilog(3) - 1).unwrap();
    let last_place = 8u128.pow(usize::MAX.ilog(3) - 1) - 1;
    let last = picture.extent().width - 1;
    assert_eq!(picture.tile_place(Point { row: last, column: last }), Some(last_place));
    assert_eq!(picture.tile_corner(last_place), Some(Point { row: last, column: last }));
    assert_eq!(picture.tile_corner(u128::MAX), None);
}

/// Numbers the cells of each placement, and asks for the place of every cell and its neighbours.
fn check_places(picture: &Picture, tile: &[&str]) {
    let Size { height, width } = picture.extent();
    let mut places = vec![vec![None; width + 1]; height + 1];
    let corners = picture.placements().unwrap();
    for (place, &corner) in (0..).zip(&corners) {
        assert_eq!(picture.tile_corner(place), Some(corner));
        for row in &mut places[corner.row..][..tile.len()] {
            row[corner.column..][..tile[0].len()].fill(Some(place));
        }
    }
    assert_eq!(picture.tile_corner(corners.len() as u128), None);
    for (row, places) in places.iter().enumerate() {
        for (column, &place) in places.iter().enumerate() {
            assert_eq!(picture.tile_place(Point { row, column }), place);
        }
    }
}

/// One step, done the slow and obvious way.
fn substitute(rows: &[String], mask: &[&str], gap: usize, blank: char) -> Vec<String> {
    let pitch = rows[0].len() + gap;
    let mut next = Vec::new();
    for marks in mask {
        for row in rows {
            let (mut line, mut halves) = (String::new(), 0);
            for mark in marks.chars() {
                halves += if mark == '_' { 1 } else { 2 };
                if mark == '*' {
                    line += row;
                }
                while line.len() < halves * pitch / 2 {
                    line.push(blank);
                }
            }
            line.truncate(line.len() - gap);
            next.push(line);
        }
    }
    next
}

fn paint(picture: &Picture) -> Vec<String> {
    lines(&picture.paint().unwrap())
}

fn write(picture: &Picture) -> String {
    let mut bytes = Vec::new();
    picture.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Draws `tile` at each placement.
fn stamp(picture: &Picture, tile: &[&str], blank: char) -> Vec<String> {
    let Size { height, width } = picture.extent();
    let mut rows = vec![blank.to_string().repeat(width); height];
    let mut corners = picture.placements().unwrap();
    for corner in &corners {
        for (row, cells) in rows[corner.row..].iter_mut().zip(tile) {
            row.replace_range(corner.column..corner.column + cells.len(), cells);
        }
    }
    corners.sort();
    assert!(corners.windows(2).all(|pair| pair[0] != pair[1]));
    rows
}

fn check_cells(picture: &Picture, expected: &[String], random: &mut Random) {
    let Size { height, width } = picture.extent();
    for _ in 0..5 {
        let (row, column) = (random.below(height), random.below(width));
        let cell = expected[row].as_bytes()[column];
        assert_eq!(picture.cell(Point { row, column }), Some(cell));
        assert_eq!(picture.cell(Point { row, column: width }), None);

        let rows = row..=row + random.below(height - row);
        let columns = column..=column + random.below(width - column);
        let window = picture.window(rows.clone(), columns.clone()).unwrap();
        let part = expected[rows].iter().map(|row| &row[columns.clone()]);
        assert_eq!(lines(&window), part.collect::<Vec<_>>());
    }
}

fn lines(canvas: &Canvas) -> Vec<String> {
    canvas.to_string().lines().map(String::from).collect()
}

fn trim(rows: &[String], blank: char) -> Vec<String> {
    let trim = |row: &String| row.trim_end_matches(blank).to_string();
    rows.iter().map(trim).collect()
}

fn join(rows: &[String]) -> String {
    rows.join("\n") + "\n"
}

fn borrow(rows: &[String]) -> Vec<&str> {
    rows.iter().map(String::as_str).collect()
}

/// Makes the parts of a random fractal.
struct Random(fastrand::Rng);

impl Random {
    fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.usize(..end)
    }

    fn pick(&mut self, choices: &str) -> char {
        choices.as_bytes()[self.below(choices.len())].into()
    }

    fn tile(&mut self) -> Vec<String> {
        let (height, width) = (1 + self.below(3), 1 + self.below(4));
        let row = |_| (0..width).map(|_| self.pick("*#/ .")).collect();
        (0..height).map(row).collect()
    }

    fn mask(&mut self) -> Vec<String> {
        loop {
            let (height, halves) = (1 + self.below(4), 2 + self.below(7));
            let mask: Vec<_> = (0..height).map(|_| self.mask_row(halves)).collect();
            if mask.concat().matches('*').count() >= 2 {
                return mask;
            }
        }
    }

    fn mask_row(&mut self, mut halves: usize) -> String {
        let mut row = String::new();
        while halves > 0 {
            let mark = self.pick(if halves == 1 { "_" } else { "***._" });
            halves -= if mark == '_' { 1 } else { 2 };
            row.push(mark);
        }
        row
    }
}
