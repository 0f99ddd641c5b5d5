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

/// Returns the rustc of an installed toolchain with the wanted major and minor version. A toolchain
/// that cannot compile is skipped: Ctrl-C during an install can leave rustc without its std.
pub fn find(wanted: &LooseVersion) -> Option<Rustc> {
    let prefix = format!("{}.{}", wanted.version.major, wanted.version.minor);
    let is_wanted = |name: &&str| {
        name.strip_prefix(&prefix)
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let installed = run(&["toolchain", "list"]).ok()?;
    installed.split_whitespace().filter(is_wanted).find_map(|name| {
        let rustc = Rustc::at(run(&["which", "--toolchain", name, "rustc"]).ok()?.trim());
        rustc.can_compile().then_some(rustc)
    })
}

/// Installs the judge's compiler, or finishes an interrupted install, and returns the compiler.
/// Does nothing if the user forbids installs, or if a file in `folder` records an earlier failure.
pub fn install(judge: &Judge, folder: &Path, progress: Progress) -> Option<Rustc> {
    // A pre-release is not installed, since a version does not say which day's nightly it is.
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
    // rustup makes a new toolchain the default if there was none. Undo that.
    if !had_default && default_toolchain().is_some_and(|it| it.starts_with(name)) {
        let _ = run(&["default", "none"]);
    }
    let found = find(wanted).or_else(|| {
        // `toolchain install` does not repair a toolchain that rustup believes to be complete, so
        // the standard library is added explicitly.
        run(&["component", "add", "--toolchain", name, "rust-std"]).ok()?;
        find(wanted)
    });
    // The failure is not recorded if rustup was ended by a signal such as Ctrl-C, since the next
    // attempt may succeed.
    if found.is_none() && output.status.code().is_some() {
        // If this cannot be written, the next run tries again.
        let _ = write_atomically(&failure, process::complaint(&output).as_bytes());
    }
    found
}

/// Returns whether the user has turned rustup's automatic installs off. As in rustup, the variable
/// `RUSTUP_AUTO_INSTALL` overrides the setting that `rustup set auto-install disable` stores.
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
    run(&["default"]).ok().filter(|it| !it.is_empty() && !it.starts_with("no default"))
}

/// Runs rustup with these arguments, and returns its stdout.
fn run(words: &[&str]) -> Result<String> {
    process::output_of(&mut command(words))
}

fn command(words: &[&str]) -> Command {
    let mut command = Command::new("rustup");
    // Without this, rustup might also install the toolchain that a `rust-toolchain.toml` names.
    command.args(words).env("RUSTUP_AUTO_INSTALL", "0");
    // Colour codes would be read as part of the toolchains' names.
    command.env("RUSTUP_TERM_COLOR", "never");
    command
}
