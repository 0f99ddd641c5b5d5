//! `cargo xtask test`

use crate::judge::{judge, Judgement, Verdict};
use crate::samples::{Sample, Samples};
use crate::settings::Settings;
use crate::solution::{Built, Solution};
use crate::text::{count, note, printable, say};
use crate::workspace::{shown, Selection, Workspace};
use anyhow::{ensure, Context, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<()> {
    super::for_each(&Workspace::find()?.select(&args.selection)?, test)
}

fn test(solution: &Solution) -> Result<()> {
    let name = &solution.name;
    let settings = Settings::load(&solution.manifest())?;
    let samples = load_samples(solution)?;
    say(format_args!(
        "{name}: {}, {} s, {} MB",
        count(samples.len(), "sample"),
        settings.time_limit_seconds,
        settings.memory_limit_mb
    ));
    let built = build(solution)?;

    let names: Vec<_> = samples.iter().map(|it| printable(&it.name)).collect();
    let width = names.iter().map(String::len).max().unwrap_or(0);
    let mut verdicts = Vec::new();
    for (sample, name) in samples.iter().zip(names) {
        let judgement = judge(&built.program, sample, &settings)?;
        print(&format!("{name:width$}"), &judgement);
        verdicts.extend(judgement.verdict);
    }
    let path = shown(&solution.bundle_path);
    if verdicts.contains(&Verdict::RuntimeError) {
        say(format_args!("a panic's line number is that of {path}"));
    }
    let judged = count(verdicts.len(), "sample");
    let failed = verdicts.iter().filter(|&&it| it != Verdict::Accepted);
    let failed = failed.count();
    ensure!(failed == 0, "{name} failed {failed} of {judged}");
    ensure!(!verdicts.is_empty(), "{name} was not judged: no sample has a .out file");
    say(format_args!("{name} passed {judged}; paste {path}"));
    Ok(())
}

fn load_samples(solution: &Solution) -> Result<Vec<Sample>> {
    let dir = solution.samples_dir();
    let Samples { list, strays } = Samples::load(&dir)?;
    for stray in strays {
        note(format_args!(
            "warning: skipped {}: a sample is NAME.in, which may be empty, and NAME.out",
            shown(&stray)
        ));
    }
    ensure!(
        !list.is_empty(),
        "{} has no samples; save an input as {} and its answer as 1.out beside it, \
         or fetch them with `cargo xtask listen`",
        solution.name,
        shown(&dir.join("1.in"))
    );
    Ok(list)
}

fn build(solution: &Solution) -> Result<Built> {
    let built =
        solution.save_bundle(&Default::default()).and_then(|bundle| Built::compile(&bundle));
    let error = built.as_ref().err().and_then(|it| it.downcast_ref());
    if error.is_some_and(oj_bundler::Error::is_compile_error) {
        say(format_args!("  {}", Verdict::CompileError));
    }
    built.with_context(|| format!("cannot build {}", solution.name))
}

fn print(name: &str, judgement: &Judgement) {
    let milliseconds = judgement.usage.cpu.as_millis();
    let memory = match judgement.usage.peak_bytes {
        Some(bytes) => format!("{:7} KB", bytes / 1024),
        None => "memory cannot be measured here".into(),
    };
    let verdict = match judgement.verdict {
        Some(verdict) => verdict.to_string(),
        None => "not judged: there is no .out file".into(),
    };
    say(format_args!("  {name} {milliseconds:5} ms {memory}  {verdict}"));
    if let Some(detail) = &judgement.detail {
        say(detail);
    }
}
