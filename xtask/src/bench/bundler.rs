//! Measures a release build of the bundler: against the commands that it has to run, and on how its
//! time grows with ten times as much code.

use super::tool::{self, Cost, Package, Table};
use super::{alternate, output, Pair};
use anyhow::{ensure, Context, Result};
use oj_judge::internal::{note, Repository};
use std::fmt::Write;
use std::fs;
use std::path::Path;

const CASES: &str = "bundler/tests/cases/registry";
const CHECK: &str = "--edition 2021 --emit=metadata bundle.rs";

/// Prints a table, and returns the names of the benchmarks that miss their target.
pub fn measure(workspace: &Repository) -> Result<Vec<String>> {
    note("building the bundler for release");
    let bundler = &tool::build(workspace, "oj-bundler", "cargo-oj-bundle")?;
    let mut table = Table::start("bundler");
    let mut row =
        |name: &str, target, pairs: Vec<Pair<Cost>>| table.row(name, target, &pairs, |it| it.wall);
    row("acl-dsu against its floor", 3.0, against_floor(workspace, bundler)?);
    let (large, small) = (chain(bundler, 20_000)?, chain(bundler, 2000)?);
    row("20,000 modules against 2,000", 13.0, scaling(bundler, &large, &small)?);
    let (large, small) = (macro_calls(3000)?, macro_calls(300)?);
    row("3,000 macro calls against 300", 13.0, scaling(bundler, &large, &small)?);
    for name in ["fixedbitset", "num-bigint", "rand-thread"] {
        row(&format!("{name} by types"), 10.0, by_types(name, workspace, bundler)?);
    }
    Ok(table.misses)
}

/// Measures a checked bundle against the `cargo metadata` and the rustc check that it must run.
fn against_floor(workspace: &Repository, bundler: &Path) -> Result<Vec<Pair<Cost>>> {
    let package = case("acl-dsu", workspace)?;
    package.write("bundle.rs", &bundle(&package, bundler, "oj-bundle")?)?;
    let floor = || {
        let metadata = tool::cost(package.command("cargo", "metadata --format-version 1"))?;
        let check = tool::cost(package.command("rustc", CHECK))?;
        Ok(Cost {
            wall: metadata.wall + check.wall,
            cpu: metadata.cpu + check.cpu,
            peak_bytes: metadata.peak_bytes.max(check.peak_bytes),
        })
    };
    alternate(21, || tool::cost(package.command(bundler, "oj-bundle")), floor)
}

/// Measures a checked `--minify`, which shakes by types, against one rustc check of the bundle that
/// is shaken only by names.
fn by_types(name: &str, workspace: &Repository, bundler: &Path) -> Result<Vec<Pair<Cost>>> {
    let package = case(name, workspace)?;
    let by_names = bundle(&package, bundler, "oj-bundle --minify --no-check")?;
    let by_types = bundle(&package, bundler, "oj-bundle --minify")?;
    ensure!(by_types.len() < by_names.len(), "{name} is not shaken by types");
    package.write("bundle.rs", &by_names)?;
    let run = || {
        // Otherwise the last run's result would be reused, and nothing would be shaken.
        package.remove("target/oj-bundle/libraries");
        tool::cost(package.command(bundler, "oj-bundle --minify"))
    };
    alternate(5, run, || tool::cost(package.command("rustc", CHECK)))
}

/// Measures an unchecked bundle of the `large` package against one of the `small` package.
fn scaling(bundler: &Path, large: &Package, small: &Package) -> Result<Vec<Pair<Cost>>> {
    let cost = |package: &Package| tool::cost(package.command(bundler, "oj-bundle --no-check"));
    alternate(9, || cost(large), || cost(small))
}

/// Creates a package from one of the bundler's test cases.
fn case(name: &str, workspace: &Repository) -> Result<Package> {
    let path = format!("{CASES}/{name}.txtar");
    let case = fs::read_to_string(workspace.root.join(&path));
    let case = case.with_context(|| format!("cannot read {path}"))?;
    let dependency = case.lines().find_map(|line| line.strip_prefix("depends: "));
    let main = case.split_once("-- app/src/main.rs --\n");
    let main = main.and_then(|(_, rest)| rest.split("\n-- ").next());
    let (dependency, main) =
        dependency.zip(main).with_context(|| format!("{path} needs a dependency and a main.rs"))?;
    project(dependency, main)
}

/// Creates a package with `count` macro calls. The bundler must expand each, since it wraps `env!`.
fn macro_calls(count: usize) -> Result<Package> {
    let calls = "    total += name!().len();\n".repeat(count);
    let name = r#"macro_rules! name { () => { env!("CARGO_PKG_NAME") }; }"#;
    let main =
        format!("fn main() {{\n    let mut total = 0;\n{calls}    print!(\"{{total}}\");\n}}");
    project("", &format!("{name}\n{main}"))
}

/// Creates a package whose library has `length` modules, each in a file and each using the next.
fn chain(bundler: &Path, length: usize) -> Result<Package> {
    let main = r#"fn main() { println!("{}", chain::m0::f0()); }"#;
    let package = project(r#"chain = { path = "chain" }"#, main)?;
    package.write("chain/Cargo.toml", "[package]\nname = \"chain\"\nedition = \"2021\"\n")?;
    let mut root = String::new();
    for number in 0..length {
        writeln!(root, "pub mod m{number};")?;
        let body = match number + 1 {
            next if next < length => {
                format!(
                    "use crate::m{next}::f{next};\npub fn f{number}() -> u64 {{ f{next}() + 1 }}"
                )
            }
            _ => format!("pub fn f{number}() -> u64 {{ 0 }}"),
        };
        package.write(&format!("chain/src/m{number}.rs"), &body)?;
    }
    package.write("chain/src/lib.rs", &root)?;

    let last = format!("fn f{}(", length - 1);
    let is_whole = bundle(&package, bundler, "oj-bundle --no-check")?.contains(&last);
    ensure!(is_whole, "the bundle lacks the last of {length} modules");
    Ok(package)
}

fn project(dependency: &str, main: &str) -> Result<Package> {
    let package = Package::new(dependency)?;
    package.write("src/main.rs", main)?;
    Ok(package)
}

fn bundle(package: &Package, bundler: &Path, arguments: &str) -> Result<String> {
    Ok(String::from_utf8(output(&mut package.command(bundler, arguments))?)?)
}
