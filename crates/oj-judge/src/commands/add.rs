//! The `add` command: saves a sample from typed or piped text.

use crate::project::Problem;
use crate::suite::samples::{self, Sample};
use crate::terminal::{note, say, warn};
use crate::text::shown;
use anyhow::{ensure, Context, Result};
use std::io::{stdin, IsTerminal, Read};
use std::path::PathBuf;

pub const END_OF_TEXT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: Problem,
    /// The input [default: standard input]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    /// The expected output [default: asked for, if the input is typed]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
    /// Take the expected output from a file
    #[arg(long, value_name = "FILE", conflicts_with = "answer")]
    answer_file: Option<PathBuf>,
    /// The sample's name [default: the first free number]
    #[arg(long)]
    name: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let solution = args.problem.solution(&args.problem.repository(oj_bundler::Depth::Members)?)?;
    let dir = solution.target.samples_dir();
    // Check the arguments first, so that the user does not type a sample that is then refused.
    if let Some(name) = &args.name {
        samples::check_name(&dir, name, &solution.judges)?;
    }
    let mut expected = match (&args.answer, &args.answer_file) {
        (Some(text), _) => Some(samples::clean(text.as_bytes())?),
        (None, path) => path.as_deref().map(samples::read).transpose()?,
    };
    let input = match &args.input {
        Some(text) => samples::clean(text.as_bytes())?,
        None => read_text("the input")?,
    };
    if args.input.is_none() && expected.is_none() {
        if stdin().is_terminal() {
            expected = Some(read_text("the answer, if you know it")?).filter(|it| !it.is_empty());
        }
        ensure!(
            !input.is_empty() || expected.is_some(),
            "no text came, so no sample was added; pipe the input in, or give --input"
        );
    }
    let name = args.name.clone().unwrap_or_else(|| samples::free_name(&dir, ""));
    let sample = Sample { name, input, expected };
    sample.save(&dir)?;
    sample.encoding_faults(&dir).into_iter().for_each(warn);
    let (input_path, expected_path) = sample.paths(&dir);
    let (input_path, expected_path) = (shown(&input_path), shown(&expected_path));
    match sample.expected {
        Some(_) => say(format_args!("added {input_path} and {expected_path}")),
        None => say(format_args!("added {input_path}; its answer goes in {expected_path}")),
    }
    Ok(())
}

fn read_text(what: &str) -> Result<Vec<u8>> {
    if stdin().is_terminal() {
        note(format_args!("type or paste {what}, then press {END_OF_TEXT} on an empty line"));
    }
    let mut bytes = Vec::new();
    stdin().read_to_end(&mut bytes)?;
    samples::clean(&bytes).context("cannot read standard input")
}
