//! Creates a checker or an interactor from a Rust template, beside the problem's samples.

use super::edit;
use crate::files::create_file;
use crate::helper::Role;
use crate::project::{CheckerStyle, Solution, SETTINGS_FILE};
use crate::terminal::{say, tool};
use crate::text::shown;
use anyhow::{ensure, Context, Result};
use toml_edit::value;

const CHECKER: &str = include_str!("../../templates/checker.rs");
const INTERACTOR: &str = include_str!("../../templates/interactor.rs");
/// Code for reading input, which is appended to both templates.
const READER: &str = include_str!("../../templates/reader.rs");

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum HelperKind {
    /// Judges the output, where several answers are right
    Checker,
    /// Talks with the solution of an interactive problem
    Interactor,
}

/// Creates the helper's source file, and names it in `problem.toml`. If the settings already name
/// such a helper, nothing changes. An existing file is never overwritten.
pub fn start(solution: &Solution, kind: HelperKind) -> Result<()> {
    let Solution { name, stored, target, .. } = solution;
    let (role, naming, template) = match kind {
        HelperKind::Checker => (Role::Checker, &stored.checker, CHECKER),
        HelperKind::Interactor => (Role::Interactor, &stored.interactor, INTERACTOR),
    };
    let settings = target.samples_dir().join(SETTINGS_FILE);
    if naming.is_some() {
        say(format_args!("kept the {role} that {} names", shown(&settings)));
        return Ok(());
    }
    ensure!(
        matches!(stored.checker_style, None | Some(CheckerStyle::Testlib)),
        "a new {role} follows testlib's conventions, but {} sets another `checker-style`; \
         nothing was changed",
        shown(&settings)
    );
    let file_name = format!("{role}.rs");
    let path = target.samples_dir().join(&file_name);
    let is_new = path.symlink_metadata().is_err();
    if is_new {
        let created = create_file(&path, format!("{template}\n{READER}"));
        created.with_context(|| format!("cannot create {}", shown(&path)))?;
    }
    edit::change(&settings, |document| {
        document.insert(&role.to_string(), value(&file_name));
        Ok(())
    })?;
    let (action, tool) = (if is_new { "created" } else { "kept" }, tool());
    say(format_args!("{action} {}, as the {role}", shown(&path)));
    let add = match kind {
        HelperKind::Checker => String::new(),
        HelperKind::Interactor => format!(" give it an input with `{tool} add {name}`,"),
    };
    say(format_args!("write it,{add} and then run `{tool} test {name}`"));
    Ok(())
}
