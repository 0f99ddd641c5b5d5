//! `cargo xtask new`

use crate::problem::Problem;
use crate::scaffold;
use crate::text::say;
use crate::workspace::{shown, Workspace};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// 1074, boj1074 or the problem's URL
    problem: String,
}

pub fn run(args: Args) -> Result<()> {
    let problem = Problem::parse(&args.problem)?;
    let solution = scaffold::create(&Workspace::find()?, problem)?;
    say(format_args!(
        "created {}
  src/main.rs  your solution
  samples/     put each sample here, as NAME.in and NAME.out
  Cargo.toml   the time and memory limits
then run `cargo xtask test {problem}`",
        shown(&solution.dir)
    ));
    Ok(())
}
