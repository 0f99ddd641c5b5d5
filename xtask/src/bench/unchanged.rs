//! Measures `test --all` against `--force`, after a library change that affects one of twenty
//! solutions.
//!
//! Each solution has one tiny sample. That is the hardest case, since skipping a solution then
//! saves only its build.

use super::tool::{self, Package, Table};
use super::{alternate, output};
use anyhow::{ensure, Result};
use std::cell::Cell;
use std::path::Path;

const SOLUTIONS: usize = 20;

pub fn add_row(table: &mut Table, judge: &Path) -> Result<()> {
    let package = Package::new("")?;
    for number in 0..SOLUTIONS {
        let source = format!(
            "fn main() {{
                let input = std::io::read_to_string(std::io::stdin()).unwrap();
                println!(\"{{}}\", app::sum{number}(&input));
            }}"
        );
        package.write(&format!("src/bin/p{number}.rs"), &source)?;
        for (file, text) in [("1.in", "1 2"), ("1.out", "3"), ("problem.toml", "judge = 'boj'")] {
            package.write(&format!("samples/p{number}/{file}"), text)?;
        }
    }
    let edits = Cell::new(0);
    let after_edit = |arguments| {
        edits.set(edits.get() + 1);
        package.write("src/lib.rs", &library(edits.get()))?;
        anyhow::Ok(package.command(judge, arguments))
    };
    let pairs = alternate(
        5,
        || tool::cost(after_edit("test --all")?),
        || tool::cost(after_edit("test --all --force")?),
    )?;
    let said = output(&mut after_edit("test --all")?)?;
    let split = format!("1 now, {} unchanged", SOLUTIONS - 1);
    ensure!(String::from_utf8_lossy(&said).contains(&split), "`test --all` did not run just one");
    table.row("--all: 1 of 20 changed / forced", 1.0 / 3.0, &pairs, |it| it.wall);
    Ok(())
}

/// Returns a library with one function for each solution. Only the first depends on `version`.
fn library(version: usize) -> String {
    let function = |number| {
        let most = 1000 + if number == 0 { version } else { 0 };
        format!(
            "pub fn sum{number}(text: &str) -> u64 {{
                text.split_whitespace().take({most}).map(|word| word.parse::<u64>().unwrap()).sum()
            }}\n"
        )
    };
    (0..SOLUTIONS).map(function).collect()
}
