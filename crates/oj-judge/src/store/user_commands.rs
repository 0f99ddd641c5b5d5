//! `.oj-judge/settings.toml`: the user's own commands, to open a solution and to submit one.

use crate::suite::archives::read_workspace_settings;
use crate::text::printable;
use anyhow::{ensure, Context, Result};
use serde::Deserialize;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

const FILE_HOLE: &str = "%file%";
const URL_HOLE: &str = "%url%";
const EDITION_HOLE: &str = "%edition%";

/// Editors that open a window. One in the terminal would fight with `contest` for it.
const WINDOWED_EDITORS: [&str; 10] =
    ["code", "codium", "cursor", "gedit", "gvim", "kate", "mvim", "rustrover", "subl", "zed"];

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserCommands {
    open: Option<Words>,
    pub submit: Option<Words>,
    /// `Archives` reads this key. It is here so that it does not count as unknown.
    #[serde(default, rename = "archives")]
    _archives: serde::de::IgnoredAny,
}

/// A program and its arguments, with holes in them. No shell reads it.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Words(Vec<String>);

/// What goes into a command's holes.
pub struct Holes<'a> {
    pub file: &'a Path,
    pub url: Option<&'a str>,
    /// The bundle's, such as 2021. With no bundle, the hole stays as it is.
    pub edition: Option<u16>,
}

impl UserCommands {
    /// `root` is the workspace's folder. It need not have the file.
    pub fn read(root: &Path) -> Result<Self> {
        read_workspace_settings(root)
    }

    /// `open`, or else an editor with a window that the environment names.
    pub fn editor(self) -> Option<Words> {
        let is_windowed = |path: &PathBuf| {
            path.file_stem().is_some_and(|stem| WINDOWED_EDITORS.iter().any(|it| stem == *it))
        };
        let from_environment = || {
            let named = ["VISUAL", "EDITOR"].into_iter().filter_map(|it| env::var(it).ok());
            // Its arguments, such as `--wait`, are for Git.
            let named = named.filter_map(|line| line.split(" -").next().map(String::from));
            let is_in_code = env::var("TERM_PROGRAM").is_ok_and(|it| it == "vscode");
            let names = named.chain(is_in_code.then(|| "code".into()));
            let program = names.filter_map(|name| which::which(name).ok()).find(is_windowed)?;
            Some(Words(vec![program.to_str()?.into(), FILE_HOLE.into()]))
        };
        self.open.or_else(from_environment)
    }
}

impl Words {
    /// A command that runs in `root`, with the holes filled.
    pub fn command(&self, root: &Path, holes: &Holes) -> Result<Command> {
        if self.0.iter().any(|word| word.contains(URL_HOLE)) {
            let url = holes
                .url
                .context("it has %url%, and the problem has no `url` in its problem.toml")?;
            // Anything else could pass for one of the command's flags.
            let is_address = url.starts_with(|it: char| it.is_ascii_alphanumeric());
            ensure!(is_address, "{:.200} is not an address", printable(url));
        }
        let mut words = self.0.iter().map(|word| filled(word, holes));
        let first = words.next().unwrap_or_default();
        // This also finds `code.cmd` on Windows.
        let program = which::which_in(&first, env::var_os("PATH"), root);
        let program = program.ok().with_context(|| format!("there is no command {first:?}"))?;
        let mut command = Command::new(program);
        command.args(words).current_dir(root);
        Ok(command)
    }
}

impl TryFrom<Vec<String>> for Words {
    type Error = &'static str;

    fn try_from(words: Vec<String>) -> Result<Self, Self::Error> {
        match words.first() {
            Some(_) => Ok(Self(words)),
            None => Err("the list is empty"),
        }
    }
}

/// What goes into a hole is not looked at again, so a path or a URL may itself contain `%file%`.
fn filled(word: &str, holes: &Holes) -> OsString {
    let edition = holes.edition.map_or(EDITION_HOLE.into(), |it| it.to_string());
    let mut result = OsString::new();
    for (index, piece) in word.split(FILE_HOLE).enumerate() {
        if index > 0 {
            result.push(holes.file);
        }
        result.push(
            piece.replace(EDITION_HOLE, &edition).replace(URL_HOLE, holes.url.unwrap_or_default()),
        );
    }
    result
}
