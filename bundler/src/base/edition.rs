//! The editions of Rust, and the first compiler that supports each.

use std::fmt;

use serde::Deserialize;

use crate::base::error::{Error, Result};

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

    /// Returns the N of rustc 1.N, the first release that supports this edition.
    pub fn first_minor_version(self) -> u64 {
        match self {
            Edition::E2015 => 0,
            Edition::E2018 => 31,
            Edition::E2021 => 56,
            Edition::E2024 => 85,
        }
    }

    pub fn parse(year: &str) -> Result<Edition> {
        let known = Edition::ALL.into_iter().find(|edition| edition.to_string() == year);
        known.ok_or_else(|| Error::new(format!("edition {year} is not known; 2015 to 2024 are")))
    }
}

/// Accepts the year as either a string or an integer.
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
