//! The bundler's command, built for release: against its floor, and on ten times the code.

use super::{alternate, median, output, Pair};
use anyhow::{ensure, Context, Result};
use oj_judge::internal::{note, say, Workspace};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const CASES: &str = "bundler/tests/cases/registry";
const CHECK: &str = "--edition 2021 --emit=metadata bundle.rs";

/// Prints a table, and returns the names of the benchmarks that miss their target.
pub fn measure(workspace: &Workspace) -> Result<Vec<String>> {
    note("building the bundler for release");
    let bundler = build_bundler(workspace)?;
    let mut misses = Vec::new();
    let mut row = |name: &str, target: f64, pairs: Vec<Pair<f64>>| {
        let time = median(&pairs, |pair| pair.subject * 1e3);
        let baseline = median(&pairs, |pair| pair.baseline * 1e3);
        let ratio = median(&pairs, |pair| pair.subject / pair.baseline);
        say(format_args!("{name:30} {time:8.0} {baseline:12.0} {ratio:6.2} {target:7.2}"));
        if ratio > target {
            misses.push(name.to_string());
        }
    };
    say("bundler                         wall ms  baseline ms  ratio  target");
    row("acl-dsu against its floor", 3.0, against_floor(workspace, &bundler)?);
    row("20,000 modules against 2,000", 13.0, scaling(&bundler)?);
    row("3,000 macro calls against 300", 13.0, macro_scaling(&bundler)?);
    for name in ["fixedbitset", "num-bigint", "rand-thread"] {
        row(&format!("{name} by types"), 10.0, by_types(name, workspace, &bundler)?);
    }
    Ok(misses)
}

fn build_bundler(workspace: &Workspace) -> Result<PathBuf> {
    let mut command = Command::new("cargo");
    command.args(["build", "--release", "--package", "oj-bundler"]);
    command.args(["--bin", "cargo-oj-bundle", "--message-format=json-render-diagnostics"]);
    let messages = output(command.current_dir(&workspace.root))?;
    let messages = serde_json::Deserializer::from_slice(&messages).into_iter();
    let executable = |message: serde_json::Value| message["executable"].as_str().map(PathBuf::from);
    let built = messages.map_while(Result::ok).find_map(executable);
    built.context("Cargo built no cargo-oj-bundle")
}

/// The project of one of the bundler's test cases.
fn case(name: &str, workspace: &Workspace) -> Result<tempfile::TempDir> {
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

/// A checked run, against the two commands that any checked run needs.
fn against_floor(workspace: &Workspace, bundler: &Path) -> Result<Vec<Pair<f64>>> {
    let project = case("acl-dsu", workspace)?;
    let dir = project.path();
    let bundle = || command(bundler, "oj-bundle", dir);
    fs::write(dir.join("bundle.rs"), output(&mut bundle())?)?;
    let floor = || {
        let metadata = command("cargo", "metadata --format-version 1", dir);
        let check = command("rustc", CHECK, dir);
        Ok(seconds(metadata)? + seconds(check)?)
    };
    alternate(21, || seconds(bundle()), floor)
}

/// A checked `--minify` run, against one check of the bundle that is shaken by names.
fn by_types(name: &str, workspace: &Workspace, bundler: &Path) -> Result<Vec<Pair<f64>>> {
    let project = case(name, workspace)?;
    let dir = project.path();
    let by_names = output(&mut command(bundler, "oj-bundle --minify --no-check", dir))?;
    let bundle = || command(bundler, "oj-bundle --minify", dir);
    ensure!(output(&mut bundle())?.len() < by_names.len(), "{name} is not shaken by types");
    fs::write(dir.join("bundle.rs"), by_names)?;
    alternate(5, || seconds(bundle()), || seconds(command("rustc", CHECK, dir)))
}

/// Each call has to be written out, since its macro wraps `env!`.
fn macro_scaling(bundler: &Path) -> Result<Vec<Pair<f64>>> {
    let with_calls = |count: usize| {
        let calls = "    total += name!().len();\n".repeat(count);
        let name = r#"macro_rules! name { () => { env!("CARGO_PKG_NAME") }; }"#;
        project("", &format!("{name}\nfn main() {{\n    let mut total = 0;\n{calls}    print!(\"{{total}}\");\n}}"))
    };
    let (large, small) = (with_calls(3000)?, with_calls(300)?);
    let time = |dir: &Path| seconds(command(bundler, "oj-bundle --no-check", dir));
    alternate(9, || time(large.path()), || time(small.path()))
}

fn scaling(bundler: &Path) -> Result<Vec<Pair<f64>>> {
    let (large, small) = (chain(bundler, 20_000)?, chain(bundler, 2000)?);
    let time = |dir: &Path| seconds(command(bundler, "oj-bundle --no-check", dir));
    alternate(9, || time(large.path()), || time(small.path()))
}

/// A project whose library has `length` modules, each in a file and each using the next.
fn chain(bundler: &Path, length: usize) -> Result<tempfile::TempDir> {
    let main = r#"fn main() { println!("{}", chain::m0::f0()); }"#;
    let project = project(r#"chain = { path = "chain" }"#, main)?;
    let library = project.path().join("chain");
    write_package(&library, "chain", "")?;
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
        fs::write(library.join(format!("src/m{number}.rs")), body)?;
    }
    fs::write(library.join("src/lib.rs"), root)?;

    let bundle = output(&mut command(bundler, "oj-bundle --no-check", project.path()))?;
    let last = format!("fn f{}(", length - 1);
    let whole = String::from_utf8_lossy(&bundle).contains(&last);
    ensure!(whole, "the bundle lacks the last of {length} modules");
    Ok(project)
}

fn project(dependency: &str, main: &str) -> Result<tempfile::TempDir> {
    let dir = tempfile::tempdir()?;
    write_package(dir.path(), "app", &format!("{dependency}\n[workspace]"))?;
    fs::write(dir.path().join("src/main.rs"), main)?;
    Ok(dir)
}

fn write_package(dir: &Path, name: &str, dependencies: &str) -> Result<()> {
    fs::create_dir_all(dir.join("src"))?;
    let manifest =
        format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n[dependencies]\n{dependencies}");
    Ok(fs::write(dir.join("Cargo.toml"), manifest)?)
}

fn command(program: impl AsRef<Path>, arguments: &str, dir: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(arguments.split(' ')).current_dir(dir);
    command
}

fn seconds(mut command: Command) -> Result<f64> {
    let started = Instant::now();
    output(&mut command)?;
    Ok(started.elapsed().as_secs_f64())
}
