//! Opens the first problem of each received contest in the user's editor.

use crate::companion::{Batch, Received};
use crate::process::detach;
use crate::store::user_commands::{Placeholders, UserCommands};
use crate::suite::archives::WORKSPACE_SETTINGS;
use crate::terminal::{say, warn};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Stdio;
use std::thread;

#[derive(Default)]
pub struct Editor {
    /// The batches whose first problem has been opened.
    batches: BTreeSet<Batch>,
    /// Whether the user has been told how to set up an editor.
    has_advised: bool,
}

impl Editor {
    /// Opens `source` if the problem is the first of its batch, or came without a batch.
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
            words.command(root, &Placeholders { file: source, url: Some(url), edition: None })?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // Detach the editor, so that Ctrl-C does not close it and lose unsaved work.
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
