//! Rewrites code from its own edition so that it means the same in the bundle's edition.
//!
//! Each crate has its own edition, but a bundle is one file and has only one. The input is a
//! flattened crate, and the output is its rewritten text. There are three kinds of rewrite:
//!
//! - `respell` makes the changes that can be decided from tokens alone, so it also reaches macro
//!   bodies and code for other platforms. It uses `upgrade.rs`, `downgrade.rs`, `panics.rs` and
//!   `paths_2015.rs`.
//! - `migrate.rs` makes the changes that depend on types. It learns of them from rustc's edition
//!   lints, which `lints.rs` runs.
//! - `borrows/` preserves the order of drops and the length of borrows, which edition 2024 changed.
//!   The lints miss too many of these cases.
//!
//! Libraries get all three. The solution is kept as typed as far as possible: `respell` does not
//! move it to the bundle's edition, and `migrate` refuses it if the lints find a line that would
//! change its meaning. But it is still rewritten in places. `borrows/` applies to its functions
//! too, `front/lower/` replaces its syntax that the judge lacks, and a solution in edition 2015 is
//! given the paths and syntax of 2018.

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

/// A move from a crate's edition to the bundle's edition.
#[derive(Clone, Copy, Hash)]
struct EditionChange {
    from: Edition,
    to: Edition,
}

impl EditionChange {
    /// Returns whether this is an upgrade from before `edition` to `edition` or later.
    fn enters(self, edition: Edition) -> bool {
        self.from < edition && edition <= self.to
    }

    /// Returns whether this is a downgrade from `edition` or later to before `edition`.
    fn leaves(self, edition: Edition) -> bool {
        self.to < edition && edition <= self.from
    }
}

/// Returns the crate's source with the token-level rewrites for the edition `bundle`.
pub fn respell(krate: &Crate, bundle: Edition) -> Result<Source> {
    let mut source = krate.source.clone();
    // The solution keeps the spelling of its own edition. `migrate` later checks that it means the
    // same in the bundle's.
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
