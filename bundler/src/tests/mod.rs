//! Tests that run the bundler's stages on files in memory. They need no Cargo, so they are quick.
//!
//! A *fixture* is several files in one text, each after a line `-- package/src/file.rs --`. The
//! package `app` is the solution, and each package depends on all the packages after it.
//!
//! This file has the helpers. `names.rs`, `shaking.rs`, `macros.rs` and `linking.rs` each test one
//! topic, `snapshots.rs` shows whole bundles, and `cases/` runs the case files of `tests/cases/`.
//! `layers.rs` checks the order in which the source folders import each other.

mod cases;
mod layers;
mod linking;
mod macros;
mod names;
mod shaking;
mod snapshots;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use serde_json::json;

use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::options::Style;
use crate::emit::{self, Recipe};
use crate::front::{self, Host, Libraries, Program};
use crate::project::crates::{Crate, CrateId, Crates, Dependency, Role};
use crate::project::setup::Setup;
use crate::syntax::cfg::Flags;

/// The files of a fixture, by path. The front end reads them instead of the disk.
struct MemoryFiles(BTreeMap<PathBuf, String>);

impl Host for MemoryFiles {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let text =
            self.0.get(&normalized(path)).ok_or_else(|| Error::io("read", path, "no such file"))?;
        Ok(text.clone().into_bytes())
    }

    fn exists(&self, path: &Path) -> bool {
        self.0.contains_key(&normalized(path))
    }

    fn setup(&self) -> Result<&Setup<'_>> {
        Err(Error::new("a fixture has no Cargo"))
    }
}

/// Returns the path relative to the fixture's root, with each `..` resolved.
fn normalized(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => normalized.push(name),
            Component::ParentDir => _ = normalized.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    normalized
}

/// Reads a fixture as a program in edition 2021.
fn program(fixture: &str) -> Result<Program> {
    let mut files = BTreeMap::new();
    let mut packages = Vec::new();
    for file in format!("\n{fixture}").split("\n-- ").skip(1) {
        let (path, text) = file.split_once(" --\n").unwrap();
        files.insert(PathBuf::from(path), format!("{text}\n"));
        let package = path.split('/').next().unwrap().to_owned();
        if !packages.contains(&package) {
            packages.push(package);
        }
    }
    let crates: Crates = (0..packages.len()).map(|number| krate(number, &packages)).collect();
    front::read(crates, Edition::E2021, Libraries::Named, &MemoryFiles(files))
}

/// Describes the crate of `packages[number]`. It has the feature `on`, and its environment variable
/// `NAME` holds its name.
fn krate(number: usize, packages: &[String]) -> Crate {
    let name = &packages[number];
    let (role, root) = if name == "app" { (Role::Solution, "main") } else { (Role::Own, "lib") };
    let package = json!({
        "name": name, "version": "0.1.0", "id": name, "manifest_path": "Cargo.toml",
        "dependencies": [], "targets": [], "features": {},
    });
    let dependency = |target: usize| Dependency {
        name: packages[target].clone(),
        target: CrateId::new(target),
        platform: None,
    };
    Crate {
        name: name.clone(),
        package: Rc::new(serde_json::from_value(package).unwrap()),
        role,
        edition: Edition::E2021,
        root_file: format!("{name}/src/{root}.rs").into(),
        flags: Flags::of_features([&"on".to_owned()]),
        env: BTreeMap::from([("NAME".to_owned(), name.clone())]),
        dependencies: (number + 1..packages.len()).map(dependency).collect(),
        source: Default::default(),
        is_read: false,
        macros: Vec::new(),
    }
}

fn bundle(fixture: &str, style: &Style) -> Result<String> {
    Ok(emit::draft(&program(fixture)?, &Recipe::new(style))?.printed.source)
}

fn minified(fixture: &str) -> Result<String> {
    bundle(fixture, &Style { minify: true, ..Style::default() })
}

/// Returns a fixture with a solution and one library, `kit`.
fn over_kit(main: &str, library: &str) -> String {
    format!("-- app/src/main.rs --\n{main}\n-- kit/src/lib.rs --\n{library}")
}

/// Asserts that the bundle keeps every occurrence of `live` in the fixture, and none of `dead`.
/// Upper and lower case count as the same.
#[track_caller]
fn check_shaken(main: &str, library: &str) {
    let fixture = over_kit(main, library);
    let bundle = minified(&fixture).unwrap();
    let count = |text: &str, word| text.to_lowercase().matches(word).count();
    assert_eq!(count(&bundle, "dead"), 0, "{bundle}");
    assert_eq!(count(&bundle, "live"), count(&fixture, "live"), "{bundle}");
}

/// Asserts that the minified bundle contains `expected`.
#[track_caller]
fn check_has(fixture: &str, expected: &str) {
    let bundle = minified(fixture).unwrap();
    assert!(bundle.contains(expected), "no `{expected}` in:\n{bundle}");
}
