//! The `init` command: creates a checker or an interactor from a template.

use crate::project::Problem;
use crate::store::checker_template::{self, HelperKind};
use anyhow::Result;
use oj_bundler::Depth;

#[derive(clap::Args)]
pub struct Args {
    /// What to start
    kind: HelperKind,
    #[command(flatten)]
    problem: Problem,
}

pub fn run(Args { kind, problem }: &Args) -> Result<()> {
    let repository = problem.repository(Depth::Members)?;
    checker_template::start(&problem.solution(&repository)?, *kind)
}
