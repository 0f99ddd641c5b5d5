//! `test`

use crate::project::Selection;
use crate::report::{json, Format};
use crate::runner::{self, Options};
use crate::watch;
use crate::{progress, terminal};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Run again whenever a source, a test or a setting of the solution changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { selection, watch, options }: &Args) -> Result<()> {
    if !options.verbose {
        progress::let_statuses_pass();
    }
    if options.message_format == Format::Json {
        terminal::reserve_stdout();
    }
    let round = || runner::test_each(selection, options);
    if !watch {
        return round();
    }
    let watched = watch::repeat(selection, &options.style, options.tests.as_deref(), round);
    watched.inspect_err(|error| json::early_error(options.message_format, error))
}
