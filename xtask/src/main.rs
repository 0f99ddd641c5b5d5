//! The commands behind `cargo xtask`: those of oj-judge, and two more. This file only dispatches.

mod bench;
mod commands;
mod image;

use clap::Parser;
use std::process::ExitCode;

const NAME: &str = "cargo xtask";

/// Start, test and bundle solutions for Baekjoon Online Judge and other judges
#[derive(Parser)]
#[command(bin_name = NAME)]
enum Command {
    #[command(flatten)]
    Judge(Box<oj_judge::Command>),
    /// Draw a solution's output as a PNG
    View(commands::view::Args),
    /// Measure the solutions, input and output (`io`), and the tools against their baselines
    Bench(commands::bench::Args),
}

fn main() -> ExitCode {
    oj_judge::main(NAME, || match Command::try_parse()? {
        Command::Judge(command) => command.run(),
        Command::View(args) => commands::view::run(args),
        Command::Bench(args) => commands::bench::run(args),
    })
}
