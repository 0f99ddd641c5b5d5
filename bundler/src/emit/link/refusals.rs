//! Rejects live code that cannot work in a single file.

use crate::base::error::{Error, Result};
use crate::front::Program;
use crate::names::index::NodeKind;
use crate::project::crates::SOLUTION;
use crate::shake::mark::Liveness;

/// The native libraries that every judge has, since std itself links them.
const SYSTEM_LIBRARIES: [&str; 12] = [
    "c",
    "m",
    "dl",
    "rt",
    "util",
    "pthread",
    "gcc_s",
    "System",
    "kernel32",
    "ntdll",
    "msvcrt",
    "bcryptprimitives",
];

/// Fails if live code links another native library, stringifies a library's `crate` path, or has an
/// `include!` or `env!` that loading could not replace.
pub fn check(program: &Program, liveness: &Liveness) -> Result<()> {
    let Program { crates, index, .. } = program;
    for (id, node) in index.nodes.iter_enumerated() {
        let NodeKind::Foreign(Some(library)) = &node.kind else { continue };
        if liveness.has(id) && !SYSTEM_LIBRARIES.contains(&library.as_str()) {
            return Err(Error::native(&crates[node.krate].package.name, library));
        }
    }
    for (node, site) in &index.stringified {
        if liveness.has(*node) && site.krate != SOLUTION {
            let message =
                "a macro prints this `crate` path, which is spelled differently in a bundle";
            let advice = "import the item with `use`, and give the macro its short name";
            return Err(Error::new(message).at(site.place(crates)).help(advice));
        }
    }
    if let Some((_, site)) = index.unread.iter().find(|(node, _)| liveness.has(*node)) {
        let message = "this reads a file or a variable that the judge lacks, and the bundler cannot tell which";
        let advice = "call the macro by its own name, with a string or with `concat!` and `env!`";
        return Err(Error::new(message).at(site.place(crates)).help(advice));
    }
    Ok(())
}
