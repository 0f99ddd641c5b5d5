//! The `cargo oj-bundle` command.

use std::error::Error;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::Parser;
use oj_bundler::{Note, Options};

// With glibc's allocator, a third of the time goes to the small blocks of syntax trees.
#[cfg(all(feature = "mimalloc", target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Bundle a Cargo project into one source file for an online judge
#[derive(Parser)]
#[command(name = "cargo-oj-bundle", bin_name = "cargo oj-bundle", version)]
struct Arguments {
    /// Write the bundle to this file, and not to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also put the bundle on the clipboard
    #[arg(long)]
    copy: bool,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    // Cargo passes the subcommand's name first.
    let words =
        std::env::args_os().enumerate().filter(|(at, word)| *at != 1 || word != "oj-bundle");
    match run(&Arguments::parse_from(words.map(|(_, word)| word))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let red = AnsiColor::Red.on_default().bold();
            let _ = writeln!(anstream::stderr(), "{red}error:{red:#} {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let bundle = oj_bundler::bundle(&arguments.options)?;
    let status = |verb: &str, message: String| {
        if !arguments.options.quiet {
            Note::status(verb, message).print();
        }
    };
    let size = bundle.source().len();
    match &arguments.output {
        Some(path) => {
            bundle.save(path)?;
            status("Bundled", format!("{} ({size} bytes)", path.display()));
        }
        None => match std::io::stdout().write_all(bundle.source().as_bytes()) {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                return Err(format!("cannot write the bundle: {cause}").into())
            }
            _ => {}
        },
    }
    match arguments.copy.then(|| bundle.copy()) {
        Some(Ok(())) => status("Copied", format!("{size} bytes to the clipboard")),
        Some(Err(error)) => Note::Warning(error.to_string()).print(),
        None => {}
    }
    Ok(())
}
