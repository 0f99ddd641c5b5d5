//! The newest rustc that the comparison has been tested with, and the hint for a newer rustc.
//!
//! The text form of MIR is not stable. A new release may print the same program in a way that the
//! comparison cannot read, or mistakes for a difference, and the user has to be told of that.

use crate::base::error::{Error, Result};
use crate::verify::Checker;

/// The `N` of the newest Rust 1.N on which the cases in `tests/cases/` have passed. Raise it only
/// after `RUN_SLOW_TESTS=1 cargo test --test cases` has passed on the new release.
const NEWEST_TESTED_MINOR: u64 = 100;

impl Checker<'_> {
    /// Adds a hint to an error from the comparison if the local rustc, which printed the MIR, is
    /// newer than any that was tested. Otherwise it returns the error unchanged.
    pub fn with_untested_rustc_hint(&self, error: Error) -> Result<Error> {
        let rustc = self.setup.cargo.rustc.version()?;
        if rustc.minor <= NEWEST_TESTED_MINOR {
            return Ok(error);
        }
        let tested = format!("1.{NEWEST_TESTED_MINOR}");
        let hint = Error::new(format!(
            "your rustc {rustc} is newer than any that this tool was tested with (up to {tested}), \
             so the comparison may have misread its output"
        ));
        Ok(error.and(hint.help(format!(
            "update this tool, or bundle with Rust {tested}; if only that version works, \
             please report it"
        ))))
    }
}
