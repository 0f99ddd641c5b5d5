//! Displays the points that a checker gives, and decides when a score of 0 is a failure.

use super::{Finding, Verdict};
use crate::project::{Settings, Solution, SETTINGS_FILE};
use crate::suite::samples::STRESS_PREFIX;
use crate::suite::Test;
use std::fmt;

/// What a score of 0 means on one input.
#[derive(Clone, Copy, PartialEq)]
pub enum ZeroScore {
    Fails,
    Passes,
}

impl ZeroScore {
    /// Decides for an existing test, by what its problem package allows and by the setting
    /// `may-score-zero`.
    pub fn on_test(test: &Test, solution: &Solution, settings: &Settings) -> Self {
        let setting = settings.may_score_zero;
        let is_covered =
            setting.covers_all() || setting.covers_samples() && is_sample(test, solution);
        if test.may_score_zero || is_covered {
            Self::Passes
        } else {
            Self::Fails
        }
    }

    /// Decides for an input that `stress` generates. It may score 0 if the settings allow that for
    /// all tests, or if the problem's package allows it for all its secret tests.
    pub fn on_generated(tests: &[Test], solution: &Solution, settings: &Settings) -> Self {
        let is_secret = |test: &&Test| !is_own(test, solution) && !is_sample(test, solution);
        let mut secret = tests.iter().filter(is_secret).peekable();
        let package_allows = secret.peek().is_some() && secret.all(|test| test.may_score_zero);
        if package_allows || settings.may_score_zero.covers_all() {
            Self::Passes
        } else {
            Self::Fails
        }
    }

    /// Turns a score of 0 or less into WA, if `self` is `Fails`.
    pub(super) fn applied_to(self, finding: Finding) -> Finding {
        let (Self::Fails, true, Some(points)) = (self, finding.scores_nothing(), finding.points)
        else {
            return finding;
        };
        let mut failure = Finding::new(Verdict::WrongAnswer, finding.detail);
        failure.add(&format!(
            "it scored {}; if that is no failure, set `may-score-zero` in {SETTINGS_FILE}:",
            Points(points)
        ));
        failure.add("\"samples\" if the samples give no points, or \"all\" if lower is better");
        failure
    }
}

/// Returns whether a test counts as a sample for `may-score-zero`. A test in the solution's own
/// samples folder counts, and any other test counts if a part of its name starts with `sample` or
/// `example`.
///
/// The exception is an input that `stress` saved. If that input could score 0 as a sample, `test`
/// would not reproduce the failure that `stress` found.
fn is_sample(test: &Test, solution: &Solution) -> bool {
    let name = test.name.to_lowercase();
    if is_own(test, solution) {
        return !name.starts_with(STRESS_PREFIX);
    }
    name.split('/').any(|part| part.starts_with("sample") || part.starts_with("example"))
}

/// Returns whether a test is in the solution's own samples folder.
fn is_own(test: &Test, solution: &Solution) -> bool {
    test.is_in(&solution.target.samples_dir())
}

/// A score that is displayed with its unit, as in "60.5 points".
pub struct Points(pub f64);

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Fifteen digits hide the error of a sum such as 0.1 + 0.2.
        let rounded: f64 = format!("{:.14e}", self.0).parse().map_err(|_| fmt::Error)?;
        // An empty sum is -0, and adding 0 drops that sign.
        write!(f, "{} point{}", rounded + 0.0, if rounded == 1.0 { "" } else { "s" })
    }
}
