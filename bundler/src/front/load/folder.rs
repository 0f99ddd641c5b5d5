//! Works out which file holds a module, by rustc's rules.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

/// The folder of each module of a crate, keyed by module path. A later pass sees every module
/// inline, and could not otherwise tell which file it came from.
pub type ModuleFolders = FxHashMap<String, ModuleFolder>;

/// The folders in which rustc looks for the files of one module's child modules.
#[derive(Clone)]
pub struct ModuleFolder {
    /// The module's path in its crate.
    pub module: String,
    /// The folder that a child's `#[path]` is relative to.
    for_path_attribute: PathBuf,
    /// The folder that holds `child.rs` or `child/mod.rs`, for a child with no `#[path]`.
    for_name: PathBuf,
}

/// The parts of a `mod` item that decide where its file is.
#[derive(Clone, Copy)]
pub struct ModuleDeclaration<'a> {
    pub name: &'a str,
    /// The value of the module's `#[path]` attribute.
    pub path: Option<&'a str>,
}

impl ModuleFolder {
    pub fn of_root(file: &Path) -> ModuleFolder {
        ModuleFolder::at(String::new(), folder_of(file))
    }

    /// Returns the folders for the code of `file`, which this module pulls in with `include!`.
    pub fn beside(&self, file: &Path) -> ModuleFolder {
        ModuleFolder::at(self.module.clone(), folder_of(file))
    }

    /// Returns the folders of an inline child module, `mod child { … }`.
    pub fn of_inline(&self, child: ModuleDeclaration) -> ModuleFolder {
        let folder = match child.path {
            Some(path) => self.for_path_attribute.join(path),
            None => self.for_name.join(child.name),
        };
        ModuleFolder::at(self.module_of(child), folder)
    }

    /// Returns the files in which rustc looks for `mod child;`.
    pub fn candidates(&self, child: ModuleDeclaration) -> Vec<PathBuf> {
        match child.path {
            Some(path) => vec![self.for_path_attribute.join(path)],
            None => vec![
                self.for_name.join(format!("{}.rs", child.name)),
                self.for_name.join(child.name).join("mod.rs"),
            ],
        }
    }

    /// Returns the folders of a child module that was found in `file`.
    pub fn of_file(&self, child: ModuleDeclaration, file: &Path) -> ModuleFolder {
        let mut folder = ModuleFolder::at(self.module_of(child), folder_of(file));
        if child.path.is_none() {
            folder.for_name = self.for_name.join(child.name);
        }
        folder
    }

    fn module_of(&self, child: ModuleDeclaration) -> String {
        format!("{}::{}", self.module, child.name)
    }

    fn at(module: String, folder: PathBuf) -> ModuleFolder {
        ModuleFolder { module, for_path_attribute: folder.clone(), for_name: folder }
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).to_owned()
}
