//! Finds the features that each package has in a build of one binary. It asks `cargo tree`, because
//! `cargo metadata` reports the union of the features over the whole workspace.

use std::cell::OnceCell;

use cargo_metadata::{Dependency, Node, Package};

use crate::base::error::Result;
use crate::base::process;
use crate::tools::cargo::Cargo;

pub struct Features<'a> {
    cargo: &'a Cargo,
    /// The output of `cargo tree`. It is fetched on first use, since most small projects have no
    /// features at all and need not wait for it.
    tree: OnceCell<String>,
}

impl<'a> Features<'a> {
    pub fn new(cargo: &'a Cargo) -> Self {
        Features { cargo, tree: OnceCell::new() }
    }

    /// Returns the features that are on for `package`. `node` is its entry in Cargo's resolved
    /// graph.
    pub fn of(&self, package: &Package, node: &Node) -> Result<Vec<String>> {
        if package.features.is_empty() && self.cargo.project.features.is_empty() {
            return Ok(Vec::new());
        }
        let title = format!("{} v{}", package.name, package.version);
        let folder = package.manifest_path.parent().filter(|_| package.source.is_none());
        let lines = self.tree()?.lines().filter_map(|line| line.split_once('|'));
        let mut same_name: Vec<_> = lines
            .filter(|(_, name)| {
                name.strip_prefix(&title).is_some_and(|rest| !rest.starts_with(|c| c != ' '))
            })
            .collect();
        same_name.sort_by_key(|(_, name)| match folder {
            Some(folder) => !name.contains(folder.as_str()),
            None => name.trim_end_matches(" (*)") != title,
        });
        Ok(match same_name.first() {
            Some((on, _)) => on.split_terminator(',').map(String::from).collect(),
            // The tree omits procedural macros and other platforms' dependencies. For these, use
            // the features that `cargo metadata` reported.
            None => node.features.iter().map(ToString::to_string).collect(),
        })
    }

    /// Returns the output of `cargo tree`, in which each line has the form `features|package`.
    fn tree(&self) -> Result<&str> {
        if let Some(tree) = self.tree.get() {
            return Ok(tree);
        }
        let mut command = self.cargo.command("tree");
        command.args(self.cargo.target.is_example().then_some("--edges=dev"));
        command.args(["--edges=normal,no-proc-macro", "--prefix=none", "--format={f}|{p}"]);
        let tree = process::output_of(&mut command)?;
        Ok(self.tree.get_or_init(|| tree))
    }
}

/// Returns whether `package` has this dependency when the features in `on` are enabled.
pub fn enables(package: &Package, on: &[String], dependency: &Dependency) -> bool {
    let name = dependency.rename.as_ref().unwrap_or(&dependency.name);
    let mut effects = on.iter().filter_map(|feature| package.features.get(feature)).flatten();
    !dependency.optional
        || effects.any(|effect| {
            effect.strip_prefix("dep:") == Some(name)
                || effect.split_once('/').is_some_and(|(owner, _)| owner == name)
        })
}
