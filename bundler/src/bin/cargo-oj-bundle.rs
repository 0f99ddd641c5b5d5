//! The `cargo oj-bundle` command. It parses the arguments, calls the library, and sends the bundle
//! to stdout or a file, and to the clipboard if asked.

use std::error::Error;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::Parser;
use oj_bundler::{Note, Options, OutputFile};

// With glibc's allocator, a third of the run time goes to allocating the nodes of syntax trees.
#[cfg(all(feature = "mimalloc", target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Bundle a Cargo project into one source file for an online judge
#[derive(Parser)]
#[command(name = "cargo-oj-bundle", bin_name = "cargo oj-bundle", version)]
struct Arguments {
    /// Write the bundle to this file, and not to stdout. It replaces only an earlier bundle
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also put the bundle on the clipboard
    #[arg(long)]
    copy: bool,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    // When run as `cargo oj-bundle`, the first argument is the subcommand's name. Skip it.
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
    let project = arguments.options.project.manifest_path.as_deref().unwrap_or(".".as_ref());
    let file = arguments.output.as_ref().map(|path| OutputFile::new(path, project));
    file.iter().try_for_each(OutputFile::check)?;
    let bundle = oj_bundler::bundle(&arguments.options)
        .inspect_err(|_| file.iter().flat_map(OutputFile::withdraw).for_each(|it| it.print()))?;
    let status = |verb: &str, message: String| {
        if !arguments.options.quiet {
            Note::status(verb, message).print();
        }
    };
    let size = bundle.source().len();
    match file.zip(arguments.output.as_ref()) {
        Some((file, path)) => {
            file.write(&bundle)?;
            status("Bundled", format!("{} ({size} bytes)", oj_bundler::paths::spelled(path)));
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
    if let Some(language) = bundle.language() {
        status("Submit", format!("as {language}"));
    }
    Ok(())
}
