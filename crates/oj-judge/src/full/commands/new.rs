//! `new`

use crate::full::store::{self, Layout};
use crate::project::{safe_name, Address, Site, Stored, SETTINGS_FILE};
use crate::terminal::{say, tool};
use crate::text::shown;
use anyhow::{bail, ensure, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The problem's URL, its number on BOJ, or a name of your own
    problem: String,
    /// The judge to remember [default: the one that the URL is on]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let text = args.problem.trim();
    let layout = Layout::find()?;
    let judges = layout.judges()?;
    let (home, mut settings) = match Address::parse(text, &judges)? {
        Some(Address { site: Site::OtherPage(judge), .. }) => {
            bail!("{text} is on {judge}, but is not the page of one problem")
        }
        Some(address) => (layout.home_of(&address)?, store::settings_of(&address)),
        None => {
            ensure!(
                safe_name(text) == text,
                "{text:?} is not a BOJ problem, a URL, or a name that Cargo accepts; \
                 write 2447, the problem's URL, or a name such as {}",
                safe_name(text)
            );
            (layout.home(text)?, Stored::default())
        }
    };
    if let Some(name) = &args.judge {
        settings.judge = judges.choose(Some(name))?.map(|judge| judge.name);
    }
    layout.create(&home, &settings)?;
    say(format_args!(
        "created {}
  put each sample in {}, as NAME.in and NAME.out
  {SETTINGS_FILE} there has the time and memory limits
then run `{} test {}`",
        shown(&home.source),
        shown(&home.samples_dir),
        tool(),
        home.name
    ));
    Ok(())
}
