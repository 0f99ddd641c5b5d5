//! `test`

use crate::bundle::NOT_COPIED;
use crate::caveats::Caveats;
use crate::full::build::{self, DebugBuild, Helpers};
use crate::full::helper::FoundHelper;
use crate::full::judge::{LineEnds, Referee, Ruling, Verdict};
use crate::full::report::{Reporter, Verbosity};
use crate::full::store::samples::{self, Sample, Samples};
use crate::full::watch;
use crate::project::{Purpose, Repository, Selection, Settings, Solution};
use crate::terminal::{note, say, tool, warn};
use crate::text::{count, printable, shown};
use anyhow::{bail, ensure, Result};
use oj_bundler::Style;
use std::env;
use std::path::Path;
use unicode_width::UnicodeWidthStr;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Run only this sample
    #[arg(long, value_name = "NAME", conflicts_with = "all")]
    sample: Option<String>,
    /// Show the input, output and stderr of samples that pass too
    #[arg(short, long)]
    verbose: bool,
    /// Judge Cargo's debug build, with its warnings, overflow checks and RUST_BACKTRACE
    #[arg(long)]
    debug: bool,
    /// Run again whenever a source, a sample or a setting of the solution changes
    #[arg(long)]
    watch: bool,
    /// Put the bundle on the clipboard if every sample passes
    #[arg(long, conflicts_with_all = ["all", "sample", "debug"])]
    copy: bool,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: &Args) -> Result<()> {
    if args.watch {
        return watch::repeat(&args.selection, &args.style, || test_each(args));
    }
    test_each(args)
}

fn test_each(args: &Args) -> Result<()> {
    let purpose = if args.debug { Purpose::Other } else { Purpose::NewBundle };
    let skip = |names: Vec<&str>| {
        if !names.is_empty() {
            say(format_args!("skipped, for lack of samples: {}", names.join(", ")));
        }
    };
    let passed = args.selection.for_each(purpose, skip, |it, solution| test(it, solution, args));
    if passed.is_err() && args.copy {
        warn(NOT_COPIED);
    }
    let passed = passed?;
    if args.selection.all {
        let solutions = count(passed.len(), "solution");
        let caveats = passed.into_iter().fold(Caveats::default(), Caveats::join);
        say(format_args!("{solutions} passed{caveats}"));
    }
    Ok(())
}

fn test(repository: &Repository, solution: &Solution, args: &Args) -> Result<Caveats> {
    let (name, settings) = (&solution.name, &solution.settings()?);
    settings.ensure_judgeable(name)?;
    let samples = load_samples(solution, args.sample.as_deref())?;
    let jury = repository.jury(solution)?;
    say(format_args!("{name}: {}, {}", count(samples.len(), "sample"), settings.limits_in_words()));

    if args.debug {
        let debug_build = || DebugBuild::of(solution, settings);
        let (build, helpers) = build_all(solution, settings, &jury, debug_build)?;
        if !build.warnings.is_empty() {
            note(build.warnings.trim_end());
        }
        let mut program = build.program.clone();
        program.backtrace = env::var_os("RUST_BACKTRACE");
        let referee = Referee { program: &program, settings, helpers: &helpers };
        let (judged, caveats) = judge_all(solution, &samples, referee, Some(&build), args)?;
        say(format_args!("{name} passed {judged} in its debug build{caveats}"));
        return Ok(caveats);
    }

    let bundle = || build::bundle(solution, settings, &args.style);
    let (built, helpers) = build_all(solution, settings, &jury, bundle)?;
    let referee = Referee { program: &built.program, settings, helpers: &helpers };
    let (judged, caveats) = judge_all(solution, &samples, referee, None, args)?;
    let (caveats, path) = (Caveats::of(&built.bundle).join(caveats), &solution.bundle_path);
    if args.copy {
        crate::bundle::copy(&built.bundle, path);
    }
    match args.sample {
        Some(_) => say(format_args!("{name} passed {judged}{caveats}")),
        None => say(format_args!("{name} passed {judged}; paste {}{caveats}", shown(path))),
    }
    Ok(caveats)
}

