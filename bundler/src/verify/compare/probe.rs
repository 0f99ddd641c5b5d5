//! The copy of a bundle that is compiled for the comparison.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::listing::Item;
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::project::metadata::Workspace;
use crate::syntax::cursor::walk;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;
use crate::tools::rustc::{Scratch, MIR_FLAGS};
use crate::tools::standby::Standby;

const DECOYS: &str = "__oj_decoys";

/// What `line!` and `column!` give. A constant with this or `NAME` in it describes a place in the
/// bundle, and may differ.
pub const POSITION: &str = "1928374655";

pub struct Probe {
    pub source: Source,
    /// Every word in the bundle.
    pub names: BTreeSet<String>,
}

impl Probe {
    /// The name of its crate, which `module_path!` gives.
    pub const NAME: &str = "oj_probe";

    /// A compiler that waits for a probe's source. It is the one that Cargo uses, with the same flags.
    pub fn start(workspace: &Workspace, edition: Edition, externs: &[String]) -> Result<Standby> {
        let scratch = Scratch::for_stdin()?;
        let mut command = scratch.command(&workspace.cargo.rustc, edition);
        command
            .args(["--crate-name", Probe::NAME, "--cap-lints=allow", "--out-dir"])
            .arg(scratch.path());
        command.args(MIR_FLAGS).args(externs).args(&workspace.cargo.conditions);
        Standby::start(command, scratch)
    }

    /// The MIR that it writes.
    pub fn finish(mut compiler: Standby) -> Result<String> {
        match compiler.finish()?.errors().next() {
            Some(error) => Err(Error::new(&error.message)),
            None => compiler.read(&format!("{}.mir", Probe::NAME)),
        }
    }

    pub fn of(bundle: &str) -> Result<Probe> {
        let bundle = Source::new(bundle.into())?;
        let mut edits = Edits::default();
        let mut names = BTreeSet::new();
        let mut own_macros = BTreeSet::new();
        walk(bundle.tokens(), &mut |cursor| {
            names.extend(cursor.of_kind(TokenKind::Ident).map(|word| word.name()));
            own_macros.extend(cursor.definition().map(|definition| definition.name));
            let Some(call) = cursor.call() else { return };
            let is_position =
                matches!(call.name, "line" | "column") && call.arguments.inner.is_empty();
            if is_position && !own_macros.contains(call.name) {
                edits.replace(call.range(), format!(" {POSITION}u32 "));
            }
        });
        edits.insert(bundle.text().len(), decoys(&names));
        Ok(Probe {
            source: bundle.edited(&edits)?,
            names: names.into_iter().map(String::from).collect(),
        })
    }
}

/// A decoy's own path may be printed in short, so it is known by its value.
pub fn is_decoy(item: &Item) -> bool {
    item.signature == ": u32" && item.text.contains(POSITION)
}

/// rustc prints a path in short if its last name is unique. With a second item of each name, every
/// path in the bundle's MIR is printed in full.
fn decoys(names: &BTreeSet<&str>) -> String {
    let mut module = format!("\nmod {DECOYS} {{\n");
    for &name in names {
        if !matches!(name, "_" | "self" | "Self" | "super" | "crate" | "u32") {
            let _ = writeln!(module, "type r#{name} = (); const r#{name}: u32 = {POSITION};");
        }
    }
    module + "}\n"
}
