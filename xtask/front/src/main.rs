//! What `cargo xtask` runs first.
//!
//! A fresh clone's first command is `bundle`, so this package builds only what that needs. For any
//! other command it has Cargo build and run the whole of xtask.

use anyhow::{Context, Result};
use clap::Parser;
use std::env::{self, consts::EXE_SUFFIX};
use std::process::{Command, ExitCode};

const NAME: &str = "cargo xtask";

#[derive(Parser)]
#[command(bin_name = NAME)]
struct Arguments {
    #[command(subcommand)]
    command: oj_judge::Command,
}

fn main() -> ExitCode {
    oj_judge::main(NAME, || {
        if env::args_os().nth(1).is_some_and(|word| word == "bundle") {
            Arguments::try_parse()?.command.run()
        } else {
            hand_over()
        }
    })
}

fn hand_over() -> Result<()> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["run", "--package", "xtask"]);
    // The first build shows its progress.
    if env::current_exe()?.with_file_name(format!("xtask{EXE_SUFFIX}")).exists() {
        cargo.arg("--quiet");
    }
    become_command(cargo.arg("--").args(env::args_os().skip(1))).context("cannot run Cargo")
}

#[cfg(unix)]
fn become_command(command: &mut Command) -> std::io::Result<()> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn become_command(command: &mut Command) -> std::io::Result<()> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}
