//! Checks that each folder of `src/` imports only from the folders before it in `LAYERS`.

use std::path::Path;

use walkdir::WalkDir;

use crate::syntax::cursor::{walk, Cursor};
use crate::syntax::lexer::lex_str;

const LAYERS: [&str; 12] = [
    "base", "syntax", "tools", "project", "names", "front", "shake", "emit", "verify", "typed",
    "search", "reuse",
];
/// The public API and the tests, which may import any layer.
const TOP: [&str; 5] = ["lib.rs", "bundler", "output", "bin", "tests"];

/// Returns the token after each path prefix that leads to the crate's root. Such a prefix is
/// `crate::`, or `super::` repeated `depth` times.
fn names_at_root(code: &str, depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    let Ok(tokens) = lex_str(code) else { panic!("it does not lex") };
    walk(&tokens, &mut |cursor: Cursor| {
        let start = cursor.path_start();
        let prefix: String = cursor.tokens[start.at..cursor.at].iter().map(|it| it.text).collect();
        if prefix == "crate::" || prefix == "super::".repeat(depth) {
            found.push(cursor.text().to_owned());
        }
    });
    found
}

#[test]
fn paths_out_of_a_layer_are_seen() {
    let code = "use crate::{a, b}; fn f() { crate::c::d(); super::e(); super::super::g() }";
    assert_eq!(names_at_root(code, 2), ["{a, b}", "c", "g"]);
}

#[test]
fn no_layer_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&root).unwrap();
        let parts: Vec<&str> = path.iter().map(|part| part.to_str().unwrap()).collect();
        if path.extension().is_none_or(|it| it != "rs") || TOP.contains(&parts[0]) {
            continue;
        }
        let layer = LAYERS.iter().position(|it| *it == parts[0]);
        let layer = layer.unwrap_or_else(|| panic!("{} is in no layer", path.display()));
        let depth = parts.len() - usize::from(path.ends_with("mod.rs"));
        for name in names_at_root(&std::fs::read_to_string(entry.path()).unwrap(), depth) {
            assert!(LAYERS[..=layer].contains(&name.as_str()), "{} imports {name}", path.display());
        }
    }
}
