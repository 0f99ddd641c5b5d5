//! The command `bundle`. It is outside `commands/` because it is also built without the feature
//! `all-commands`.

use crate::caveats::Caveats;
use crate::gate;
use crate::project::{Purpose, Selection};
use crate::terminal::{note, say, say_exactly, warn};
use crate::text::shown;
use anyhow::Result;
use oj_bundler::{Bundle, OutputFile, Style};
use std::path::{Path, PathBuf};

/// The warning for when `--copy` was given and the command failed.
pub const NOT_COPIED: &str =
    "the clipboard is left as it was, so it holds an earlier bundle or something else";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Also write the bundle to this file. It replaces only an earlier bundle
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["all", "more"])]
    output: Option<PathBuf>,
    /// Also print the bundle, and nothing else, on standard output
    #[arg(long, conflicts_with_all = ["all", "more"])]
    stdout: bool,
    /// Also put the bundle on the clipboard
    #[arg(long, conflicts_with_all = ["all", "more"])]
    copy: bool,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: &Args) -> Result<()> {
    let file = args.output.as_ref().map(|path| OutputFile::new(path, &args.selection.one.place()));
    // Once the bundle is made, an error is about the output file, which handles that itself.
    let mut is_made = false;
    let result = args.selection.for_each(
        Purpose::NewBundle,
        |_| (),
        |_, solution| {
            file.iter().try_for_each(OutputFile::check)?;
            let bundle =
                solution.with_bundler(&solution.options(&args.style), |it| Ok(it.bundle()?))?;
            if args.copy {
                gate::pass(solution)?;
            }
            bundle.save(&solution.bundle_path)?;
            is_made = true;
            file.iter().try_for_each(|file| file.write(&bundle))?;
            hand_over(&bundle, args.output.as_ref().unwrap_or(&solution.bundle_path), args);
            Ok(())
        },
    );
    if result.is_err() && !is_made {
        file.iter().flat_map(OutputFile::withdraw).for_each(note);
    }
    if result.is_err() && args.copy {
        warn(NOT_COPIED);
    }
    result.map(drop)
}

/// Copies or prints the bundle as the flags ask, and prints its path, size and caveats.
fn hand_over(bundle: &Bundle, path: &Path, args: &Args) {
    if args.copy {
        copy(bundle.source(), &shown(path));
    }
    let size = bundle.source().len();
    let language = as_language(bundle);
    let language = if language.is_empty() { language } else { format!("; submit{language}") };
    let summary = format!("{} ({size} bytes){language}{}", shown(path), Caveats::of(bundle));
    if args.stdout {
        note(summary);
        say_exactly(bundle.source());
    } else {
        say(summary);
    }
}

/// Returns words such as " as Rust 2024", to follow "paste it". They are empty if the judge has
/// only one edition.
pub fn as_language(bundle: &Bundle) -> String {
    bundle.language().map(|language| format!(" as {language}")).unwrap_or_default()
}

/// Puts a bundle on the clipboard. A failure is only a warning, since the bundle is saved at
/// `path`.
pub fn copy(source: &str, path: &str) {
    match oj_bundler::copy(source) {
        Ok(()) => note("copied to the clipboard"),
        Err(error) => warn(format_args!("{error}; the bundle is in {path}")),
    }
}
