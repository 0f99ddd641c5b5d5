//! Tells whether a file is a source of any of a project's programs, so that `file.rs` can refuse to
//! overwrite it with a bundle.
//!
//! This neither runs Cargo nor follows the module tree, since it has to work while the project is
//! broken. A file is a source if it is at a conventional path such as `src/main.rs`, or if a
//! manifest or a Rust file refers to it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use same_file::is_same_file;
use walkdir::WalkDir;

use crate::base::files::is_hidden_or_built;
use crate::syntax::cursor::{contains, Cursor};
use crate::syntax::lexer::lex_str;

/// Returns the root folder of the workspace that `place` is in, judging by the text of the
/// manifests above it. Falls back to the nearest package, and then to the nearest existing folder.
pub fn enclosing_workspace_root(place: &Path) -> PathBuf {
    let place = std::path::absolute(place).unwrap_or(place.into());
    let mut packages = place.ancestors().filter(|it| is_package(it));
    let is_workspace = |folder: &&Path| {
        let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        manifest
            .lines()
            .any(|line| line.trim_start_matches(['\u{feff}', ' ']).starts_with("[workspace"))
    };
    let root = packages.clone().find(is_workspace).or(packages.next());
    root.or(place.ancestors().find(|it| it.is_dir())).unwrap_or(&place).into()
}

/// Returns whether `file` is a source of the project at `root`, or of the project that contains
/// `file`.
pub fn is_source(file: &Path, root: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    let mut roots = vec![enclosing_workspace_root(root), enclosing_workspace_root(&file)];
    roots.retain(|it| is_package(it));
    roots.dedup_by(|a, b| is_same_file(a, b).unwrap_or(false));
    let walk = |root| WalkDir::new(root).into_iter().filter_entry(|it| !is_hidden_or_built(it));
    let mut others = roots.iter().flat_map(walk).flatten();
    is_at_conventional_path(&file) || others.any(|other| refers_to(other.path(), &file))
}

fn is_package(folder: &Path) -> bool {
    folder.join("Cargo.toml").is_file()
}

/// Returns whether `file` is at a path where Cargo or oj-judge finds it without being told.
fn is_at_conventional_path(file: &Path) -> bool {
    let package = file.ancestors().find(|it| is_package(it));
    let within = package.and_then(|package| file.strip_prefix(package).ok());
    let parts: Vec<&str> = within.into_iter().flatten().filter_map(OsStr::to_str).collect();
    match parts[..] {
        ["Cargo.toml" | "Cargo.lock" | "build.rs"] | ["src", "main.rs" | "lib.rs"] => true,
        [".oj-judge", ..] => true,
        ["samples", .., name] => !name.ends_with(".rs"),
        ["src", "bin", ref rest @ ..] | ["examples" | "tests" | "benches", ref rest @ ..] => {
            matches!(rest, [name] if name.ends_with(".rs")) || matches!(rest, [_, "main.rs"])
        }
        _ => false,
    }
}

/// Returns whether `other` is a manifest or a Rust file that refers to `file`, by a quoted path or
/// a `mod` declaration.
fn refers_to(other: &Path, file: &Path) -> bool {
    let is_manifest = other.ends_with("Cargo.toml");
    if !is_manifest && other.extension() != Some("rs".as_ref()) {
        return false;
    }
    // `a/mod.rs` is the module `a`.
    let module = if file.ends_with("mod.rs") { file.parent() } else { Some(file) };
    let module = module.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
    let text = std::fs::read_to_string(other).unwrap_or_default();
    let folder = other.parent().and_then(|it| it.canonicalize().ok()).unwrap_or_default();
    if !text.contains(&*module) {
        return false;
    }
    // Look for a quoted path, as in `path = "…"` or `include!("…")`. A path that starts with `/`
    // may follow `env!("CARGO_MANIFEST_DIR")`, so it is also tried from the package's folder.
    let package = folder.ancestors().find(|it| is_package(it)).unwrap_or(&folder);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let mut quoted = text.split(['"', '\'']).filter(|it| it.ends_with(&*name));
    let leads_there = |path: &str| {
        let from_package = path.strip_prefix('/').map(|path| package.join(path));
        let mut paths = from_package.into_iter().chain([folder.join(path)]);
        paths.any(|path| is_same_file(path, file).unwrap_or(false))
    };
    quoted.any(leads_there) || !is_manifest && file.starts_with(&folder) && declares(&text, &module)
}

/// Returns whether `code` may contain `mod <module>;`. To be safe, the answer is yes if the code
/// cannot be lexed, or if it has a macro with `mod $name` and mentions the module's name anywhere.
fn declares(code: &str, module: &str) -> bool {
    let Ok(tokens) = lex_str(code.trim_start_matches('\u{feff}')) else { return true };
    let is_named = |it: Cursor| it.get().is_some_and(|token| token.name() == module);
    let is_declared = |it: Cursor| it.follows("mod") && is_named(it) && it.precedes(";");
    let is_by_macro = |it: Cursor| it.is("mod") && it.next().text().starts_with('$');
    contains(&tokens, &is_declared)
        || contains(&tokens, &is_by_macro) && contains(&tokens, &is_named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_known_by_its_place_or_by_a_mention() {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, text).map(|()| path).unwrap()
        };
        write("Cargo.toml", "[package\n[[bin]]\npath = 'own/place.rs'");
        write("src/lib.rs", "mod dsu; mod r#loop; mod deep { mod er; } mod submit {} // mod old;");
        write("src/macros.rs", "macro_rules! all { ($m:ident) => { mod $m; } } all!(made);");
        write(
            "src/bin/a.rs",
            "#[path = \"../../shared/x.rs\"] mod x; const F: &str = \"main.rs\";",
        );
        write("src/bin/b.rs", "include!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/part.rs\"));");
        let sources = "own/place.rs src/dsu.rs src/loop/mod.rs src/deep/er.rs src/made.rs part.rs \
                       shared/x.rs src/bin/c/main.rs examples/e.rs .oj-judge/template.rs samples/a/1.in";
        let others = "submit.rs main.rs dsu.rs src/submit.rs src/old.rs x.rs target/a.rs";
        for (files, expected) in [(sources, true), (others, false)] {
            for file in files.split(' ') {
                assert_eq!(is_source(&write(file, ""), root.path()), expected, "{file}");
            }
        }
    }
}
