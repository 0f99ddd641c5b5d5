//! `submit`

use crate::project::{Address, Problem, Purpose, Repository, Solution};
use crate::runner::{self, Options};
use crate::store::user_commands::{self, UserCommands};
use crate::terminal::{say, warn};
use crate::text::printable;
use crate::{bundle, progress};
use anyhow::{ensure, Context, Result};
use oj_bundler::{Bundle, Style};

const NOT_SUBMITTED: &str = "nothing was submitted";

#[derive(clap::Args)]
#[command(mut_arg("problem", |it| it.help(
    "The solution's full name or its source file, the problem's URL, or its number on BOJ"
)))]
pub struct Args {
    #[command(flatten)]
    problem: Problem,
    /// Keep the status lines, and show the input, output and stderr of every test
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: &Args) -> Result<()> {
    if !args.verbose {
        progress::let_statuses_pass();
    }
    let (repository, solution) = args.problem.load_by_full_name(Purpose::NewBundle)?;
    let address = address_of(&solution)?;
    let Some(words) = UserCommands::read(&solution.root)?.submit else {
        let bundle =
            judged(&repository, &solution, args).inspect_err(|_| warn(bundle::NOT_COPIED))?;
        bundle::copy(&bundle, &solution.bundle_path);
        let language = bundle::as_language(&bundle);
        match address {
            Some(address) => {
                say(format_args!("submit it at {}{language}", page(&solution, &address)?))
            }
            None => say(format_args!(
                "submit it{language}; its address is not known, as its problem.toml has no `url`"
            )),
        }
        return Ok(());
    };

    // A save under `contest` replaces the usual file, maybe with a bundle that has not passed.
    let file = solution.work_dir.join("submitted").join("main.rs");
    let command = words.command(&solution.root, &file, address.as_ref().map(|it| &*it.url));
    let mut command =
        command.with_context(|| format!("cannot use `submit` in {}", user_commands::FILE))?;
    let bundle = judged(&repository, &solution, args)?;
    bundle.save(&file)?;
    say(format_args!("submitting it{}", bundle::as_language(&bundle)));
    let status = command.status().context("cannot start the `submit` command")?;
    ensure!(status.success(), "the `submit` command failed ({status})");
    Ok(())
}

/// The bundle, if it passes and is still that of the user's files.
fn judged(repository: &Repository, solution: &Solution, args: &Args) -> Result<Bundle> {
    let options = Options::plain(&args.style, args.verbose);
    let passed = runner::test_bundle(repository, solution, &options, &mut Default::default());
    let passed = passed.context(NOT_SUBMITTED)?;
    say(passed.in_words());
    let bundle = passed.bundle;
    ensure!(bundle.is_current(), "{NOT_SUBMITTED}: {} was saved again meanwhile", solution.name);
    Ok(bundle)
}

fn address_of(solution: &Solution) -> Result<Option<Address>> {
    match &solution.stored.url {
        Some(url) => Address::of_url(url, &solution.judges).map(Some),
        None => Address::of_name(&solution.name, solution.judge.as_slice(), &solution.judges),
    }
}

/// The judge's page for submitting, or else the problem's own, which has a form or a link.
fn page(solution: &Solution, address: &Address) -> Result<String> {
    let judge = address.judge().map(|name| solution.judges.choose(Some(name))).transpose()?;
    let own = judge.flatten().map(|judge| judge.submit_page(&address.name)).transpose()?;
    Ok(printable(own.flatten().as_ref().unwrap_or(&address.url)))
}
