//! `test`

use crate::build;
use crate::judge::{Judgement, LineEnds, Referee, Verdict};
use crate::project::{Selection, Solution};
use crate::store::samples::{Sample, Samples};
use crate::terminal::{say, tool, warn};
use crate::text::{count, printable, shown};
use anyhow::{ensure, Context, Result};
use oj_bundler::Style;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: &Args) -> Result<()> {
    args.selection.for_each(|_, solution| test(solution, args))
}

fn test(solution: &Solution, args: &Args) -> Result<()> {
    let name = &solution.name;
    let settings = solution.settings()?;
    let samples = load_samples(solution)?;
    say(format_args!(
        "{name}: {}, {} s, {} MB",
        count(samples.len(), "sample"),
        settings.time_limit_seconds,
        settings.memory_limit_mb
    ));
    let program = build::bundle(solution, &settings, &args.style);
    if program.as_ref().is_err_and(build::is_compile_error) {
        say(format_args!("  {}", Verdict::CompileError.announce(solution.judge.as_ref())));
    }
    let program = program.with_context(|| format!("cannot build {name}"))?;
    let referee = Referee { program: &program, settings: &settings };

    let names: Vec<_> = samples.iter().map(|it| printable(&it.name)).collect();
    let width = names.iter().map(String::len).max().unwrap_or(0);
    let (mut verdicts, mut spaces_may_matter) = (Vec::new(), false);
    for (sample, name) in samples.iter().zip(names) {
        let is_received = sample.is_received(&solution.judges);
        let ends = if is_received { LineEnds::Trimmed } else { LineEnds::Exact };
        let judgement = referee.judge(sample, ends)?;
        print(solution, &format!("{name:width$}"), &judgement);
        verdicts.extend(judgement.verdict);
        spaces_may_matter |= judgement.spaces_may_matter;
    }
    if spaces_may_matter {
        say(format_args!(
            "note: trailing spaces were not judged, as Competitive Companion strips them from \
             samples;\n  to judge them, copy a sample from the problem's page into {} and 1.out",
            shown(&solution.target.samples_dir().join("1.in"))
        ));
    }
    let path = shown(&solution.bundle_path);
    if verdicts.contains(&Verdict::RuntimeError) {
        say(format_args!("a panic's line number is that of {path}"));
    }
    let judged = count(verdicts.len(), "sample");
    let failed = verdicts.iter().filter(|&&it| it != Verdict::Accepted).count();
    ensure!(failed == 0, "{name} failed {failed} of {judged}");
    ensure!(!verdicts.is_empty(), "{name} was not judged: no sample has a .out file");
    say(format_args!("{name} passed {judged}; paste {path}"));
    Ok(())
}

fn load_samples(solution: &Solution) -> Result<Vec<Sample>> {
    let dir = solution.target.samples_dir();
    let Samples { list, strays } = Samples::load(&dir)?;
    for stray in strays {
        let stray = shown(&stray);
        warn(format_args!(
            "skipped {stray}: a sample is NAME.in, which may be empty, and NAME.out"
        ));
    }
    ensure!(
        !list.is_empty(),
        "{} has no samples; save an input as {} and its answer as 1.out beside it, \
         or fetch them with `{} listen`",
        solution.name,
        shown(&dir.join("1.in")),
        tool()
    );
    Ok(list)
}

fn print(solution: &Solution, name: &str, judgement: &Judgement) {
    let milliseconds = judgement.usage.cpu.as_millis();
    let memory = match judgement.usage.peak_bytes {
        Some(bytes) => format!("{:7} KB", bytes / 1024),
        None => "memory cannot be measured here".into(),
    };
    let verdict = match judgement.verdict {
        Some(verdict) => verdict.announce(solution.judge.as_ref()),
        None => "not judged: there is no .out file".into(),
    };
    say(format_args!("  {name} {milliseconds:5} ms {memory}  {verdict}"));
    if let Some(detail) = &judgement.detail {
        say(detail);
    }
}
