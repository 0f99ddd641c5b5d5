//! One file for each command.

#[cfg(feature = "all-commands")]
mod add;
mod bundle;
#[cfg(feature = "all-commands")]
mod listen;
#[cfg(feature = "all-commands")]
mod new;
#[cfg(feature = "all-commands")]
mod stress;
#[cfg(feature = "all-commands")]
mod test;

use anyhow::Result;

/// A subcommand with its arguments, for clap to parse.
#[derive(clap::Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// Write a solution and the library code that it uses as one file to paste
    Bundle(bundle::Args),
    /// Judge a solution's bundle on its samples, as its judge would
    #[cfg(feature = "all-commands")]
    Test(test::Args),
    /// Find an input on which a solution fails, and save it as a sample
    #[cfg(feature = "all-commands")]
    Stress(stress::Args),
    /// Add a sample from typed or piped text
    #[cfg(feature = "all-commands")]
    Add(add::Args),
    /// Start a solution
    #[cfg(feature = "all-commands")]
    New(new::Args),
    /// Receive problems from the Competitive Companion browser extension
    #[cfg(feature = "all-commands")]
    Listen(listen::Args),
    #[cfg(feature = "all-commands")]
    #[command(hide = true)]
    #[doc(hidden)]
    Supervise { folder: std::path::PathBuf },
}

impl Command {
    /// Carries the command out. Call it within [`main`](crate::main).
    pub fn run(self) -> Result<()> {
        match self {
            Self::Bundle(args) => bundle::run(&args),
            #[cfg(feature = "all-commands")]
            Self::Test(args) => test::run(&args),
            #[cfg(feature = "all-commands")]
            Self::Stress(args) => stress::run(&args),
            #[cfg(feature = "all-commands")]
            Self::Add(args) => add::run(&args),
            #[cfg(feature = "all-commands")]
            Self::New(args) => new::run(&args),
            #[cfg(feature = "all-commands")]
            Self::Listen(args) => listen::run(&args),
            #[cfg(feature = "all-commands")]
            Self::Supervise { folder } => crate::process::supervise(&folder),
        }
    }
}
