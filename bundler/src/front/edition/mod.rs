//! One file has one edition, so each library is rewritten to mean the same in the bundle's.
//!
//! `respell` does what tokens alone can tell, which also reaches macros and other platforms'
//! code. `migrate` does what takes types, by asking rustc's edition lints. `borrows`
//! keeps the order of drops, of which those lints miss too much.

pub mod borrows;
mod downgrade;
mod lints;
mod migrate;
mod panics;
mod paths_2015;
mod upgrade;

use crate::base::edition::Edition;
use crate::base::error::Result;
use crate::project::crates::{Crate, Role};
use crate::syntax::source::Source;

pub use self::downgrade::plain_fragments;
pub use self::migrate::{migrate, Migration, Stage};
pub use self::paths_2015::to_2015 as imports_for_2015;
pub use self::upgrade::macro_output;

/// A move from a crate's edition to the bundle's.
#[derive(Clone, Copy, Hash)]
struct EditionChange {
    from: Edition,
    to: Edition,
}

impl EditionChange {
    fn enters(self, edition: Edition) -> bool {
        self.from < edition && edition <= self.to
    }

    fn leaves(self, edition: Edition) -> bool {
        self.to < edition && edition <= self.from
    }
}

pub fn respell(krate: &Crate, bundle: Edition) -> Result<Source> {
    let mut source = krate.source.clone();
    // The solution is never rewritten for a judge's edition: `migrate` accepts or refuses it.
    let to = if krate.role == Role::Solution { krate.edition } else { bundle };
    let mut change = EditionChange { from: krate.edition, to };
    if change.from == Edition::E2015 {
        // Later stages know only the paths and syntax of 2018, which 2015 also accepts.
        source = paths_2015::from_2015(&source, &krate.flags)?;
        change.to = to.max(Edition::E2018);
    }
    match change.from.cmp(&change.to) {
        std::cmp::Ordering::Less => upgrade::apply(&source, change),
        std::cmp::Ordering::Equal => Ok(source),
        std::cmp::Ordering::Greater => downgrade::apply(&source, change),
    }
}
