//! `new`

use crate::project::{safe_name, Address, Site, SETTINGS_FILE};
use crate::store::{self, Layout};
use crate::terminal::{say, tool};
use crate::text::shown;
use anyhow::{bail, ensure, Result};
use oj_bundler::paths::check_new_name;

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
    let (home, mut settings) = match Address::parse(text, &judges)? {
        Some(Address { site: Site::OtherPage(judge), .. }) => {
            bail!("{text} is on {judge}, but is not the page of one problem")
        }
        Some(address) => (layout.home_of(&address)?, store::settings_of(&address)),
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
            (layout.home(text)?, address.as_ref().map(store::settings_of).unwrap_or_default())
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
