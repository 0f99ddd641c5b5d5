//! Reasons not to trust a result fully, such as "not compiled". A command's last line lists them.

use crate::text::{count, size};
use oj_bundler::{Bundle, Compared, Compiled};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A list of caveats. It is displayed as " (first; second)", or as nothing if it is empty.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Caveats(Vec<String>);

impl Caveats {
    /// Returns the caveats for whatever the bundler's check could not confirm.
    pub fn of(bundle: &Bundle) -> Self {
        let mut caveats = Self::default();
        match &bundle.check().compiled {
            Compiled::AsByTheJudge => {}
            Compiled::WithoutRustc(version) => {
                caveats.add(format!("not built with the judge's rustc {version}"))
            }
            Compiled::Not => caveats.add("not compiled"),
        }
        match bundle.check().compared {
            Compared::Same(_) => {}
            Compared::Not => caveats.add("not compared with Cargo's build"),
            Compared::Differs(functions) => caveats
                .add(format!("differs from Cargo's build in {}", count(functions, "function"))),
        }
        for newer in &bundle.check().newer_crates {
            caveats.add(format!("built with {newer}, which is newer than the judge's"));
        }
        caveats
    }

    /// Returns a caveat if the solution wrote to standard error, which costs time at the judge too.
    pub fn of_stderr(bytes: u64) -> Self {
        Self(Vec::from_iter((bytes > 0).then(|| format!("wrote {} to stderr", size(bytes)))))
    }

    /// Adds the caveat that an output passed although its decimals differ slightly from a computed
    /// answer.
    pub fn add_last_digits(&mut self) {
        self.add("last digits of decimals not judged");
    }

    /// Adds a caveat, unless it is already in the list.
    pub fn add(&mut self, caveat: impl Into<String>) {
        let caveat = caveat.into();
        if !self.0.contains(&caveat) {
            self.0.push(caveat);
        }
    }

    /// Returns the text of each caveat.
    pub fn list(&self) -> &[String] {
        &self.0
    }

    /// Appends the caveats of `other`, leaving out duplicates.
    pub fn join(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|caveat| self.add(caveat));
        self
    }
}

impl fmt::Display for Caveats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.is_empty() {
            true => Ok(()),
            false => write!(f, " ({})", self.0.join("; ")),
        }
    }
}
