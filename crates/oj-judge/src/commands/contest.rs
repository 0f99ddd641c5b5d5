//! `contest`

use crate::companion::{Port, Server};
use crate::contest::{self, Assignment, Contest};
use crate::progress;
use crate::runner::Options;
use crate::terminal::say;
use anyhow::Result;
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
        progress::let_statuses_pass();
    }
    if let Some(assignment) = &args.assignment {
        let mut project = oj_bundler::Project::default();
        project.offline = args.offline;
        return contest::carry_out(
            assignment,
            &project,
            &Options::plain(&args.style, args.verbose),
        );
    }
    // Whoever reads the first line may save at once, so the watching starts before it.
    let contest = Contest::new()?;
    let server = Server::bind(&args.port)?;
    say("click Competitive Companion on a contest's page, or save a solution; Ctrl-C stops");
    contest.run(server)
}
