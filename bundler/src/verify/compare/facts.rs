//! What the comparison is told about a bundle and its crates, other than their MIR and imports. It
//! is kept small, so that the comparison does not inherit mistakes from the stages that it checks.

use cargo_metadata::semver::Version;

use super::never::{self, JudgesChoice};
use crate::base::edition::Edition;
use crate::base::error::Result;
use crate::emit::Draft;
use crate::front::Program;
use crate::project::crates::{PerCrate, Role};
use crate::syntax::source::Source;

pub struct BundleFacts<'a> {
    /// The bundle before formatting, in which each byte still knows its file.
    pub plain: Source,
    pub edition: Edition,
    /// The name of the bundle's module that holds the libraries.
    pub module: &'a str,
    pub crates: PerCrate<CrateFacts<'a>>,
    /// Whether any crate may implement a trait for `!`.
    pub may_implement_for_never: bool,
    pub judges_choice: JudgesChoice,
}

pub struct CrateFacts<'a> {
    pub name: &'a str,
    pub role: Role,
    pub edition: Edition,
    /// The name of the crate's module, if the crate is a library in the bundle.
    pub module: Option<&'a str>,
    pub exports_macros: bool,
}

impl<'a> BundleFacts<'a> {
    /// Collects the facts about a draft. `rustc` is the version of the compiler that prints the
    /// MIR.
    pub fn new(program: &'a Program, draft: &'a Draft, rustc: &Version) -> Result<Self> {
        let crates = program.crates.iter_enumerated().map(|(id, krate)| {
            let library = draft.linked.libraries.iter().find(|it| it.krate == id);
            CrateFacts {
                name: &krate.name,
                role: krate.role,
                edition: krate.edition,
                module: library.map(|it| it.name.trim_start_matches("r#")),
                exports_macros: library.is_some_and(|it| it.body.as_str().contains("macro_export")),
            }
        });
        Ok(BundleFacts {
            plain: Source::new(draft.linked.plain())?,
            edition: program.edition,
            module: &draft.linked.module,
            crates: crates.collect(),
            may_implement_for_never: program
                .crates
                .iter()
                .any(|it| never::may_have_impl(&it.source)),
            judges_choice: JudgesChoice::of(
                program.target().rustc.as_ref(),
                rustc,
                program.edition,
            ),
        })
    }
}
