//! Reads the sources of the crates that the judge provides, which are not part of the bundle.
//!
//! Such a crate may export one item under several names, and rustc may print any of them. The same
//! sources also tell which of those crates' types implement `Drop`.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::words::path;
use crate::project::crates::{Crates, Role};
use crate::syntax::cursor::walk;
use crate::syntax::lexer::lex_str;

/// Facts about the judge's crates. They are read on first use, which most comparisons never reach.
#[derive(Default)]
pub struct Aliases {
    /// The source folders of the judge's crates and of all their dependencies.
    folders: BTreeSet<PathBuf>,
    /// The old name and the new name from each `pub use old as new`.
    pairs: OnceCell<Vec<[String; 2]>>,
    /// The names of the types that implement `Drop`.
    destructors: OnceCell<BTreeSet<String>>,
}

impl Aliases {
    pub fn new(crates: &Crates) -> Aliases {
        let mut queue = Vec::from_iter(crates.iter().filter(|it| it.role == Role::Provided));
        let mut folders = BTreeSet::new();
        while let Some(krate) = queue.pop() {
            if krate.root_file.parent().is_some_and(|it| folders.insert(it.to_owned())) {
                queue.extend(krate.dependencies.iter().map(|it| &crates[it.target]));
            }
        }
        Aliases { folders, ..Aliases::default() }
    }

    /// Whether a type with this name implements `Drop` in one of the judge's crates.
    pub fn has_destructor(&self, name: &str) -> bool {
        let destructors = self.destructors.get_or_init(|| {
            let mut names = BTreeSet::new();
            self.read(&mut |text| {
                let headers = text.split("Drop for ").skip(1);
                names.extend(headers.filter_map(|it| path(it).0.last().map(|it| it.to_string())));
            });
            names
        });
        destructors.contains(name)
    }

    fn read(&self, take: &mut impl FnMut(&str)) {
        self.folders.iter().for_each(|folder| read(folder, take));
    }

    /// Whether the two names may be names of the same item.
    pub fn may_be_same_item(&self, one: &str, other: &str) -> bool {
        one == other || !self.origins(one).is_disjoint(&self.origins(other))
    }

    /// Returns `name` and every name that it may have been renamed from, directly or in steps.
    fn origins<'a>(&'a self, name: &'a str) -> BTreeSet<&'a str> {
        let pairs = self.pairs.get_or_init(|| {
            let mut pairs = Vec::new();
            self.read(&mut |text| add_pairs(text, &mut pairs));
            pairs
        });
        let (mut found, mut queue) = (BTreeSet::new(), vec![name]);
        while let Some(name) = queue.pop() {
            if found.insert(name) {
                queue.extend(pairs.iter().filter(|[_, new]| new == name).map(|[old, _]| &**old));
            }
        }
        found
    }
}

/// Calls `take` with the text of each Rust file under `folder`. Errors are ignored: Cargo has just
/// built these files, so they can be read.
fn read(folder: &Path, take: &mut impl FnMut(&str)) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_type().is_ok_and(|it| it.is_dir()) {
            read(&path, take);
        } else if path.extension().is_some_and(|it| it == "rs") {
            take(&std::fs::read_to_string(path).unwrap_or_default());
        }
    }
}

fn add_pairs(text: &str, pairs: &mut Vec<[String; 2]>) {
    walk(&lex_str(text).unwrap_or_default(), &mut |keyword| {
        if !keyword.is("use") || !keyword.follows("pub") {
            return;
        }
        let end = keyword.find(|it| it.text == ";").map_or(keyword.at, |end| end.at);
        walk(&keyword.tokens[keyword.at..end], &mut |it| {
            if it.is("as") && !it.precedes("_") {
                pairs.push([it.previous(), it.next()].map(|it| it.text().to_owned()));
            }
        });
    });
}
