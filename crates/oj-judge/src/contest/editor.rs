//! Opens the first problem of each batch in the user's editor.

use crate::companion::{Batch, Received};
use crate::process::detach;
use crate::store::user_commands::{Holes, UserCommands};
use crate::suite::archives::WORKSPACE_SETTINGS;
use crate::terminal::{say, warn};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Stdio;
use std::thread;

#[derive(Default)]
pub struct Editor {
    batches: BTreeSet<Batch>,
    has_advised: bool,
}

impl Editor {
    /// A problem that came in no batch is the first of its own.
    pub fn open_if_first(&mut self, root: &Path, source: &Path, problem: &Received) {
        if problem.batch().is_none_or(|batch| self.batches.insert(batch)) {
            if let Err(error) = self.open(root, source, problem.url()) {
                warn(format_args!("cannot open the editor: {error:#}"));
            }
        }
    }

    fn open(&mut self, root: &Path, source: &Path, url: &str) -> Result<()> {
        let Some(words) = UserCommands::read(root)?.editor() else {
            if !std::mem::replace(&mut self.has_advised, true) {
                say(format_args!(
                    "  note: to have it opened, put open = [\"code\", \"%file%\"] in {WORKSPACE_SETTINGS}"
                ));
            }
            return Ok(());
        };
        let mut command =
            words.command(root, &Holes { file: source, url: Some(url), edition: None })?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // Ctrl-C must not take the editor with it, and what is unsaved there.
        detach(&mut command);
        let mut editor = command.spawn()?;
        thread::spawn(move || {
            if let Some(status) = editor.wait().ok().filter(|it| !it.success()) {
                warn(format_args!("the `open` command failed ({status})"));
            }
        });
        Ok(())
    }
}
