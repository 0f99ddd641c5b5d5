//! The `stress` command: runs a solution on generated inputs until one fails, and saves that input.
//!
//! This file finds and builds the helpers and prints the result. The search itself is in `stress/`.

use crate::build;
use crate::caveats::Caveats;
use crate::gate;
use crate::helper::Role;
use crate::judge::{Points, Referee, ZeroScore};
use crate::progress;
use crate::project::{HelperSpec, Problem, Purpose, Settings, Solution, SETTINGS_FILE};
use crate::report::Reporter;
use crate::runner::{build_all, usual_jobs};
use crate::session::lock;
use crate::store::stress_helpers;
use crate::stress::{Failure, FromArchive, Search};
use crate::suite::archives::Archives;
use crate::suite::samples::{self, Sample, STRESS_PREFIX};
use crate::suite::{forget_tests, Suite};
use crate::terminal::{say, tool};
use crate::text::{count, printable, shown};
use anyhow::{bail, ensure, Context, Result};
use oj_bundler::{Depth, Style};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: Problem,
    /// A binary of the project, or a command, that prints an input for the seed that it is given
    /// [default: `generator` in problem.toml, or else the archive's]
    #[arg(short, long, value_name = "PROGRAM")]
    generator: Option<String>,
    /// A binary or a command that prints the right answer [default: `reference` in problem.toml,
    /// or else the archive's]
    #[arg(short, long, value_name = "PROGRAM")]
    reference: Option<String>,
    /// A binary, a source file or a command that judges the output [default: `checker` in
    /// problem.toml]
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<String>,
    /// Take the limits and the helpers from this package, such as a problem's folder in testcase.ac
    #[arg(long, value_name = "PATH")]
    tests: Option<PathBuf>,
    /// Start a generator and a brute force, and record them in problem.toml
    #[arg(long, conflicts_with_all = ["generator", "reference", "checker", "tests", "runs", "seed", "jobs"])]
    init: bool,
    /// How many seeds to try
    #[arg(long, value_name = "N", default_value = "1000")]
    runs: NonZeroU32,
    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many seeds to try at once [default: one for each processor, up to 4]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Keep the status lines
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: &Args) -> Result<()> {
    if !args.verbose {
        progress::make_statuses_temporary();
    }
    if args.init {
        return init(&args.problem);
    }
    let (repository, mut solution) = args.problem.load(Purpose::NewBundle)?;
    solution.stored.checker =
        args.checker.clone().map(HelperSpec::Text).or(solution.stored.checker);
    // The tests are not run, but their package may provide the limits and the checker.
    let suite = Suite::find_unchecked(&solution, args.tests.as_deref())?;
    let solution = &suite.solution;
    forget_tests(solution);
    let (name, settings) = (&solution.name, &solution.settings()?);
    let mut plans = repository.jury(solution, args.checker.as_deref())?;
    let can_judge_alone = !plans.is_empty() && !settings.checker_is_archived;
    let generator = repository.helper(solution, Role::Generator, args.generator.as_deref())?;
    let reference = repository.helper(solution, Role::Reference, args.reference.as_deref())?;
    ensure!(
        !settings.lacks_checker || generator.is_some() || reference.is_some(),
        "{name} was not judged: {}",
        Settings::need_for_checker(name)
    );
    let has_generator = generator.is_some();
    plans.extend(generator.into_iter().chain(reference));
    let archive = match &suite.programs {
        Some(programs) => FromArchive::new(programs, &plans, solution)?,
        None => FromArchive::default(),
    };
    if !has_generator && archive.generators.is_none() {
        bail!(no_generator(&suite)?);
    }
    // Read the samples before the search, so that an unreadable one cannot later stop a failure
    // from being saved.
    let known = samples::saved_in(&solution.target.samples_dir())?;

    let runs = count(args.runs.get() as usize, "run");
    say(format_args!("{name}: {runs} from seed {}, {}", args.seed, settings.limits_in_words()));
    suite.notes.iter().for_each(say);
    let bundle = || build::bundle(solution, settings, &args.style);
    let (built, helpers) =
        archive.build_beside(|| build_all(solution, settings, &plans, bundle))?;
    if let (Some(programs), names @ [_, ..]) = (&suite.programs, &archive.built_names()[..]) {
        say(format_args!("helpers from {}: {}", programs.source, names.join(", ")));
    }
    let referee = Referee { program: &built.program, settings, helpers: &helpers };
    let generator =
        archive.source(Role::Generator, &helpers).context("the generator was not built")?;
    let jobs = args.jobs.unwrap_or_else(usual_jobs);
    let reference = archive.source(Role::Reference, &helpers);
    let (is_checker_checked, points, stderr_bytes, coverage) = Default::default();
    let zero_score = ZeroScore::on_generated(&suite.tests, solution, settings);
    let search = Search {
        referee,
        generator,
        reference,
        validator: archive.validator.as_ref(),
        zero_score,
        jobs,
        is_checker_checked,
        points,
        stderr_bytes,
        coverage,
    };

    let Some(Failure { seed, sample, judgement }) = search.run(args.seed, args.runs.get())? else {
        gate::pass(solution)?;
        let stderr = Caveats::of_stderr(search.stderr_bytes.into_inner());
        let mut caveats = Caveats::of(&built.bundle).join(stderr);
        let coverage = lock(&search.coverage);
        if coverage.digits_may_matter {
            caveats.add_last_digits();
        }
        if !coverage.skipped.is_empty() {
            caveats.add(format!("{} skipped", count(coverage.skipped.len(), "seed")));
        }
        let judged = args.runs.get() as usize - coverage.skipped.len();
        let runs = count(judged, "run");
        let points = lock(&search.points);
        if !points.is_empty() {
            let total: f64 = points.values().sum();
            let mean = Points(total / judged as f64);
            say(format_args!(
                "{name} scored {} in {runs}, a mean of {mean}{caveats}",
                Points(total)
            ));
        } else if can_judge_alone || search.reference.is_some() {
            say(format_args!("{name} passed {runs}{caveats}"));
        } else {
            say(format_args!(
                "{name} ended well in {runs}; with no reference or checker, no answer was judged{caveats}"
            ));
        }
        return Ok(());
    };
    let (sample, fate) = keep(solution, sample, known)?;
    Reporter::new(solution, settings, &helpers, None).show(&sample, &judgement)?;
    let (tool, sample) = (tool(), &sample.name);
    bail!(
        "{name} fails on seed {seed}, {fate} sample {sample}; \
         `{tool} test {name} --sample {sample}` runs it again{}",
        what_test_lacks(args)
    )
}

