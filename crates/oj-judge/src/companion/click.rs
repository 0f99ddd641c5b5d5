//! Parses a problem that Competitive Companion sent, and stores it in the project.

use crate::judge::without_trailing_spaces;
use crate::project::{note_arrival, older_format};
use crate::project::{Address, FileName, Settings, Stored, SETTINGS_FILE};
use crate::store::{edit, settings_of, LastClick, Layout, SolutionPaths};
use crate::suite::samples::{self, Sample};
use crate::text::{count, printable, shown};
use anyhow::{ensure, Context, Result};
use oj_bundler::Judges;
use serde::Deserialize;
use std::fs;
use std::path::Path;

const LONGEST_URL: usize = 4096;

/// A received problem whose settings have been validated.
pub struct Received {
    message: Message,
    settings: Stored,
}

/// An id that is shared by all the problems from one click on a contest's page.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Batch(String);

/// The result of storing a problem.
pub struct Arrival {
    pub effect: Effect,
    /// A description for the user, which is also the text of the HTTP reply.
    pub summary: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Created,
    /// The solution already existed, and got new samples or settings.
    Changed,
    None,
}

/// The JSON body that the extension sends.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    name: String,
    url: String,
    /// The time limit in milliseconds.
    time_limit: Option<f64>,
    /// The memory limit in megabytes.
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    interactive: Option<bool>,
    input: Option<Stream>,
    output: Option<Stream>,
    /// Any JSON is accepted here, so that an odd batch does not get the problem refused.
    #[serde(default)]
    batch: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Stream {
    File {
        #[serde(rename = "fileName")]
        name: FileName,
    },
    #[serde(other)]
    Standard,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

impl Received {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let message: Message = serde_json::from_slice(json)
            .context("the body is not a problem in Competitive Companion's JSON")?;
        ensure!(message.url.len() <= LONGEST_URL, "the URL is over {LONGEST_URL} bytes");
        // The extension sends null or 0 for a limit that it could not read.
        let given = |limit: Option<f64>| limit.filter(|&limit| limit != 0.0);
        let file = |stream: &Option<Stream>| match stream {
            Some(Stream::File { name }) => Some(name.clone()),
            Some(Stream::Standard) | None => None,
        };
        let settings = Stored {
            input_file: file(&message.input),
            output_file: file(&message.output),
            interactive: message.interactive.filter(|&is_interactive| is_interactive),
            time_limit_seconds: given(message.time_limit).map(|limit| limit / 1000.0),
            memory_limit_mb: given(message.memory_limit).map(|limit| limit.ceil() as u32),
            ..Stored::default()
        };
        let valid = settings.validate();
        valid.with_context(|| {
            format!("{:.200} came with a bad limit or file", printable(&message.url))
        })?;
        Ok(Self { message, settings })
    }

    pub fn batch(&self) -> Option<Batch> {
        self.message.batch.get("id").map(|id| Batch(id.to_string()))
    }

    pub fn url(&self) -> &str {
        &self.message.url
    }

    /// Returns where the problem's solution is, or where it will be created.
    pub fn locate(&self, layout: &Layout) -> Result<SolutionPaths> {
        layout.locate(&self.address(layout)?)
    }

    fn address(&self, layout: &Layout) -> Result<Address> {
        let mut address = Address::of_url(self.url(), &layout.judges()?)?;
        address.title = Some(self.title());
        Ok(address)
    }

    fn title(&self) -> String {
        format!("{:.200}", self.message.name)
    }

    /// Creates the solution if it is missing, and stores the settings and the samples. Settings
    /// that the user has edited are kept.
    pub fn store(&self, layout: &Layout, paths: &SolutionPaths) -> Result<Arrival> {
        let (title, address) = (self.title(), self.address(layout)?);
        let Stored { judge, url, compare, .. } = settings_of(&address);
        let sent =
            Stored { judge, url, compare, title: Some(title.clone()), ..self.settings.clone() };
        let (dir, settings_path) = (&paths.samples_dir, paths.samples_dir.join(SETTINGS_FILE));
        let (is_new, old_text) = (!paths.source.exists(), fs::read(&settings_path).ok());

        let last = last_click(paths, &sent, &layout.judges()?)?;
        let unedited = last.without_edits(&sent, &Stored::read(dir)?, &paths.settings()?);
        if is_new {
            layout.create(paths, &unedited)?;
        } else {
            edit::store_settings(dir, &unedited)?;
        }
        note_arrival(&layout.repository, &paths.name, is_new.then_some(&paths.source));
        let mut last = last.followed_by(&sent);
        last.save(dir)?;
        let mut notes = Vec::new();
        let added = self.add_samples(dir, address.judge(), &mut last, &mut notes)?;
        last.save(dir)?;

        let (effect, action) = if is_new {
            (Effect::Created, format!("created {}", shown(&paths.source)))
        } else if fs::read(&settings_path).ok() != old_text {
            (Effect::Changed, format!("updated {}", shown(&settings_path)))
        } else if added > 0 {
            (Effect::Changed, format!("added to {}", shown(dir)))
        } else {
            (Effect::None, format!("nothing changed in {}", paths.name))
        };
        let stored = paths.settings()?;
        notes.extend(remarks(&paths.name, &sent, &stored));
        let notes: String = notes.iter().map(|note| format!("\n  note: {note}")).collect();
        let summary = format!(
            "{action} ({}): {} s, {} MB, {}{notes}",
            printable(&title),
            stored.seconds(),
            stored.megabytes(),
            count(added, "new sample"),
        );
        Ok(Arrival { effect, summary })
    }

    /// Saves the samples that are new, and returns their number.
    ///
    /// No file is overwritten, since it may be the user's work. A sample that an earlier click sent
    /// and that is now missing is not added again, since the user has deleted it.
    fn add_samples(
        &self,
        dir: &Path,
        judge: Option<&str>,
        last: &mut LastClick,
        notes: &mut Vec<String>,
    ) -> Result<usize> {
        let mut known = samples::saved_in(dir)?;
        let before = known.len();
        for test in &self.message.tests {
            let input = samples::clean(test.input.as_bytes())?;
            let expected = samples::clean(test.output.as_bytes())?;
            let is_new = last.add_sample(&input, &expected);
            let twins: Vec<_> = known.iter().filter(|sample| sample.input == input).collect();
            let mut answers = twins.iter().filter_map(|twin| twin.expected.as_deref());
            // The user may have saved the same sample with its trailing spaces.
            if answers.any(|it| without_trailing_spaces(it) == without_trailing_spaces(&expected)) {
                continue;
            }
            // If the user has edited a sample's output, the page's version is added beside it, but
            // only once for each edit.
            let mut answers = twins.iter().filter_map(|twin| twin.expected.as_deref());
            if !answers.any(|edited| last.add_sample(&input, edited)) && !is_new {
                continue;
            }
            let name = samples::free_name(dir, &samples::received_prefix(judge));
            if let Some(twin) = twins.iter().find(|twin| twin.expected.is_some()) {
                let twin = printable(&twin.name);
                notes.push(format!("{twin} has the input of {name}, but another output"));
            }
            let sample = Sample { name, input, expected: Some(expected) };
            sample.save(dir)?;
            known.push(sample);
        }
        Ok(known.len() - before)
    }
}

