//! Tests of `cargo oj-bundle` that a single case file cannot express. Each module covers one topic.

mod blocked;
mod build_scripts;
#[cfg(unix)]
mod comparison;
mod credits;
mod engine;
mod flags;
#[cfg(unix)]
mod installing;
mod judges;
mod languages;
mod limits;
mod provided;
mod reuse;
mod sizes;
#[path = "../support/mod.rs"]
mod support;
mod systems;
#[cfg(unix)]
mod tools;

use support::Case;

const LIBRARY: &str = "\
/// Twice the number.
pub fn double(n: u8) -> u8 { helper(n) * 2 }
fn helper(n: u8) -> u8 { n }
pub fn unused() {}";

/// Makes a workspace with a solution and one library, `shapes`. `more` is put at the start of the
/// case's text, and may add settings or files.
fn project(more: &str, main: &str) -> Case {
    Case::new(&format!(
        "{more}\n-- app/src/main.rs --\n{main}\n-- shapes/src/lib.rs --\n{LIBRARY}\n"
    ))
}

fn doubling() -> Case {
    project("", "fn main() { println!(\"{}\", shapes::double(4)); }")
}
