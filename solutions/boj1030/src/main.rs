//! BOJ 1030: a window into a carpet of N by N squares whose middle K by K is filled.

use fractal_core::Fractal;
use oj_io::{run, Input};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let mut input = Input::stdin();
        let s = input.read_in("s", 0..=20)?;
        let n: usize = input.read_in("N", 3..=1000)?;
        let expected = format!("K from 1 to {}, with N - K even", n - 2);
        let k = input.read_if(&expected, |k| (0 < k && k < n && n % 2 == k % 2).then_some(k))?;

        let rim = (n - k) / 2;
        let solid = "*".repeat(n);
        let holed = format!("{0}{1}{0}", "*".repeat(rim), ".".repeat(k));
        let mut mask = vec![solid.as_str(); n];
        mask[rim..rim + k].fill(&holed);
        let plane = Fractal::define(&["0"], &mask)?.with_blank(b'1')?.at_depth(s)?;

        let last = plane.extent().width - 1;
        let mut span = |start, end| {
            let first = input.read_in(start, 0..=last)?;
            input.read_in(end, first..=last.min(first + 999)).map(|last| first..=last)
        };
        let window = plane.window(span("R1", "R2")?, span("C1", "C2")?)?;
        out.write_all(window.to_string().as_bytes())
    })
}
