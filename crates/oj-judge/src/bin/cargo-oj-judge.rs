//! The `cargo oj-judge` command.

use clap::Parser;
use std::process::ExitCode;

/// Start, judge and bundle solutions for online judges
#[derive(Parser)]
#[command(name = "cargo-oj-judge", bin_name = NAME, version, about, long_about = None)]
struct Arguments {
    #[command(subcommand)]
    command: oj_judge::Command,
}

const NAME: &str = "cargo oj-judge";

fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    // Cargo passes the subcommand's name first.
    if words.get(1).is_some_and(|word| word == "oj-judge") {
        words.remove(1);
    }
    oj_judge::main(NAME, || Arguments::try_parse_from(words)?.command.run())
}
