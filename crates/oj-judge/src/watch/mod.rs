//! Repeats a test whenever something that it depends on has changed.
//!
//! A save only makes it look. If it ran at every save, `--copy` would take the clipboard while the
//! user works on another problem.

mod poll;
mod saves;
mod state;

pub use saves::{has_known_ending, real, Paths, Saves};

use crate::build::CannotBuild;
use crate::project::Selection;
use crate::terminal::{self, note, report};
use anyhow::Result;
use oj_bundler::{Depth, Style};
use state::State;
use std::path::{Path, PathBuf};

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
    // Whether `state` was taken just before the round, and so tells what that has read.
    let mut is_state_current = true;
    loop {
        let error = round().inspect_err(report).err();
        // Cargo builds all of a package's libraries, so any of them may be what has to be mended.
        let was_built = !error.is_some_and(|error| error.is::<CannotBuild>());
        let last = std::mem::replace(&mut state, look(&mut saves)?);
        note("\nwaiting for a save; Ctrl-C stops");
        terminal::check()?;
        // Even if such a save has been undone, the round may have read it.
        let mut saved = saves.so_far();
        // The round itself may have written it.
        saved.retain(|path| !path.ends_with("Cargo.lock"));
        let mut is_due = match is_state_current {
            true => state.hash != last.hash || saved.iter().any(|path| last.has_source(path)),
            false => saved.iter().any(|path| state.may_rest_on(path)),
        };
        is_state_current = true;
        while !is_due {
            if saved.is_empty() {
                saved = saves.next()?;
            }
            // Looking means reading every library, and the verdict should not wait for that.
            if saved.iter().any(|path| state.has_edited_source(path)) {
                is_state_current = false;
                break;
            }
            let last = std::mem::replace(&mut state, look(&mut saves)?);
            let may_mend = |path: PathBuf| !was_built && !state.is_anothers(&path);
            is_due =
                state.hash != last.hash || std::mem::take(&mut saved).into_iter().any(may_mend);
        }
    }
}
