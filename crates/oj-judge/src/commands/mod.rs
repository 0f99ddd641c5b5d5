//! The subcommands, with one file for each.
//!
//! Each file defines its command's arguments for clap and a `run` function, which calls the other
//! modules and prints the result. The doc comments on the arguments are the `--help` text. `bundle`
//! is in `src/bundle.rs`, since it is also built without the `all-commands` feature.

mod add;
mod completions;
mod contest;
mod init;
mod listen;
mod new;
mod run;
mod stress;
mod submit;
mod test;

use crate::bundle;
use anyhow::Result;

/// A subcommand with its arguments, for clap to parse.
#[derive(clap::Subcommand)]
#[command(mut_subcommands = |it| it.mut_args(oj_bundler::allow_repeats))]
#[non_exhaustive]
pub enum Command {
    /// Write a solution and the library code that it uses as one file to paste
    Bundle(bundle::Args),
    /// Judge a solution's bundle on its samples, as its judge would
    Test(test::Args),
    /// Run a solution on this terminal's input and output, built as its judge builds it
    Run(run::Args),
    /// Judge a solution, and after a pass hand it to your own command, or copy it
    Submit(submit::Args),
    /// Find an input on which a solution fails, and save it as a sample
    Stress(stress::Args),
    /// Add a sample from typed or piped text
    Add(add::Args),
    /// Start a solution
    New(new::Args),
    /// Start a checker or an interactor in Rust, and record it in problem.toml
    Init(init::Args),
    /// Receive problems from the Competitive Companion browser extension
    Listen(listen::Args),
    /// Receive problems, judge each solution as it is saved, and copy it when it passes
    Contest(contest::Args),
    /// Print a script that makes a shell complete `cargo oj-judge`
    Completions(completions::Args),
    #[command(hide = true)]
    #[doc(hidden)]
    Supervise { folder: std::path::PathBuf },
}

impl Command {
    /// Runs the command. Call it within [`main`](crate::main).
    pub fn run(self) -> Result<()> {
        match self {
            Self::Bundle(args) => bundle::run(&args),
            Self::Test(args) => test::run(&args),
            Self::Run(args) => run::run(&args),
            Self::Submit(args) => submit::run(&args),
            Self::Stress(args) => stress::run(&args),
            Self::Add(args) => add::run(&args),
            Self::New(args) => new::run(&args),
            Self::Init(args) => init::run(&args),
            Self::Listen(args) => listen::run(&args),
            Self::Contest(args) => contest::run(&args),
            Self::Completions(args) => completions::run(&args),
            Self::Supervise { folder } => crate::process::supervise(&folder),
        }
    }
}