/// Returns the record of the problem's last click. Without one, all the stored settings count as
/// the user's, except the placeholder limits of an older file that has never had a click.
fn last_click(paths: &SolutionPaths, sent: &Stored, judges: &Judges) -> Result<LastClick> {
    let dir = &paths.samples_dir;
    if let Some(last) = LastClick::read(dir) {
        return Ok(last);
    }
    let stored = Stored::read(dir)?;
    let was_received = stored.title == sent.title
        || stored.time_limit_seconds.is_some()
            && samples::saved_in(dir)?.iter().any(|sample| sample.is_received(judges));
    let has_placeholders = older_format::is_in(dir) && !was_received;
    Ok(if has_placeholders { LastClick::of_default_limits() } else { LastClick::default() })
}

/// Returns notes for the user about the problem's settings, such as a limit that differs from the
/// page's.
fn remarks(name: &str, sent: &Stored, stored: &Stored) -> Vec<String> {
    let mut notes = Vec::new();
    let (seconds, megabytes) = (stored.seconds(), stored.megabytes());
    match sent.time_limit_seconds {
        None => {
            let which = if seconds == Settings::DEFAULT_SECONDS { "default" } else { "stored" };
            notes.push(format!("no time limit came with it, so it has the {which} {seconds} s"));
        }
        Some(theirs) if theirs != seconds => {
            notes.push(format!("your time limit of {seconds} s stays; the page says {theirs} s"));
        }
        Some(_) => {}
    }
    match sent.memory_limit_mb {
        None => {
            let which = if megabytes == Settings::DEFAULT_MEGABYTES { "default" } else { "stored" };
            notes.push(format!(
                "no memory limit came with it, so it has the {which} {megabytes} MB"
            ));
        }
        Some(theirs) if theirs != megabytes => {
            notes.push(format!(
                "your memory limit of {megabytes} MB stays; the page says {theirs} MB"
            ));
        }
        Some(_) => {}
    }
    if sent.judge.is_none() {
        notes.push("the site is not a known judge, so output is compared by words".into());
    }
    if let Some(name) = &stored.input_file {
        notes.push(format!("the program must read {}", name.as_str()));
    }
    if let Some(name) = &stored.output_file {
        notes.push(format!("the program must write {}", name.as_str()));
    }
    if stored.lacks_interactor() {
        notes.push(Settings::need_for_interactor(name));
    }
    notes
}
