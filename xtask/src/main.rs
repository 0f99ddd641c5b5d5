//! The commands behind `cargo xtask`. This file only dispatches.

mod bench;
mod commands;
mod companion;
mod image;
mod judge;
mod problem;
mod process;
mod samples;
mod scaffold;
mod settings;
mod solution;
mod text;
mod workspace;

use clap::Parser;
use std::process::ExitCode;

/// Start, test and bundle solutions for Baekjoon Online Judge
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Write a solution and the library code that it uses as one file to paste
    Bundle(commands::bundle::Args),
    /// Judge a solution's bundle on its samples, as BOJ would
    Test(commands::test::Args),
    /// Start a solution
    New(commands::new::Args),
    /// Receive problems from the Competitive Companion browser extension
    Listen(commands::listen::Args),
    /// Draw a solution's output as a PNG
    View(commands::view::Args),
    /// Measure the solutions and the bundler against their floors
    Bench(commands::bench::Args),
    #[command(hide = true)]
    Supervise { job: String },
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Bundle(args) => commands::bundle::run(args),
        Command::Test(args) => commands::test::run(args),
        Command::New(args) => commands::new::run(args),
        Command::Listen(args) => commands::listen::run(args),
        Command::View(args) => commands::view::run(args),
        Command::Bench(args) => commands::bench::run(args),
        Command::Supervise { job } => process::supervise(&job),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            text::report(&error);
            ExitCode::FAILURE
        }
    }
}
