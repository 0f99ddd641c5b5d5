//! `stress`

use crate::build;
use crate::caveats::Caveats;
use crate::helper::Role;
use crate::judge::{Points, Referee, ZeroScore, STRESS_PREFIX};
use crate::progress;
use crate::project::{Naming, Problem, Purpose, Solution, SETTINGS_FILE};
use crate::report::Reporter;
use crate::runner::{build_all, usual_jobs};
use crate::session::lock;
use crate::store::stress_helpers;
use crate::stress::{Failure, Search};
use crate::suite::samples::{self, Sample};
use crate::suite::Suite;
use crate::terminal::{say, tool};
use crate::text::count;
use anyhow::{bail, Context, Result};
use oj_bundler::{Depth, Style};
use std::num::{NonZeroU32, NonZeroUsize};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: Problem,
    /// A binary of the project, or a command, that prints an input for the seed that it is given
    /// [default: `generator` in problem.toml]
    #[arg(short, long, value_name = "PROGRAM")]
    generator: Option<String>,
    /// A binary or a command that prints the right answer [default: `reference` in problem.toml]
    #[arg(short, long, value_name = "PROGRAM")]
    reference: Option<String>,
    /// A binary, a source file or a command that judges the output [default: `checker` in
    /// problem.toml]
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<String>,
    /// Start a generator and a brute force, and record them in problem.toml
    #[arg(long, conflicts_with_all = ["generator", "reference", "checker", "runs", "seed", "jobs"])]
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
        progress::let_statuses_pass();
    }
    if args.init {
        return init(&args.problem);
    }
    let (repository, mut solution) = args.problem.load(Purpose::NewBundle)?;
    solution.stored.checker = args.checker.clone().map(Naming::Text).or(solution.stored.checker);
    // A package of tests may bring the limits and the checker.
    let suite = Suite::as_it_is(&solution, None)?;
    let solution = &suite.solution;
    let (name, settings) = (&solution.name, &solution.settings()?);
    let mut plans = repository.jury(solution, args.checker.as_deref())?;
    let has_jury = !plans.is_empty();
    let generator = repository.helper(solution, Role::Generator, args.generator.as_deref())?;
    plans.push(generator.with_context(|| {
        format!("{name} has no generator; --init starts one, or give --generator, or set `generator` in {SETTINGS_FILE}")
    })?);
    plans.extend(repository.helper(solution, Role::Reference, args.reference.as_deref())?);
    // A sample that cannot be read would stop a failure from being saved.
    let known = samples::saved_in(&solution.target.samples_dir())?;

    let runs = count(args.runs.get() as usize, "run");
    say(format_args!("{name}: {runs} from seed {}, {}", args.seed, settings.limits_in_words()));
    suite.notes.iter().for_each(say);
    let bundle = || build::bundle(solution, settings, &args.style);
    let (built, helpers) = build_all(solution, settings, &plans, bundle)?;
    let referee = Referee { program: &built.program, settings, helpers: &helpers };
    let generator = helpers.get(Role::Generator).context("the generator was not built")?;
    let jobs = args.jobs.unwrap_or_else(usual_jobs);
    let reference = helpers.get(Role::Reference);
    let (is_checker_checked, points, stderr_bytes) = Default::default();
    let zero_score = ZeroScore::on_generated(&suite.tests, solution, settings);
    let search = Search {
        referee,
        generator,
        reference,
        zero_score,
        jobs,
        is_checker_checked,
        points,
        stderr_bytes,
    };

    let Some(Failure { seed, sample, judgement }) = search.run(args.seed, args.runs.get())? else {
        let stderr = Caveats::of_stderr(search.stderr_bytes.into_inner());
        let caveats = Caveats::of(&built.bundle).join(stderr);
        let points = lock(&search.points);
        if !points.is_empty() {
            let total: f64 = points.values().sum();
            let mean = Points(total / f64::from(args.runs.get()));
            say(format_args!(
                "{name} scored {} in {runs}, a mean of {mean}{caveats}",
                Points(total)
            ));
        } else if has_jury || search.reference.is_some() {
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
         `{tool} test {name} --sample {sample}` runs it again"
    )
}

fn init(problem: &Problem) -> Result<()> {
    let repository = problem.repository(Depth::Members)?;
    let solution = problem.solution(&repository)?;
    stress_helpers::start(&repository, &solution)?;
    say(format_args!("write them, and then run `{} stress {}`", tool(), solution.name));
    Ok(())
}

/// Saves the failing sample, unless it is there already, and says which it was.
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
