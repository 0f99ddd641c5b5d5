//! Turns a program into one file.

mod link;
mod print;

use std::collections::BTreeSet;

use self::link::Linked;
use self::print::Printed;
use crate::base::error::{Error, Result};
use crate::base::options::Style;
use crate::front::Program;
use crate::project::crates::CrateId;
use crate::project::judge::Judge;
use crate::shake::mark::{self, Liveness, Shaking};
use crate::shake::sweep;

pub use self::print::HEADER;

/// How to make a bundle. The check changes it until the bundle is right.
#[derive(Clone)]
pub struct Recipe {
    pub style: Style,
    pub shaking: Shaking,
    /// Lints that are errors by default, and that Cargo hides in dependencies.
    pub allowed_lints: BTreeSet<String>,
}

/// A bundle that has not been checked.
pub struct Draft {
    pub liveness: Liveness,
    pub linked: Linked,
    pub printed: Printed,
}

impl Recipe {
    pub fn new(style: &Style) -> Recipe {
        let shaking = if style.no_shake { Shaking::Off } else { Shaking::Tight };
        Recipe { style: style.clone(), shaking, allowed_lints: BTreeSet::new() }
    }
}

pub fn draft(program: &Program, recipe: &Recipe) -> Result<Draft> {
    let liveness = mark::mark(&program.index, recipe.shaking);
    let deletions = sweep::sweep(program, &liveness)?;
    let linked = link::link(program, &liveness, deletions, &recipe.allowed_lints)?;
    let printed = print::print(&linked, program, &recipe.style)?;
    Ok(Draft { liveness, linked, printed })
}

/// Refuses a bundle that is over the judge's limit, and says what would help.
pub fn fit_limit(draft: &Draft, program: &Program, style: &Style, judge: &Judge) -> Result<()> {
    let size = draft.printed.source.len();
    let Some(limit) = judge.source_limit.filter(|&limit| size > limit) else { return Ok(()) };
    let mut sizes = draft.printed.sizes.clone();
    sizes.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    let name = |id: CrateId| &program.crates[id].package.name;
    let largest: Vec<_> =
        sizes.iter().take(5).map(|&(id, size)| format!("{} {size}", name(id))).collect();
    let advice = if style.minify {
        "it is already built with `--minify`; `--why PATH` shows what keeps an item".to_owned()
    } else {
        let style = Style { minify: true, ..Style::default() };
        match print::print(&draft.linked, program, &style)?.source.len() {
            size if size <= limit => format!("with `--minify` it would fit, at {size} bytes"),
            size => format!("even with `--minify` it would not fit, at {size} bytes; `--why PATH` shows what keeps an item"),
        }
    };
    let (judge, largest) = (&judge.name, largest.join(", "));
    Err(Error::new(format!("the bundle is {size} bytes, over {judge}'s limit of {limit}\nlargest crates, in bytes: {largest}")).help(advice))
}
