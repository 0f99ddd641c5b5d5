//! BOJ 1074: when a cell is visited, if each square's quarters are visited in Z order.

use fractal_core::{Fractal, Point};
use oj_io::{run, Input};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let mut input = Input::stdin();
        let n = input.read_in("N", 0..=30)?;
        let row = input.read_in("r", 0..=(1 << n) - 1)?;
        let column = input.read_in("c", 0..=(1 << n) - 1)?;

        let square = Fractal::define(&["*"], &["**", "**"])?.at_depth(n)?;
        let place = square.tile_place(Point { row, column }).expect("the square has no holes");
        writeln!(out, "{place}")
    })
}
