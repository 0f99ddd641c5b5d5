//! BOJ 13015: an X of two hollow strokes, each N stars wide.

use fractal_core::{read_number, run, Canvas, Point, Size};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let n = read_number("a number from 2 to 2000", |n| (2..=2000).contains(&n).then_some(n))?;
        let size = Size { height: 2 * n - 1, width: 4 * n - 3 };
        let mut canvas = Canvas::new(size)?;
        let solid = "*".repeat(n);
        let hollow = format!("*{}*", " ".repeat(n - 2));
        for row in 0..size.height {
            let inset = row.min(size.height - 1 - row);
            let stroke = if inset == 0 { &solid } else { &hollow };
            for column in [inset, size.width - n - inset] {
                canvas.draw(Point { row, column }, stroke)?;
            }
        }
        canvas.write_trimmed(out)
    })
}
