//! The `Command` that is built without the feature `all-commands`. It has only `bundle`.

use anyhow::Result;

/// A subcommand with its arguments, for clap to parse.
#[derive(clap::Subcommand)]
#[command(mut_subcommands = |it| it.mut_args(oj_bundler::allow_repeats))]
#[non_exhaustive]
pub enum Command {
    /// Write a solution and the library code that it uses as one file to paste
    Bundle(crate::bundle::Args),
}

impl Command {
    /// Carries the command out. Call it within [`main`](crate::main).
    pub fn run(self) -> Result<()> {
        let Self::Bundle(args) = self;
        crate::bundle::run(&args)
    }
}
