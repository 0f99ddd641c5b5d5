//! BOJ 1992: a black and white image, written as a quadtree.

use fractal_core::subdivide::{cut, is_power, Step};
use oj_io::{run, Input};
use std::io::Result;
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let mut input = Input::stdin();
        let n = input.read_if("N, a power of 2 from 1 to 4096", |n| {
            (n <= 4096 && is_power(n, 2)).then_some(n)
        })?;
        let expected = format!("a row of {n} digits, each 0 or 1");
        let is_row = |row: &str| row.len() == n && row.chars().all(|c| c == '0' || c == '1');
        let rows =
            (0..n).map(|_| input.read_if(&expected, |row: String| is_row(&row).then_some(row)));
        let rows: Vec<String> = rows.collect::<Result<_>>()?;

        for step in cut(&rows, 2)? {
            out.write_all(&[match step {
                Step::Uniform(digit) => digit,
                Step::Open => b'(',
                Step::Close => b')',
            }])?;
        }
        writeln!(out)
    })
}
