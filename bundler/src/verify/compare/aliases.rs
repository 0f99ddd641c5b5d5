//! The names under which the judge's crates export one item. rustc may print it by any of them.
//! The same sources tell which of their types have a destructor.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::words::path;
use crate::project::crates::{Crates, Role};
use crate::syntax::cursor::walk;
use crate::syntax::lexer::lex_str;

#[derive(Default)]
pub struct Aliases {
    /// Where the sources of those crates are, and of all that they depend on.
    folders: BTreeSet<PathBuf>,
    /// The two sides of each `as` in their imports. Most comparisons never ask.
    pairs: OnceCell<Vec<[String; 2]>>,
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

    /// Whether one item may have both names.
    pub fn are_one(&self, one: &str, other: &str) -> bool {
        one == other || !self.origins(one).is_disjoint(&self.origins(other))
    }

    /// The name, and each that it may have been renamed from.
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

/// Hands over the text of each source file. Cargo has just built them, so they can be read.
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
