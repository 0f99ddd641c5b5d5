//! The `new` command: creates a solution, with its limits and samples if a local archive has them.

use crate::project::{safe_name, Address, Site, Stored, SETTINGS_FILE};
use crate::store::{self, Layout};
use crate::suite::archives::Archives;
use crate::suite::samples::{self, Sample};
use crate::suite::Statement;
use crate::terminal::{say, tool};
use crate::text::{count, printable, shown};
use anyhow::{bail, ensure, Result};
use oj_bundler::paths::check_new_name;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// The problem's URL, its number on BOJ, a name such as abc401_a, or a name of your own
    problem: String,
    /// The judge to remember [default: the one that the URL is on, or that the name is usual for]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let text = args.problem.trim();
    let layout = Layout::find()?;
    let judges = layout.judges()?;
    let (paths, mut settings) = match Address::parse(text, &judges)? {
        Some(Address { site: Site::OtherPage(judge), .. }) => {
            bail!("{text} is on {judge}, but is not the page of one problem")
        }
        Some(address) => (layout.locate(&address)?, store::settings_of(&address)),
        None => {
            check_new_name(text)?;
            ensure!(
                safe_name(text) == text,
                "{text:?} is not a BOJ problem, a URL, or a name that Cargo accepts; \
                 write 2447, the problem's URL, or a name such as {}",
                safe_name(text)
            );
            let candidates = match &args.judge {
                Some(name) => Vec::from_iter(judges.choose(Some(name))?),
                None => judges.all()?,
            };
            let address = Address::of_name(text, &candidates, &judges)?;
            (
                layout.locate_by_name(text)?,
                address.as_ref().map(store::settings_of).unwrap_or_default(),
            )
        }
    };
    if let Some(name) = &args.judge {
        settings.judge = judges.choose(Some(name))?.map(|judge| judge.name);
    }
    let address = settings.url.as_deref().map(|url| Address::of_url(url, &judges)).transpose()?;
    let folder = match &address {
        Some(address) => Archives::read(&layout.repository.root)?.folder_of(address)?,
        None => None,
    };
    let statement = folder.as_deref().map(Statement::read).transpose()?.flatten();
    if let Some(statement) = &statement {
        settings.title = statement.title.clone();
        settings.time_limit_seconds = statement.time_limit_seconds;
        settings.memory_limit_mb = statement.memory_limit_mb;
    }
    layout.create(&paths, &settings)?;
    say(format_args!("created {}", shown(&paths.source)));

    if let (Some(statement), Some(folder)) = (&statement, &folder) {
        say(format_args!("  took from {}: {}", shown(folder), in_words(statement)));
    }
    match statement.filter(|it| !it.samples.is_empty()) {
        Some(statement) => save(statement.samples, &paths.samples_dir, &settings)?,
        None => say(format_args!(
            "  put each sample in {}, as NAME.in and NAME.out
  {SETTINGS_FILE} there has the time and memory limits",
            shown(&paths.samples_dir)
        )),
    }
    say(format_args!("then run `{} test {}`", tool(), paths.name));
    Ok(())
}

/// Summarises a statement for a message, such as "A+B, 2 s, 128 MB, 1 sample".
fn in_words(statement: &Statement) -> String {
    let parts = [
        statement.title.as_deref().map(printable),
        statement.time_limit_seconds.map(|seconds| format!("{seconds} s")),
        statement.memory_limit_mb.map(|megabytes| format!("{megabytes} MB")),
        Some(count(statement.samples.len(), "sample")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

/// Saves the samples that `dir` does not have yet, under the names that `listen` would give them.
fn save(new: Vec<Sample>, dir: &Path, settings: &Stored) -> Result<()> {
    let (known, prefix) =
        (samples::saved_in(dir)?, samples::received_prefix(settings.judge.as_deref()));
    for sample in new {
        if !known.iter().any(|it| it.input == sample.input && it.expected == sample.expected) {
            Sample { name: samples::free_name(dir, &prefix), ..sample }.save(dir)?;
        }
    }
    Ok(())
}
