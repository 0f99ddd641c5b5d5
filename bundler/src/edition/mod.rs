//! One file has one edition, so each library is rewritten to mean the same in the bundle's.
//!
//! `respell` does what tokens alone can tell, which also reaches macros and other platforms'
//! code. `migrate` does what takes types, by asking rustc's edition lints.

mod downgrade;
mod lints;
mod migrate;
mod panics;
mod paths_2015;
mod upgrade;

use std::fmt;

use serde::Deserialize;

use crate::crates::{Crate, Role};
use crate::error::{Error, Result};
use crate::text::Text;

pub use self::downgrade::plain_fragments;
pub use self::migrate::{migrate, Stage};
pub use self::paths_2015::to_2015 as imports_for_2015;
pub use self::upgrade::macro_output;

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[serde(try_from = "toml::Value")]
pub enum Edition {
    E2015 = 2015,
    E2018 = 2018,
    E2021 = 2021,
    E2024 = 2024,
}

impl Edition {
    pub const ALL: [Edition; 4] = [Edition::E2015, Edition::E2018, Edition::E2021, Edition::E2024];

    pub fn parse(year: &str) -> Result<Edition> {
        let known = Edition::ALL.into_iter().find(|edition| edition.to_string() == year);
        known.ok_or_else(|| Error::new(format!("edition {year} is not known; 2015 to 2024 are")))
    }
}

impl TryFrom<toml::Value> for Edition {
    type Error = Error;

    fn try_from(year: toml::Value) -> Result<Edition> {
        let number = year.as_integer().map(|year| year.to_string());
        Edition::parse(year.as_str().or(number.as_deref()).unwrap_or(year.type_str()))
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", *self as u16)
    }
}

/// A move from a crate's edition to the bundle's.
#[derive(Clone, Copy, Hash)]
struct Change {
    from: Edition,
    to: Edition,
}

impl Change {
    fn enters(self, edition: Edition) -> bool {
        self.from < edition && edition <= self.to
    }

    fn leaves(self, edition: Edition) -> bool {
        self.to < edition && edition <= self.from
    }
}

pub fn respell(mut text: Text, krate: &Crate, bundle: Edition) -> Result<Text> {
    // The solution is never rewritten for a judge's edition: `migrate` accepts or refuses it.
    let to = if krate.role == Role::Solution { krate.edition } else { bundle };
    let mut change = Change { from: krate.edition, to };
    if change.from == Edition::E2015 {
        // Later stages know only the paths and syntax of 2018, which 2015 also accepts.
        text = paths_2015::from_2015(&text)?;
        change.to = to.max(Edition::E2018);
    }
    match change.from.cmp(&change.to) {
        std::cmp::Ordering::Less => upgrade::apply(&text, change),
        std::cmp::Ordering::Equal => Ok(text),
        std::cmp::Ordering::Greater => downgrade::apply(&text, change),
    }
}
