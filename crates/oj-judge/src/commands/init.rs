//! `init`

use crate::project::Problem;
use crate::store::jury::{self, Kind};
use anyhow::Result;
use oj_bundler::Depth;

#[derive(clap::Args)]
pub struct Args {
    /// What to start
    kind: Kind,
    #[command(flatten)]
    problem: Problem,
}

pub fn run(Args { kind, problem }: &Args) -> Result<()> {
    let repository = problem.repository(Depth::Members)?;
    jury::start(&problem.solution(&repository)?, *kind)
}
