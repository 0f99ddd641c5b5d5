//! Finds and installs toolchains through rustup.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::judge::{Judge, LooseVersion};
use crate::base::error::Result;
use crate::base::files::{read_text, write_atomically};
use crate::base::notes::{Note, Progress};
use crate::base::process;
use crate::tools::rustc::Rustc;

/// The compiler of an installed toolchain of this release. A toolchain that cannot compile is passed
/// over: Ctrl-C during an install can leave rustc without its standard library.
pub fn find(wanted: &LooseVersion) -> Option<Rustc> {
    let prefix = format!("{}.{}", wanted.version.major, wanted.version.minor);
    let is_wanted = |name: &&str| {
        name.strip_prefix(&prefix)
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let installed = ask(&["toolchain", "list"]).ok()?;
    installed.split_whitespace().filter(is_wanted).find_map(|name| {
        let rustc = Rustc::at(ask(&["which", "--toolchain", name, "rustc"]).ok()?.trim());
        rustc.can_compile().then_some(rustc)
    })
}

/// Installs the judge's compiler, or finishes an install that was interrupted. It does nothing if
/// the user forbids installs, or if `folder` remembers that this one has failed.
pub fn install(judge: &Judge, folder: &Path, progress: Progress) -> Option<Rustc> {
    // A version does not tell which day's nightly it is.
    let wanted = judge.rustc.as_ref().filter(|it| it.version.pre.is_empty())?;
    let name = &wanted.text;
    let failure = folder.join(format!("rustc-{name}-not-installed.txt"));
    if is_forbidden() || failure.exists() || which::which("rustup").is_err() {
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
    let found = find(wanted).or_else(|| {
        // An install changes nothing in a toolchain that rustup takes to be complete.
        ask(&["component", "add", "--toolchain", name, "rust-std"]).ok()?;
        find(wanted)
    });
    // A signal, such as that of Ctrl-C, does not show that the toolchain cannot be had.
    if found.is_none() && output.status.code().is_some() {
        // If this cannot be written, the next run tries again.
        let _ = write_atomically(&failure, process::complaint(&output).as_bytes());
    }
    found
}

/// Whether the user has turned rustup's automatic installs off. As in rustup, the variable
/// `RUSTUP_AUTO_INSTALL` wins over the setting that `rustup set auto-install disable` stores.
fn is_forbidden() -> bool {
    if let Some(value) = env::var_os("RUSTUP_AUTO_INSTALL").filter(|it| !it.is_empty()) {
        return value == "0";
    }
    let settings = || {
        let home = env::var_os("RUSTUP_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
        let home = home.or_else(|| Some(env::home_dir()?.join(".rustup")))?;
        read_text(&home.join("settings.toml")).ok()?.parse::<toml::Table>().ok()
    };
    settings()
        .is_some_and(|it| it.get("auto_install").and_then(|it| it.as_str()) == Some("disable"))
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
    // Escape codes would become part of the toolchains' names.
    command.env("RUSTUP_TERM_COLOR", "never");
    command
}
