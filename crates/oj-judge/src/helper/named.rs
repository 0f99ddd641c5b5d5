//! Guesses which files a helper may read while it runs, from the names that occur in its code.

use super::{is_c, is_rust, is_script};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Returns the existing files that `sources` name, and those that any scripts among them name in
/// turn.
///
/// A name is resolved against its source's folder, and against `dir`, where the helper runs. A
/// package's helper has no `dir`. Its absolute paths are ignored, as it was written elsewhere.
pub fn files_named_in(sources: &[PathBuf], dir: Option<&Path>) -> BTreeSet<PathBuf> {
    let (mut found, mut queue) = (BTreeSet::new(), sources.to_vec());
    // Compare canonical paths, since links and `..` can give one script any number of paths.
    let mut seen = BTreeSet::new();
    while let Some(source) = queue.pop() {
        if !is_source(&source) || !seen.insert(source.canonicalize().ok()) {
            continue;
        }
        let Names { mut files, folders, packages } = Names::in_source(&source);
        let is_system =
            |path: &Path| ["/dev", "/proc", "/sys"].iter().any(|it| path.starts_with(it));
        files.retain(|it| !it.has_root() || dir.is_some() && !is_system(it));
        for base in BTreeSet::from_iter(source.parent().into_iter().chain(dir)) {
            let in_folders = folders.iter().flat_map(|name| files_below(&base.join(name)));
            let modules = packages.iter().flat_map(|name| files_below(&base.join(name)));
            let modules = modules.filter(|it| is_script(it));
            let named = files.iter().map(|name| base.join(name)).chain(in_folders).chain(modules);
            for file in named.filter(|it| it.is_file()) {
                if found.insert(file.clone()) && is_interpreted(&file) {
                    queue.push(file);
                }
            }
        }
    }
    found
}

/// Returns whether a file is a script, or C, C++ or Rust source.
pub fn is_source(path: &Path) -> bool {
    is_interpreted(path) || is_c(path) || is_rust(path)
}

/// Returns whether a file is a script, by its extension or, if it has none, by a `#!` line.
fn is_interpreted(path: &Path) -> bool {
    let mut start = [0; 2];
    let mut read_start = || File::open(path).and_then(|mut it| it.read_exact(&mut start)).is_ok();
    is_script(path)
        || path.extension().is_none() && path.is_file() && read_start() && &start == b"#!"
}

/// The parts of a source's text that may be paths.
#[derive(Default)]
struct Names {
    files: BTreeSet<PathBuf>,
    /// Possible folders, in which any file may be read.
    folders: BTreeSet<PathBuf>,
    /// Possible folders of modules, from which any script may be imported.
    packages: BTreeSet<PathBuf>,
}

impl Names {
    fn in_source(source: &Path) -> Self {
        let text = String::from_utf8_lossy(&fs::read(source).unwrap_or_default()).into_owned();
        let mut names = Self::default();
        // The file is binary, such as a `.jar`.
        if text.contains('\0') {
            return names;
        }
        let quoted = |quote| text.lines().flat_map(move |it| it.split(quote).skip(1).step_by(2));
        // In a format string such as "data/{}.txt", the part before the placeholder may be a
        // folder.
        let strings =
            quoted('"').chain(quoted('\'')).filter_map(|it| it.split(['{', '%', '$']).next());
        for string in strings.filter(|it| it.contains(char::is_alphanumeric)) {
            let path = Path::new(string);
            names.files.insert(path.into());
            if !path.has_root() {
                names.folders.insert(path.into());
            }
        }
        if is_interpreted(source) {
            names.add_words(&text, source);
        }
        names
    }

    /// Adds a script's unquoted words, since it may name a file without quotes, or import a module
    /// or a folder of modules.
    fn add_words(&mut self, text: &str, script: &Path) {
        let is_name = |word: &&str| word.starts_with(|it: char| it.is_alphanumeric() || it == '_');
        for others in ["._-", "._-/"] {
            let words = text.split(|it: char| !it.is_alphanumeric() && !others.contains(it));
            self.files.extend(
                words.map(|it| it.trim_start_matches("./")).filter(is_name).map(PathBuf::from),
            );
        }
        let imports = text.lines().filter(|it| it.contains("import") || it.contains("require"));
        let words = imports.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'));
        let ending = script.extension().unwrap_or("py".as_ref());
        for module in words.filter(is_name).map(Path::new) {
            self.files.insert(module.with_extension(ending));
            self.packages.insert(module.into());
        }
    }
}

/// Lists everything under `folder`, except for hidden entries and build output.
fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_built = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name.starts_with('.') || name == "__pycache__" || name == "target"
    };
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    walk.filter_entry(move |it| !is_built(it)).flatten().map(DirEntry::into_path)
}
