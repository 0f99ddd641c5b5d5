//! Reads the user's commands for opening and submitting a solution from `.oj-judge/settings.toml`.

use crate::suite::archives::read_workspace_settings;
use crate::text::printable;
use anyhow::{ensure, Context, Result};
use serde::Deserialize;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

const FILE_PLACEHOLDER: &str = "%file%";
const URL_PLACEHOLDER: &str = "%url%";
const EDITION_PLACEHOLDER: &str = "%edition%";

/// Editors that open their own window. A terminal editor would compete with `contest` for the
/// terminal.
const WINDOWED_EDITORS: [&str; 10] =
    ["code", "codium", "cursor", "gedit", "gvim", "kate", "mvim", "rustrover", "subl", "zed"];

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserCommands {
    open: Option<CommandTemplate>,
    pub submit: Option<CommandTemplate>,
    /// `Archives` reads this key. It is listed here so that it is not refused as unknown.
    #[serde(default, rename = "archives")]
    _archives: serde::de::IgnoredAny,
}

/// A program and its arguments, which may contain placeholders such as `%file%`. It is run
/// directly, without a shell.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct CommandTemplate(Vec<String>);

/// The values for a command's placeholders.
pub struct Placeholders<'a> {
    pub file: &'a Path,
    pub url: Option<&'a str>,
    /// The bundle's edition, such as 2021. If it is `None`, `%edition%` is left as written.
    pub edition: Option<u16>,
}

impl UserCommands {
    /// Reads the commands of the workspace at `root`. A missing file gives no commands.
    pub fn read(root: &Path) -> Result<Self> {
        read_workspace_settings(root)
    }

    /// Returns the `open` command. Without one, returns a windowed editor that `VISUAL` or `EDITOR`
    /// names, or VS Code when running in its terminal.
    pub fn editor(self) -> Option<CommandTemplate> {
        let is_windowed = |path: &PathBuf| {
            path.file_stem().is_some_and(|stem| WINDOWED_EDITORS.iter().any(|it| stem == *it))
        };
        let from_environment = || {
            let named = ["VISUAL", "EDITOR"].into_iter().filter_map(|it| env::var(it).ok());
            // Drop the editor's flags, such as `--wait`, which are meant for Git.
            let named = named.filter_map(|line| line.split(" -").next().map(String::from));
            let is_in_code = env::var("TERM_PROGRAM").is_ok_and(|it| it == "vscode");
            let names = named.chain(is_in_code.then(|| "code".into()));
            let program = names.filter_map(|name| which::which(name).ok()).find(is_windowed)?;
            Some(CommandTemplate(vec![program.to_str()?.into(), FILE_PLACEHOLDER.into()]))
        };
        self.open.or_else(from_environment)
    }
}

impl CommandTemplate {
    /// Builds the command with its placeholders filled in, to run in the folder `root`.
    pub fn command(&self, root: &Path, values: &Placeholders) -> Result<Command> {
        if self.0.iter().any(|word| word.contains(URL_PLACEHOLDER)) {
            let url = values
                .url
                .context("it has %url%, and the problem has no `url` in its problem.toml")?;
            // A URL that starts with another character could be taken for one of the command's
            // flags.
            let is_address = url.starts_with(|it: char| it.is_ascii_alphanumeric());
            ensure!(is_address, "{:.200} is not an address", printable(url));
        }
        let mut words = self.0.iter().map(|word| filled(word, values));
        let first = words.next().unwrap_or_default();
        // Unlike `Command`, `which` also finds `code.cmd` on Windows.
        let program = which::which_in(&first, env::var_os("PATH"), root);
        let program = program.ok().with_context(|| format!("there is no command {first:?}"))?;
        let mut command = Command::new(program);
        command.args(words).current_dir(root);
        Ok(command)
    }
}

impl TryFrom<Vec<String>> for CommandTemplate {
    type Error = &'static str;

    fn try_from(words: Vec<String>) -> Result<Self, Self::Error> {
        match words.first() {
            Some(_) => Ok(Self(words)),
            None => Err("the list is empty"),
        }
    }
}

/// Fills in the placeholders of one word. Inserted text is not scanned again, so a path or a URL
/// may itself contain `%file%`.
fn filled(word: &str, values: &Placeholders) -> OsString {
    let edition = values.edition.map_or(EDITION_PLACEHOLDER.into(), |it| it.to_string());
    let mut result = OsString::new();
    for (index, piece) in word.split(FILE_PLACEHOLDER).enumerate() {
        if index > 0 {
            result.push(values.file);
        }
        result.push(
            piece
                .replace(EDITION_PLACEHOLDER, &edition)
                .replace(URL_PLACEHOLDER, values.url.unwrap_or_default()),
        );
    }
    result
}
