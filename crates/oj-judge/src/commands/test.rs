//! The `test` command's arguments. It judges once, or watches, or acts as a watcher's worker.

use crate::project::Selection;
use crate::report::{json, Format};
use crate::runner::{self, Options};
use crate::watch::{Assignment, TestPlan};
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
    #[command(flatten)]
    assignment: Option<Assignment>,
}

pub fn run(Args { selection, watch, options, assignment }: &Args) -> Result<()> {
    if !options.verbose {
        progress::make_statuses_temporary();
    }
    if options.message_format == Format::Json {
        terminal::reserve_stdout();
    }
    if let Some(assignment) = assignment {
        selection.select_labels(&assignment.labels);
        let options = options.without_copy();
        return assignment.carry_out(|runs| runner::test_each(selection, &options, runs));
    }
    if !watch {
        return runner::test_each(selection, options, &mut Vec::new());
    }
    let watched = TestPlan::watch(selection, options);
    watched.inspect_err(|error| json::general_error(options.message_format, error))
}