/// Builds a solution and its helpers, and gives the verdict CE where that is due.
pub fn build_all<T>(
    solution: &Solution,
    settings: &Settings,
    helpers: &[FoundHelper],
    build_solution: impl FnOnce() -> Result<T>,
) -> Result<(T, Helpers)> {
    let built = build::beside_helpers(solution, settings, helpers, build_solution);
    if built.as_ref().is_err_and(build::is_compile_error) {
        say(format_args!("  {}", Verdict::CompileError.announce(solution.judge.as_ref())));
    }
    built
}

/// Fails unless every sample that can be judged passes, and says how many those are.
fn judge_all(
    solution: &Solution,
    samples: &[Sample],
    referee: Referee,
    debug_build: Option<&DebugBuild>,
    args: &Args,
) -> Result<(String, Caveats)> {
    let mut reporter = Reporter::new(solution, referee, debug_build);
    reporter.width = samples.iter().map(|it| printable(&it.name).width()).max().unwrap_or(0);
    if args.verbose {
        reporter.verbosity = Verbosity::Everything;
    }
    let (mut rulings, mut spaces_may_matter) = (Vec::new(), false);
    for sample in samples {
        let is_received = sample.is_received(&solution.judges);
        let ends = if is_received { LineEnds::Trimmed } else { LineEnds::Exact };
        let judgement = referee.judge(sample, ends)?;
        reporter.show(sample, &judgement)?;
        rulings.push(judgement.finding.ruling);
        spaces_may_matter |= judgement.finding.spaces_may_matter;
    }
    let mut caveats = Caveats::default();
    if spaces_may_matter {
        caveats.add("trailing spaces not judged");
        let dir = solution.target.samples_dir();
        let name = samples::free_name(&dir, "");
        say(format_args!(
            "note: trailing spaces were not judged, as Competitive Companion strips them from \
             samples;\n  to judge them, copy a sample from the problem's page into {} and {name}.out",
            shown(&dir.join(format!("{name}.in")))
        ));
    }
    let unanswered = rulings.iter().filter(|&&it| it == Ruling::NoAnswer).count();
    if unanswered > 0 {
        caveats.add(format!("{} with no answer", count(unanswered, "sample")));
    }
    Ok((summarise(&solution.name, &rulings)?, caveats))
}

fn summarise(name: &str, rulings: &[Ruling]) -> Result<String> {
    let verdicts = rulings.iter().filter(|it| it.is_pass() || it.is_failure()).count();
    let failed = rulings.iter().filter(|it| it.is_failure()).count();
    let judged = count(verdicts, "sample");
    let failure = (failed > 0).then(|| format!("{name} failed {failed} of {judged}"));
    let broken = rulings.iter().find_map(|ruling| match ruling {
        Ruling::HelperFailed(role) => Some(role),
        _ => None,
    });
    match (failure, broken) {
        (Some(failure), Some(role)) => bail!("{failure}, and the {role} failed on another"),
        (Some(failure), None) => bail!(failure),
        (None, Some(role)) => bail!("the {role} failed, so {name} was not fully judged"),
        (None, None) => ensure!(verdicts > 0, "{name} was not judged: no sample has a .out file"),
    }
    Ok(judged)
}

fn load_samples(solution: &Solution, only: Option<&str>) -> Result<Vec<Sample>> {
    let dir = solution.target.samples_dir();
    let Samples { mut list, strays } = Samples::load(&dir)?;
    for stray in strays {
        let stray = shown(&stray);
        warn(format_args!(
            "skipped {stray}: a sample is NAME.in, which may be empty, and NAME.out"
        ));
    }
    let (name, tool) = (&solution.name, tool());
    ensure!(
        !list.is_empty(),
        "{name} has no samples; save an input as {} and its answer as 1.out beside it, \
         type one with `{tool} add {name}`, or fetch them with `{tool} listen`",
        shown(&dir.join("1.in")),
    );
    let Some(wanted) = only else { return Ok(list) };
    // A file's name or path will do, as a shell completes it.
    let stem = Path::new(wanted).file_stem().unwrap_or_default().to_string_lossy();
    let is_file = wanted.ends_with(".in") || wanted.ends_with(".out");
    let find = |wanted: &str| list.iter().position(|sample| sample.name == wanted);
    match find(wanted).or(find(&stem).filter(|_| is_file)) {
        Some(at) => Ok(vec![list.swap_remove(at)]),
        None => {
            let names = Vec::from_iter(list.iter().map(|it| printable(&it.name))).join(", ");
            bail!("{name} has no sample named {wanted:?}; it has {names}")
        }
    }
}
