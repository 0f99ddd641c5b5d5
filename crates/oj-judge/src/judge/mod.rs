//! Gives one run of a program the verdict that its judge would.

mod cause;
mod compare;
mod difference;
mod ending;
mod lines;
mod trimmed;
mod verdict;
mod words;

pub use trimmed::without_trailing_spaces;
pub use verdict::Verdict;

use crate::process::{Job, Limits, Program, Usage};
use crate::project::Settings;
use crate::store::samples::Sample;
use crate::text::excerpt;
use anyhow::Result;
use std::time::Duration;

/// Judges runs of one solution.
pub struct Referee<'a> {
    pub program: &'a Program,
    pub settings: &'a Settings,
}

/// Whether a sample's lines end as the judge's do.
#[derive(Clone, Copy, PartialEq)]
pub enum LineEnds {
    Exact,
    /// Competitive Companion has removed their trailing spaces.
    Trimmed,
}

pub struct Judgement {
    /// `None` if the program ran well, but the sample has no expected output.
    pub verdict: Option<Verdict>,
    pub usage: Usage,
    /// Indented lines that explain the verdict.
    pub detail: Option<String>,
    /// Whether an exact sample might have given another verdict.
    pub spaces_may_matter: bool,
}

/// A verdict with its reason.
struct Finding {
    verdict: Verdict,
    detail: String,
}

impl Referee<'_> {
    pub fn judge(&self, sample: &Sample, ends: LineEnds) -> Result<Judgement> {
        let limits = self.limits(sample, ends);
        let job = Job::new(self.program.clone(), &sample.input, limits)?;
        let outcome = job.run()?;
        let mut judgement = Judgement {
            verdict: None,
            usage: outcome.usage,
            detail: None,
            spaces_may_matter: false,
        };
        let finding = match (ending::find(&job, &outcome, limits, self.settings)?, &sample.expected)
        {
            (Some(finding), _) => Some(finding),
            (None, None) => {
                return Ok(Judgement { detail: Some(excerpt(&job.stdout()?)), ..judgement })
            }
            (None, Some(expected)) if ends == LineEnds::Exact => {
                compare::compare(expected, &job.stdout()?, self.settings)
            }
            (None, Some(expected)) => {
                let output = job.stdout()?;
                let finding = trimmed::compare(expected, &output, self.settings);
                judgement.spaces_may_matter =
                    finding.is_none() && trimmed::may_matter(expected, &output, self.settings);
                finding
            }
        };
        judgement.verdict = Some(finding.as_ref().map_or(Verdict::Accepted, |it| it.verdict));
        judgement.detail = finding.map(|finding| finding.detail);
        Ok(judgement)
    }

    fn limits(&self, sample: &Sample, ends: LineEnds) -> Limits {
        let cpu = Duration::from_secs_f64(self.settings.time_limit_seconds);
        let spare = match ends {
            LineEnds::Exact => 64 << 10,
            LineEnds::Trimmed => 16 << 20,
        };
        Limits {
            cpu,
            // The extra second is for a busy machine; a program that sleeps is still stopped.
            wall: cpu + Duration::from_secs(1),
            memory_bytes: u64::from(self.settings.memory_limit_mb) << 20,
            output_bytes: match &sample.expected {
                Some(expected) => 4 * expected.len() as u64 + spare,
                None => 256 << 20,
            },
        }
    }
}
