//! `cargo xtask view`: runs a solution on one input, and saves its output as a PNG.

use crate::image::Image;
use anyhow::{bail, ensure, Context, Result};
use oj_judge::internal::{clean, excerpt, quiet_build, say, shown, Job, Limit, Limits, Repository};
use std::fs::{self, File};
use std::io::{stdin, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    wall: Duration::from_secs(20),
    memory_bytes: 2 << 30,
    output_bytes: 512 << 20,
};

#[derive(clap::Args)]
pub struct Args {
    /// 2447, boj2447 or the problem's URL
    problem: String,
    /// The words of the input, given to the solution as one line [default: standard input]
    #[arg(allow_negative_numbers = true)]
    input: Vec<String>,
    /// Where to write the PNG [default: target/view/bojNUMBER.png]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let workspace = Repository::find(oj_bundler::Depth::Dependencies)?;
    let solution = workspace.solution(&args.problem)?;
    let name = &solution.name;
    let views = workspace.root.join("target").join("view");
    args.output.iter().try_for_each(|path| oj_bundler::paths::check_new_path(path))?;
    let path = args.output.unwrap_or(views.join(format!("{name}.png")));
    ensure!(
        is_replaceable(&path),
        "{} exists and is not a PNG; choose another path with -o",
        shown(&path)
    );
    let input = read_input(&args.input)?;

    let job = Job::new(quiet_build(&solution)?, &input, LIMITS)?;
    let outcome = job.run()?;
    match outcome.exceeded {
        Some(Limit::Output) => bail!("{name} printed over {} MiB", LIMITS.output_bytes >> 20),
        Some(Limit::Memory) => bail!("{name} used over {} MiB", LIMITS.memory_bytes >> 20),
        Some(Limit::Cpu | Limit::Wall) => bail!("{name} ran for over {:?}", LIMITS.wall),
        None => {}
    }
    if let Some(status) = outcome.failure {
        bail!("{name} ended with {status}\n{}", excerpt(&job.stderr()?));
    }
    let image = Image::draw(&job.stdout()?);
    let image = image.with_context(|| format!("{name} printed nothing to draw"))?;
    let saved = image.save(&path);
    saved.with_context(|| format!("cannot write {}", shown(&path)))?;
    say(shown(&path));
    Ok(())
}

fn read_input(words: &[String]) -> Result<Vec<u8>> {
    if !words.is_empty() {
        return Ok((words.join(" ") + "\n").into_bytes());
    }
    ensure!(
        !stdin().is_terminal(),
        "give the input after the problem, as in `cargo xtask view 2447 243`, or pipe it in"
    );
    let mut input = Vec::new();
    stdin().read_to_end(&mut input)?;
    clean(&input)
}

/// Returns whether `path` is missing, empty or a PNG, so that writing it can lose only a picture.
fn is_replaceable(path: &Path) -> bool {
    let Ok(found) = fs::metadata(path) else {
        return true;
    };
    let is_png = || {
        let mut start = [0; 4];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && start == *b"\x89PNG"
    };
    found.is_file() && (found.len() == 0 || is_png())
}
