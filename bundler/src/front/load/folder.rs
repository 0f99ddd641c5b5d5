//! Where rustc looks for a module's file.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

/// The folder of each module that came from a file, by its path in the crate. A second pass, after
/// a macro is written out, sees those modules inline and could not tell otherwise.
pub type ModuleFolders = FxHashMap<String, ModuleFolder>;

/// Where the modules that a module declares are looked for.
#[derive(Clone)]
pub struct ModuleFolder {
    /// The module's path in its crate.
    pub module: String,
    /// What `#[path]` is relative to.
    for_path_attribute: PathBuf,
    for_name: PathBuf,
}

/// A module as it is declared.
#[derive(Clone, Copy)]
pub struct ModuleDeclaration<'a> {
    pub name: &'a str,
    /// What its `#[path]` says.
    pub path: Option<&'a str>,
}

impl ModuleFolder {
    pub fn of_root(file: &Path) -> ModuleFolder {
        ModuleFolder::at(String::new(), folder_of(file))
    }

    /// For a file that this module includes.
    pub fn beside(&self, file: &Path) -> ModuleFolder {
        ModuleFolder::at(self.module.clone(), folder_of(file))
    }

    /// For a module whose body is in braces.
    pub fn of_inline(&self, child: ModuleDeclaration) -> ModuleFolder {
        let folder = match child.path {
            Some(path) => self.for_path_attribute.join(path),
            None => self.for_name.join(child.name),
        };
        ModuleFolder::at(self.module_of(child), folder)
    }

    /// The files that a module's body may be in.
    pub fn candidates(&self, child: ModuleDeclaration) -> Vec<PathBuf> {
        match child.path {
            Some(path) => vec![self.for_path_attribute.join(path)],
            None => vec![
                self.for_name.join(format!("{}.rs", child.name)),
                self.for_name.join(child.name).join("mod.rs"),
            ],
        }
    }

    /// For a module whose body is in `file`.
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
