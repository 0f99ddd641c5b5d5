//! The `contest` command's arguments. The same command line also starts its worker processes.

use crate::companion::{Port, Server};
use crate::project::{Problem, Purpose};
use crate::runner::{self, Options};
use crate::terminal::say;
use crate::watch::Assignment;
use crate::{contest, progress};
use anyhow::{Context, Result};
use oj_bundler::Style;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    port: Port,
    /// Use no network: fetch no crate, and install no compiler
    #[arg(long)]
    offline: bool,
    /// Keep the status lines, and show the input, output and stderr of every test
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    assignment: Option<Assignment>,
}

pub fn run(args: &Args) -> Result<()> {
    if !args.verbose {
        progress::make_statuses_temporary();
    }
    if let Some(assignment) = &args.assignment {
        let mut project = oj_bundler::Project::default();
        project.offline = args.offline;
        let label = assignment.labels.first().context("a round needs a solution")?;
        return assignment.carry_out(|runs| {
            let (repository, solution) =
                Problem::named(label, &project).load(Purpose::NewBundle)?;
            let options = Options::plain(&args.style, args.verbose);
            runner::test_one(&repository, &solution, &options, runs)
        });
    }
    // The user may save as soon as the first line is printed, so `contest::run` starts watching
    // before it calls this.
    contest::run(|| {
        let server = Server::bind(&args.port)?;
        say("click Competitive Companion on a contest's page, or save a solution; Ctrl-C stops");
        Ok(server)
    })
}
