//! Repeats a test whenever something that it depends on has changed.
//!
//! A save only makes it look. If it ran at every save, `--copy` would take the clipboard while the
//! user works on another problem.

mod saves;
mod state;

pub use saves::{has_known_ending, real, Paths, Saves};

use crate::full::build::CannotBuild;
use crate::project::Selection;
use crate::terminal::{self, note, report};
use anyhow::Result;
use oj_bundler::{Depth, Style};
use state::State;
use std::path::Path;

/// Ends only with Ctrl-C, or if watching or printing fails.
pub fn repeat(
    selection: &Selection,
    style: &Style,
    tests: Option<&Path>,
    round: impl Fn() -> Result<()>,
) -> Result<()> {
    // No save can mend a mistyped name.
    if let (Ok(repository), false) = (selection.one.repository(Depth::Members), selection.all) {
        selection.one.target(&repository)?;
    }
    let mut saves = Saves::new();
    let look = |saves: &mut Saves| {
        let state = State::of(selection, style, tests);
        saves.watch(&state.roots, &state.inputs).map(|()| state)
    };
    let mut state = look(&mut saves)?;
    loop {
        let error = round().inspect_err(report).err();
        note("\nwaiting for a save; Ctrl-C stops");
        terminal::check()?;
        // Cargo builds all of a package's libraries, so any of them may be what has to be mended.
        let was_built = !error.is_some_and(|error| error.is::<CannotBuild>());
        // Even if such a save has been undone, the round may have read it.
        let mut is_due = saves.so_far().iter().any(|path| state.has_source(path));
        loop {
            let last = std::mem::replace(&mut state, look(&mut saves)?);
            if is_due || state.hash != last.hash {
                break;
            }
            let saved = saves.next()?;
            is_due = !was_built && saved.iter().any(|path| !state.is_anothers(path));
        }
    }
}
