//! Reads each crate that some code names into one text, with its modules inlined.

mod attributes;
mod build_script;
mod files;
mod flatten;
mod include;
mod macros;
mod modules;

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use self::files::Files;
use self::flatten::Flattener;
use self::modules::Folders;
use crate::base::edition::Edition;
use crate::base::error::Result;
use crate::base::text::Text;
use crate::front::edition;
use crate::names::index::ROOTS;
use crate::project::crates::{Crate, CrateId, Role, SOLUTION};
use crate::project::metadata::Workspace;
use crate::syntax::cfg::Flags;
use crate::syntax::lexer::lex;
use crate::syntax::tokens::{walk, Kind};

pub struct Loader<'a> {
    workspace: &'a Workspace,
    /// The bundle's edition, whose syntax each library gets as it is read.
    pub edition: Edition,
    files: Files,
    folders: FxHashMap<CrateId, Folders>,
    wants_unnamed: bool,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace, edition: Edition) -> Self {
        Loader {
            workspace,
            edition,
            files: Files::default(),
            folders: FxHashMap::default(),
            wants_unnamed: false,
        }
    }

    /// Also load the user's own libraries that no code names, as an unshaken bundle has them.
    pub fn load_unnamed_too(&mut self) {
        self.wants_unnamed = true;
    }

    /// Loads the solution, and each crate whose name is in loaded code. Returns those that are new.
    pub fn load_named(&mut self, crates: &mut [Crate]) -> Result<Vec<CrateId>> {
        let mut new = Vec::new();
        let mut names = FxHashSet::default();
        let mut reached = vec![SOLUTION];
        let mut done = 0;
        while let Some(&id) = reached.get(done) {
            done += 1;
            if crates[id].text.is_none() && crates[id].role != Role::Provided {
                self.load(id, &mut crates[id])?;
                new.push(id);
            }
            // A macro can bring a name from any crate to any other.
            if let Some(text) = crates[id]
                .text
                .as_ref()
                .filter(|_| crates[id].is_bundled() && reached.len() < crates.len())
            {
                names.extend(identifiers(text)?);
            }
            let dependencies = reached
                .iter()
                .filter(|&&id| crates[id].is_bundled())
                .flat_map(|&id| &crates[id].dependencies);
            let named = dependencies.filter(|dependency| names.contains(&dependency.name));
            for target in named.map(|dependency| dependency.target).collect::<Vec<_>>() {
                if !reached.contains(&target) {
                    reached.push(target);
                }
            }
        }
        if std::mem::take(&mut self.wants_unnamed) {
            new.extend(self.load_unnamed(crates));
        }
        Ok(new)
    }

    /// rustc would not link them, so one that acts without being named has to stay out.
    fn load_unnamed(&mut self, crates: &mut [Crate]) -> Vec<CrateId> {
        let mut new = Vec::new();
        for id in (0..crates.len()).rev() {
            let has_all_it_needs =
                crates[id].dependencies.iter().all(|it| crates[it.target].is_bundled());
            if crates[id].role != Role::Own || crates[id].text.is_some() || !has_all_it_needs {
                continue;
            }
            // A library that cannot be bundled does no harm while nothing uses it.
            let _ = self.load(id, &mut crates[id]);
            crates[id].text.take_if(|text| {
                ROOTS.iter().any(|word| {
                    text.as_str().contains(&format!("[{word}"))
                        || text.as_str().contains(&format!("({word}"))
                })
            });
            new.extend(crates[id].text.is_some().then_some(id));
        }
        new
    }

    fn load(&mut self, id: CrateId, krate: &mut Crate) -> Result<()> {
        if krate.role == Role::ProcMacro {
            // `cargo tree` does not tell a macro's features from those of the same crate elsewhere.
            let built = self.workspace.cargo.build()?.libraries(&krate.package.id);
            krate.flags = Flags::of_features(built.take(1).flat_map(|artifact| &artifact.features));
        }
        build_script::apply(krate, self.workspace)?;
        let root = self.files.source(&krate.root_file)?;
        let text = self.flatten(id, krate, &root)?;
        krate.text = Some(if krate.role == Role::ProcMacro {
            text
        } else {
            edition::respell(text, krate, self.edition)?
        });
        Ok(())
    }

    /// Inlines the files that `text`, a whole crate, still refers to.
    pub fn flatten(&mut self, id: CrateId, krate: &Crate, text: &Text) -> Result<Text> {
        Flattener::new(krate, &mut self.files, self.folders.entry(id).or_default()).root(text)
    }

    pub fn into_files_read(self) -> Vec<PathBuf> {
        self.files.read
    }
}

fn identifiers(text: &Text) -> Result<Vec<String>> {
    let mut found = FxHashSet::default();
    walk(&lex(text)?, &mut |cursor| {
        found.extend(cursor.of_kind(0, Kind::Ident).map(|it| it.name()))
    });
    Ok(found.into_iter().map(String::from).collect())
}