/// Returns extra advice for running a saved failure with `test`, if `--checker` or `--tests`
/// changed how it was judged. Otherwise returns an empty string.
fn what_test_lacks(args: &Args) -> String {
    let checker = args.checker.as_ref().map(|_| "give it the same --checker".to_owned());
    let package = args.tests.as_ref().map(|path| {
        let path = printable(&shown(&std::path::absolute(path).unwrap_or(path.clone())));
        format!("set `tests` in {SETTINGS_FILE} to {path}")
    });
    let steps = Vec::from_iter(checker.into_iter().chain(package));
    if steps.is_empty() {
        return String::new();
    }
    format!("; to judge it as this run did, {}", steps.join(", and "))
}

/// Returns a message that the solution has no generator, and how to get one.
fn no_generator(suite: &Suite) -> Result<String> {
    let (solution, name) = (&suite.solution, &suite.solution.name);
    let lack = format!(
        "{name} has no generator; --init starts one, or give --generator, \
         or set `generator` in {SETTINGS_FILE}"
    );
    let advice = match (&suite.programs, solution.address()?) {
        (Some(programs), _) => Some(format!(
            "{} has none that runs here; `{} test {name}` runs the inputs that it has",
            programs.source,
            tool()
        )),
        (None, Some(address)) => Archives::read(&solution.root)?.advice_for(&address),
        (None, None) => None,
    };
    Ok(Vec::from_iter([lack].into_iter().chain(advice)).join("\n"))
}

fn init(problem: &Problem) -> Result<()> {
    let repository = problem.repository(Depth::Members)?;
    let solution = problem.solution(&repository)?;
    stress_helpers::start(&repository, &solution)?;
    say(format_args!("write them, and then run `{} stress {}`", tool(), solution.name));
    Ok(())
}

/// Saves the failing sample, unless an equal one exists. Returns the saved or the existing sample,
/// and the words with which the final message refers to it.
fn keep(solution: &Solution, found: Sample, known: Vec<Sample>) -> Result<(Sample, &'static str)> {
    let is_twin = |it: &Sample| {
        it.input == found.input
            && it.expected == found.expected
            && !it.is_received(&solution.judges)
    };
    if let Some(twin) = known.into_iter().find(is_twin) {
        return Ok((twin, "whose input is already"));
    }
    let dir = solution.target.samples_dir();
    let sample = Sample { name: samples::free_name(&dir, STRESS_PREFIX), ..found };
    sample.save(&dir)?;
    Ok((sample, "now saved as"))
}
