//! Measures how much more peak memory a program uses than the write floor, which only prints the
//! same number of bytes.

use super::solutions::{build, usage, FLOOR, LIMITS};
use super::{alternate, median};
use anyhow::{ensure, Result};
use oj_judge::internal::{Job, Usage};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A `main` that allocates 16 MiB before it calls the program's own. A program's measured peak is
/// never below the memory of the process that started it, which is more than the floor needs.
/// Adding the same large block to both programs lifts them above that.
const BALLAST: &str = "
fn main() -> impl std::process::Termination {
    let _ballast = std::hint::black_box(vec![1u8; 16 << 20]);
    own_main()
}";

pub struct Meter<'a> {
    rustc: &'a Path,
    dir: TempDir,
    floor: PathBuf,
}

impl<'a> Meter<'a> {
    /// Builds the floor. Fails if the measurement cannot detect a buffer that is 960 KiB larger,
    /// since the memory targets could then never be missed.
    pub fn new(rustc: &'a Path) -> Result<Self> {
        let dir = tempfile::tempdir()?;
        let floor = build(rustc, &dir.path().join("floor"), &with_ballast(FLOOR))?;
        let meter = Self { rustc, dir, floor };
        let extra = meter.extra_kib(&FLOOR.replace("1 << 16", "1 << 20"), b"1048576")?;
        ensure!(
            extra > 768.0,
            "memory cannot be measured well enough here: 960 KiB more shows as {extra:.0}"
        );
        Ok(meter)
    }

    /// Returns the median of how many KiB more than the floor `source` uses on `input`.
    pub fn extra_kib(&self, source: &str, input: &[u8]) -> Result<f64> {
        let program = build(self.rustc, &self.dir.path().join("program"), &with_ballast(source))?;
        let job = Job::new(&program, input, LIMITS)?;
        usage(&job)?;
        let floor = Job::new(&self.floor, job.stdout()?.len().to_string().as_bytes(), LIMITS)?;
        let pairs = alternate(21, || usage(&job), || usage(&floor))?;
        let kib = |usage: Usage| usage.peak_bytes.unwrap_or(0) as f64 / 1024.0;
        Ok(median(&pairs, |pair| kib(pair.subject) - kib(pair.baseline)))
    }
}

fn with_ballast(source: &str) -> String {
    source.replacen("fn main()", "fn own_main()", 1) + BALLAST
}
