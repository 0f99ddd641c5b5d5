//! Starts a checker or an interactor in Rust, as a file beside the problem's samples.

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
/// The end of both programs.
const READER: &str = include_str!("../../templates/reader.rs");

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    /// Judges the output, where several answers are right
    Checker,
    /// Talks with the solution of an interactive problem
    Interactor,
}

/// Creates the file and names it in the settings. A setting or a file that is there stays as it is.
pub fn start(solution: &Solution, kind: Kind) -> Result<()> {
    let Solution { name, stored, target, .. } = solution;
    let (role, naming, template) = match kind {
        Kind::Checker => (Role::Checker, &stored.checker, CHECKER),
        Kind::Interactor => (Role::Interactor, &stored.interactor, INTERACTOR),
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
        Kind::Checker => String::new(),
        Kind::Interactor => format!(" give it an input with `{tool} add {name}`,"),
    };
    say(format_args!("write it,{add} and then run `{tool} test {name}`"));
    Ok(())
}
