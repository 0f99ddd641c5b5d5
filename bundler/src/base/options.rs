//! The options of a bundling run. The same structs are the command's arguments, so the doc comments
//! on their fields are also the text of `--help`.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Args};

/// What to bundle, and how. Start from `Options::default()` and set fields.
#[derive(Args, Clone, Debug, Default)]
#[command(mut_args = allow_repeats)]
#[non_exhaustive]
pub struct Options {
    /// Fit a judge's compiler, editions, size limit and crates: boj, atcoder, codeforces or your own
    #[arg(long, value_name = "NAME")]
    pub judge: Option<String>,
    /// Do not compile the bundle or compare it with Cargo's build
    #[arg(long)]
    pub no_check: bool,
    /// Print no status lines
    #[arg(short, long)]
    pub quiet: bool,
    /// What the bundle looks like.
    #[command(flatten)]
    pub style: Style,
    /// Which binary to bundle.
    #[command(flatten)]
    pub project: Project,
}

/// Which binary to bundle. Each field means what Cargo's flag of that name means.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Project")]
#[non_exhaustive]
pub struct Project {
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Package with the binary to bundle
    #[arg(short, long, value_name = "NAME")]
    pub package: Option<String>,
    /// Name of the binary to bundle
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
    /// Name of the example to bundle
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    pub example: Option<String>,
    /// Space or comma separated list of features to turn on
    #[arg(short = 'F', long)]
    pub features: Vec<String>,
    /// Turn on all features
    #[arg(long)]
    pub all_features: bool,
    /// Do not turn on the `default` feature
    #[arg(long)]
    pub no_default_features: bool,
    /// Run without the network
    #[arg(long)]
    pub offline: bool,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    pub locked: bool,
}

/// What the bundle looks like.
#[derive(Args, Clone, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// Keep library code that the solution does not use
    #[arg(long)]
    pub no_shake: bool,
    /// Drop comments, spacing and code that cannot run; nothing is renamed
    #[arg(long)]
    pub minify: bool,
    /// Drop the doc comments of your own libraries too
    #[arg(long)]
    pub no_docs: bool,
    /// Hand over a bundle that differs from Cargo's build, with a warning
    #[arg(long)]
    pub allow_differences: bool,
    /// Print the chain of uses that keeps an item, such as `Dsu::leader`
    #[arg(long, value_name = "PATH", conflicts_with = "no_shake")]
    pub why: Option<String>,
}

/// Allows a flag that takes no value to be given twice, as happens when an alias already includes
/// it. Repeating an option that takes one value stays an error, since a value would be dropped.
pub fn allow_repeats(argument: Arg) -> Arg {
    let id = argument.get_id().clone();
    match argument.get_action() {
        ArgAction::SetTrue => argument.overrides_with(id),
        _ => argument,
    }
}
