//! Prints the summary after a solution's tests, and decides whether the solution has passed.

use super::tally::{is_fault, Counts, Tally};
use crate::caveats::Caveats;
use crate::judge::{Points, TestStatus};
use crate::project::{Settings, Solution};
use crate::suite::samples;
use crate::terminal::say;
use crate::text::{printable, shown};
use anyhow::{bail, ensure, Result};
use unicode_width::UnicodeWidthStr;

/// No summary is printed if there are at most this many tests and none failed.
const FEW_TESTS: usize = 10;

const LINE_WIDTH: usize = 100;

/// Prints the summary if it is needed, and returns the caveats for the last line. Fails unless
/// every test that can be judged has passed.
pub fn conclude(solution: &Solution, tally: &Tally) -> Result<Caveats> {
    let mut caveats = Caveats::default();
    if tally.spaces_may_matter {
        caveats.add("trailing spaces not judged");
        let dir = solution.target.samples_dir();
        let name = samples::free_name(&dir, "");
        say(format_args!(
            "note: trailing spaces were not judged, as Competitive Companion and archives strip \
             them;\n  to judge them, copy a sample from the problem's page into {} and {name}.out",
            shown(&dir.join(format!("{name}.in")))
        ));
    }
    if tally.digits_may_matter {
        caveats.add_last_digits();
    }
    if (tally.faults() > 0 && tally.total > 1) || tally.total > FEW_TESTS {
        show(tally);
    }
    let mut unanswered = Caveats::default();
    match tally.all.of(|status| status == TestStatus::NoAnswer) {
        0 => {}
        number => unanswered.add(format!("{} with no answer", tally.count(number))),
    }
    ensure_passed(&solution.name, tally, &unanswered)?;
    Ok(caveats.join(unanswered).join(Caveats::of_stderr(tally.stderr_bytes)))
}

/// Describes a pass, as in "passed 3 samples".
pub fn success(tally: &Tally) -> String {
    let passed = tally.count(tally.all.of(TestStatus::is_pass));
    match tally.all.points {
        Some(points) => format!("scored {} on {passed}", Points(points)),
        None => format!("passed {passed}"),
    }
}

/// Fails if a test or a helper failed, if a checker is missing, or if no test could be judged.
fn ensure_passed(name: &str, tally: &Tally, unanswered: &Caveats) -> Result<()> {
    let failed = tally.all.of(TestStatus::is_failure);
    let judged = failed + tally.all.of(TestStatus::is_pass);
    let failure =
        (failed > 0).then(|| format!("{name} failed {failed} of {}", tally.count(judged)));
    let broken = tally.failed.iter().find_map(|(status, _)| match status {
        TestStatus::HelperFailed(role) => Some(role),
        _ => None,
    });
    match (failure, broken) {
        (Some(failure), Some(role)) => {
            bail!("{failure}, and the {role} failed on another{unanswered}")
        }
        (Some(failure), None) => bail!("{failure}{unanswered}"),
        (None, Some(role)) => {
            bail!("the {role} failed, so {name} was not fully judged{unanswered}")
        }
        (None, None) => {
            ensure!(
                tally.all.of(|status| status == TestStatus::NeedsChecker) == 0,
                "{name} was not fully judged: {}",
                Settings::need_for_checker(name)
            );
            ensure!(judged > 0, "{name} was not judged: no {} has a .out file", tally.noun());
        }
    }
    Ok(())
}

fn show(tally: &Tally) {
    let not_run = match tally.total - tally.ran() {
        0 => String::new(),
        number => format!("; {number} did not run"),
    };
    say(format_args!("summary: {}{not_run}", in_words(&tally.all)));
    for &(status, _) in tally.all.statuses.iter().filter(|(status, _)| is_fault(*status)) {
        let alike = tally.failed.iter().filter(|(other, _)| *other == status);
        show_list(&format!("  {}:", status.code()), alike.map(|(_, name)| printable(name)));
    }
    if tally.folders.iter().any(|(folder, _)| !folder.is_empty()) {
        for (folder, counts) in &tally.folders {
            let folder = if folder.is_empty() { "." } else { folder };
            say(format_args!("  {}/: {}", printable(folder), in_words(counts)));
        }
    }
    if let Some(it) = &tally.slowest {
        say(format_args!("  slowest: {}, {} ms", printable(&it.name), it.amount.as_millis()));
    }
    if let Some(it) = &tally.largest {
        say(format_args!("  largest: {}, {} KB", printable(&it.name), it.amount / 1024));
    }
}

/// Formats the counts, as in "40 AC, 3 WA".
fn in_words(counts: &Counts) -> String {
    let statuses =
        counts.statuses.iter().map(|(status, count)| format!("{count} {}", status.code()));
    let points = counts.points.map(|points| Points(points).to_string());
    Vec::from_iter(statuses.chain(points)).join(", ")
}

/// Prints `title` and the names, separated by commas and wrapped at [`LINE_WIDTH`].
fn show_list(title: &str, names: impl Iterator<Item = String>) {
    let mut line = title.to_string();
    for (index, name) in names.enumerate() {
        if index > 0 {
            line.push(',');
            if line.width() + name.width() >= LINE_WIDTH {
                say(std::mem::replace(&mut line, "   ".into()));
            }
        }
        line += &format!(" {name}");
    }
    say(line);
}
