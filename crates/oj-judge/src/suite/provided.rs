//! Merges the settings that come with tests into the user's settings. The user's own always win.

use crate::project::{FileName, HelperSpec, Stored, Tolerance, SETTINGS_FILE};
use crate::terminal::tool;
use crate::text::printable;
use anyhow::{bail, Context, Result};
use oj_bundler::Compare;
use std::path::Path;

/// The settings that a package, or cargo-compete's file, provides with its tests.
#[derive(Default)]
pub struct ProvidedSettings {
    /// The name in messages of the package or file that the settings come from.
    pub source: String,
    pub settings: Stored,
    /// Why the source's checker or interactor cannot be used. This is an error unless the user has
    /// set their own.
    pub unsupported_jury: Option<String>,
    /// Other things that the user should know about the source.
    pub remarks: Vec<String>,
}

/// Descriptions of the settings that were taken, and of those that lost to the user's own.
#[derive(Default)]
struct MergeLog {
    taken: Vec<String>,
    declined: Vec<String>,
}

impl ProvidedSettings {
    /// Fills in the settings that `own` lacks. Returns a line for the user that says what was
    /// taken.
    pub fn merge_into(self, own: &mut Stored) -> Result<String> {
        let Self { source, settings: theirs, unsupported_jury, remarks } = self;
        theirs.validate().with_context(|| format!("cannot use {source}"))?;
        let mut log = MergeLog::default();
        let lacks_time = own.time_limit_seconds.or(theirs.time_limit_seconds).is_none();
        log.take(&mut own.time_limit_seconds, theirs.time_limit_seconds, |it| format!("{it} s"));
        log.take(&mut own.memory_limit_mb, theirs.memory_limit_mb, |it| format!("{it} MB"));
        log.take(&mut own.compare, theirs.compare, |it| format!("comparison {}", in_words(*it)));
        log.take(&mut own.ignore_case, theirs.ignore_case, |&is_ignored| {
            if is_ignored { "any letter case" } else { "exact letter case" }.into()
        });
        // The user's `tolerance` is one number for both bounds, and wins over a split one.
        let mut tolerance = own.tolerance.map(Tolerance::of).or(own.split_tolerance);
        log.take(&mut tolerance, theirs.split_tolerance, |it| format!("tolerance {it}"));
        own.split_tolerance = tolerance;
        let from = |file: &FileName| format!("input from {}", file.as_str());
        log.take(&mut own.input_file, theirs.input_file, from);
        let to = |file: &FileName| format!("output to {}", file.as_str());
        log.take(&mut own.output_file, theirs.output_file, to);
        own.is_special_judge |= theirs.is_special_judge;
        own.interactive = own.interactive.or(theirs.interactive);
        own.may_score_zero = own.may_score_zero.or(theirs.may_score_zero);

        // A checker and an interactor share one `checker-style`. So if the user has set either,
        // neither of the source's is used.
        let jury = [("checker", &theirs.checker), ("interactor", &theirs.interactor)];
        let jury = jury
            .into_iter()
            .filter_map(|(role, it)| Some(format!("the {role} {}", file_of(it.as_ref()?))));
        if own.checker.is_some() || own.interactor.is_some() {
            log.declined.extend(jury);
        } else if let Some(reason) = unsupported_jury {
            bail!(
                "cannot use {source}: {reason}; set `checker` or `interactor` in {SETTINGS_FILE}, \
                 or start one with `{tool} init checker` or `{tool} init interactor`",
                tool = tool()
            );
        } else {
            log.taken.extend(jury);
            // The source's style wins here. The user's may be meant for `--checker`, and would pass
            // this checker its files in the wrong order.
            own.checker_style = theirs.checker_style.or(own.checker_style);
            (own.checker, own.interactor) = (theirs.checker, theirs.interactor);
        }

        let MergeLog { taken, declined } = log;
        let taken = if taken.is_empty() { "nothing".into() } else { taken.join(", ") };
        let mut parts = vec![format!("took from {source}: {taken}")];
        if !declined.is_empty() {
            parts.push(format!("your own settings win over {}", declined.join(", ")));
        }
        parts.extend(lacks_time.then(|| "it names no time limit".into()));
        parts.extend(own.lacks_checker().then(|| "it needs a checker, and has none".into()));
        parts.extend(remarks);
        Ok(parts.join("; "))
    }
}

impl MergeLog {
    /// Takes one setting unless the user has a different value, and logs which happened.
    fn take<T: PartialEq>(
        &mut self,
        own: &mut Option<T>,
        theirs: Option<T>,
        words: impl Fn(&T) -> String,
    ) {
        let Some(theirs) = theirs else { return };
        if own.as_ref().is_some_and(|own| *own != theirs) {
            self.declined.push(words(&theirs));
        } else {
            self.taken.push(words(&theirs));
            *own = Some(theirs);
        }
    }
}

fn in_words(compare: Compare) -> &'static str {
    match compare {
        Compare::Exact => "byte for byte",
        Compare::WordsByLine => "by the words of each line",
        _ => "by words",
    }
}

/// Describes a package's helper by its file name and its flags.
fn file_of(naming: &HelperSpec) -> String {
    let words = match naming {
        HelperSpec::Text(text) => std::slice::from_ref(text),
        HelperSpec::Words(words) => words,
        HelperSpec::Archived(program) => {
            return printable(&program.path.file_name().unwrap_or_default().to_string_lossy())
        }
    };
    let name = words.first().and_then(|path| Path::new(path).file_name()?.to_str());
    Vec::from_iter(name.into_iter().chain(words.iter().skip(1).map(String::as_str))).join(" ")
}
