//! `cut` must agree with the plain way, which looks through each square before it cuts.

use fastrand::Rng;
use fractal_core::subdivide::{cut, is_power, Step};
use fractal_core::CARPET;
use std::cell::Cell;
use std::io::ErrorKind;

#[test]
fn cut_agrees_with_the_plain_way() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let k = random.usize(2..=5);
        let side = k.pow(random.u32(..=40usize.ilog(k)));
        let mut grid = vec![vec![0; side]; side];
        for _ in 0..random.usize(..12) {
            let patch = k.pow(random.u32(..=side.ilog(k)));
            let [top, left] = [(); 2].map(|()| random.usize(..side / patch) * patch);
            let value = random.i8(-1..=1);
            grid[top..top + patch].iter_mut().for_each(|row| row[left..left + patch].fill(value));
        }
        assert_eq!(cut(&grid, k).unwrap(), plain_cut(&grid, k, 0, 0, side), "seed {seed}");
    }
}

#[test]
fn cutting_a_painted_carpet_finds_its_stars_and_holes() {
    let canvas = CARPET.at_depth(3).unwrap().paint().unwrap();
    let steps = cut(&canvas.rows().collect::<Vec<_>>(), 3).unwrap();
    let count = |cell| steps.iter().filter(|&&step| step == Step::Uniform(cell)).count();
    assert_eq!((count(b'*'), count(b' ')), (512, 1 + 8 + 64));
}

#[test]
fn comparisons_are_linear_in_the_cells() {
    #[derive(Clone)]
    struct Counted<'a>(bool, &'a Cell<usize>);

    impl PartialEq for Counted<'_> {
        fn eq(&self, other: &Self) -> bool {
            self.1.set(self.1.get() + 1);
            self.0 == other.0
        }
    }

    let comparisons = Cell::new(0);
    let mut grid = vec![vec![Counted(false, &comparisons); 128]; 128];
    grid[127][127].0 = true;
    cut(&grid, 2).unwrap();
    assert!(comparisons.get() <= 128 * 128 * 4 / 3, "{comparisons:?}");
}

#[test]
fn a_grid_that_cannot_be_cut_names_the_broken_rule() {
    for (rows, k, rule) in [
        (&["ab", "cd"][..], 0, "two or more"),
        (&["a"], 1, "two or more"),
        (&["ab", "c"], 2, "square"),
        (&["ab", "cd"], 3, "power of 3"),
        (&["ab", "cd"], usize::MAX, "power of"),
        (&[], 2, "power of 2"),
    ] {
        let error = cut::<u8>(rows, k).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidInput && error.to_string().contains(rule));
    }
    assert_eq!((0..30).filter(|&side| is_power(side, 3)).collect::<Vec<_>>(), [1, 3, 9, 27]);
}

fn plain_cut(grid: &[Vec<i8>], k: usize, top: usize, left: usize, side: usize) -> Vec<Step<i8>> {
    let mut cells = grid[top..top + side].iter().flat_map(|row| &row[left..left + side]);
    if cells.all(|&cell| cell == grid[top][left]) {
        return vec![Step::Uniform(grid[top][left])];
    }
    let (mut steps, part) = (vec![Step::Open], side / k);
    for at in 0..k * k {
        steps.extend(plain_cut(grid, k, top + at / k * part, left + at % k * part, part));
    }
    steps.push(Step::Close);
    steps
}
