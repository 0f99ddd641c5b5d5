//! The `submit` command: judges a solution, and if it passes, runs the user's `submit` command.
//! Without such a command it copies the bundle, and says where to paste it.

use crate::project::{Address, Problem, Purpose, Repository, Solution, SETTINGS_FILE};
use crate::runner::{self, Options};
use crate::store::user_commands::{Placeholders, UserCommands};
use crate::suite::archives::WORKSPACE_SETTINGS;
use crate::terminal::{say, warn};
use crate::text::{printable, shown};
use crate::{bundle, progress};
use anyhow::{bail, ensure, Context, Result};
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
        progress::make_statuses_temporary();
    }
    let (repository, solution) = args.problem.load_by_full_name(Purpose::NewBundle)?;
    let address = address_of(&solution).context(NOT_SUBMITTED)?;
    solution.inputs().note(&solution.root.join(WORKSPACE_SETTINGS));
    let Some(words) = UserCommands::read(&solution.root)?.submit else {
        let bundle =
            judged(&repository, &solution, args).inspect_err(|_| warn(bundle::NOT_COPIED))?;
        bundle::copy(bundle.source(), &shown(&solution.bundle_path));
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

    // Submit a separate copy. A running `contest` may replace the usual file with a bundle that has
    // not passed.
    let file = solution.work_dir.join("submitted").join("main.rs");
    let url = address.as_ref().map(|it| &*it.url);
    let command = |edition| {
        let command = words.command(&solution.root, &Placeholders { file: &file, url, edition });
        command.with_context(|| format!("cannot use `submit` in {WORKSPACE_SETTINGS}"))
    };
    // Build the command once now, without the edition, to report a mistake in it before judging.
    command(None)?;
    let bundle = judged(&repository, &solution, args)?;
    let mut command = command(Some(bundle.edition()))?;
    bundle.save(&file)?;
    let to = url.map(|url| format!(" to {}", printable(url))).unwrap_or_default();
    say(format_args!("submitting it{to}{}", bundle::as_language(&bundle)));
    let status = command.status().context("cannot start the `submit` command")?;
    ensure!(status.success(), "the `submit` command failed ({status})");
    Ok(())
}

/// Judges the solution. Returns its bundle if it passed and no file has changed meanwhile.
fn judged(repository: &Repository, solution: &Solution, args: &Args) -> Result<Bundle> {
    let options = Options::plain(&args.style, args.verbose);
    let passed = runner::test_bundle(repository, solution, &options, &mut Default::default());
    let passed = passed.context(NOT_SUBMITTED)?;
    say(passed.in_words());
    Ok(passed.bundle)
}

/// Returns the address to submit to. Fails if the solution's name and its `url` stand for different
/// problems.
fn address_of(solution: &Solution) -> Result<Option<Address>> {
    let Solution { name, judges, .. } = solution;
    let Some(address) = solution.address()? else { return Ok(None) };
    let by_name = Address::of_name(name, solution.judge.as_slice(), judges)?;
    let by_name = by_name.or(Address::of_name(name, &judges.all()?, judges)?);
    if let Some(named) = by_name.filter(|named| address.is_another_problem_than(named)) {
        bail!(
            "the name {name} stands for {}, but its `url` is {}; correct `url` in {}, or rename the solution",
            named.url,
            printable(&address.url),
            shown(&solution.target.samples_dir().join(SETTINGS_FILE))
        );
    }
    Ok(Some(address))
}

/// Returns the URL of the judge's submission page, or else of the problem's page, which has a form
/// or a link.
fn page(solution: &Solution, address: &Address) -> Result<String> {
    let judge = address.judge().map(|name| solution.judges.choose(Some(name))).transpose()?;
    let own = judge.flatten().map(|judge| judge.submit_page(&address.name)).transpose()?;
    Ok(printable(own.flatten().as_ref().unwrap_or(&address.url)))
}
