//! Checks that each module of the judge imports only from the layers before it, so that there are
//! no cycles.

use std::path::Path;
use walkdir::WalkDir;

/// The layers, from the lowest. The modules in one row may import each other.
const LAYERS: &[&[&str]] = &[
    &["text", "files", "environment", "ExitsWith"],
    &["terminal", "session"],
    &["pool"],
    &["progress"],
    &["caveats", "excerpt"],
    &["project"],
    &["process"],
    &["helper"],
    &["suite"],
    &["gate"],
    &["bundle"],
    &["build"],
    &["judge"],
    &["archived"],
    &["store"],
    &["companion"],
    &["report"],
    &["stress"],
    &["runner"],
    &["watch"],
    &["contest"],
    &["commands", "bundle_only", "main"],
];

/// Returns the first name of each path that starts with `crate::`, including those within braces.
fn imports(code: &str) -> Vec<&str> {
    fn first_name(path: &str) -> Option<&str> {
        path.trim_start().split(|c: char| c != '_' && !c.is_alphanumeric()).next()
    }
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(first_name).filter(|name| !name.is_empty()).collect()
}

fn layer_of(module: &str) -> usize {
    let layer = LAYERS.iter().position(|layer| layer.contains(&module));
    layer.unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

#[test]
fn imports_are_seen() {
    assert_eq!(imports("use crate::{a, b::c,}; fn f() { crate::d::e() }"), ["a", "b", "d"]);
}

#[test]
fn no_module_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&root).unwrap();
        let module = path.iter().next().unwrap_or_default().to_str().unwrap();
        if !entry.file_type().is_file() || ["lib.rs", "bin"].contains(&module) {
            continue;
        }
        let own = layer_of(module.trim_end_matches(".rs"));
        for name in imports(&std::fs::read_to_string(entry.path()).unwrap()) {
            assert!(layer_of(name) <= own, "{} imports `{name}`", path.display());
        }
    }
}
