//! Finds and installs toolchains through rustup.

use std::path::Path;
use std::process::Command;

use super::judge::{Judge, LooseVersion};
use crate::base::error::Result;
use crate::base::files::write_atomically;
use crate::base::notes::{Note, Progress};
use crate::base::process;
use crate::tools::rustc::Rustc;

/// The compiler of an installed toolchain of this release.
pub fn find(wanted: &LooseVersion) -> Option<Rustc> {
    let prefix = format!("{}.{}", wanted.version.major, wanted.version.minor);
    let is_wanted = |name: &&str| {
        name.strip_prefix(&prefix)
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let installed = ask(&["toolchain", "list"]).ok()?;
    let name = installed.split_whitespace().find(is_wanted)?;
    Some(Rustc::at(ask(&["which", "--toolchain", name, "rustc"]).ok()?.trim()))
}

/// Installs the judge's compiler, unless `folder` remembers that this has failed.
pub fn install(judge: &Judge, folder: &Path, progress: Progress) -> Option<Rustc> {
    // A version does not tell which day's nightly it is.
    let wanted = judge.rustc.as_ref().filter(|it| it.version.pre.is_empty())?;
    let name = &wanted.text;
    let failure = folder.join(format!("rustc-{name}-not-installed.txt"));
    let is_forbidden = std::env::var_os("RUSTUP_AUTO_INSTALL").is_some_and(|it| it == "0");
    if is_forbidden || failure.exists() || which::which("rustup").is_err() {
        return None;
    }
    if let Progress::Shown(show) = progress {
        let text = format!("rustc {name}, which {} has, with rustup", judge.name);
        show(&Note::status("Installing", text));
    }
    let had_default = default_toolchain().is_some();
    let words = ["toolchain", "install", name, "--profile", "minimal", "--no-self-update"];
    let output = process::run(&mut command(&words)).ok()?;
    // rustup makes a new toolchain the default if there is none.
    if !had_default && default_toolchain().is_some_and(|it| it.starts_with(name)) {
        let _ = ask(&["default", "none"]);
    }
    let found = find(wanted);
    // A signal, such as that of Ctrl-C, does not show that the toolchain cannot be had.
    if found.is_none() && output.status.code().is_some() {
        // If this cannot be written, the next run tries again.
        let _ = write_atomically(&failure, process::complaint(&output).as_bytes());
    }
    found
}

fn default_toolchain() -> Option<String> {
    ask(&["default"]).ok().filter(|it| !it.is_empty() && !it.starts_with("no default"))
}

fn ask(words: &[&str]) -> Result<String> {
    process::output_of(&mut command(words))
}

fn command(words: &[&str]) -> Command {
    let mut command = Command::new("rustup");
    // Or rustup might also install the toolchain that a `rust-toolchain.toml` names.
    command.args(words).env("RUSTUP_AUTO_INSTALL", "0");
    command
}
