//! Chooses how output is judged in a Kattis package: by its own validator, or by the default rules.

use super::super::{can_start, command, in_words, note, Listing, Package, ProvidedSettings};
use super::manifest::{words, DOMJUDGE, PROBLEM};
use super::ProblemConfig;
use crate::project::{Stored, Tolerance};
use crate::suite::listing::{has_ending, is_hidden};
use crate::text::printable;
use anyhow::{bail, ensure, Context, Result};
use oj_bundler::Compare;
use std::path::{Path, PathBuf};

/// The command-line arguments for the output validator.
#[derive(Clone, Default)]
pub struct Flags {
    pub words: Vec<String>,
    /// The package's files that the arguments come from, for messages.
    pub files: Vec<String>,
}

impl Flags {
    pub fn new(words: Vec<String>, file: &str) -> Self {
        let files = Vec::from_iter((!words.is_empty()).then(|| file.into()));
        Self { words, files }
    }

    fn followed_by(self, more: Self) -> Self {
        Self { words: [self.words, more.words].concat(), files: [self.files, more.files].concat() }
    }
}

/// Sets the checker, the interactor or the comparison in `provided`. If the package's way of
/// judging is not supported, sets `unsupported_jury` to the reason instead.
pub fn choose(
    package: &Package,
    problem: &ProblemConfig,
    flags_of_tests: Flags,
    listing: &mut Listing,
    provided: &mut ProvidedSettings,
) -> Result<()> {
    let mut flags = Flags::new(words(problem.get("/validator_flags")), PROBLEM);
    if flags.words.is_empty() {
        flags = Flags::new(problem.in_ini("special_compare_args"), DOMJUDGE);
    }
    let flags = flags.followed_by(flags_of_tests);
    let is_interactive = problem.is("interactive");
    let is_custom = problem.is("custom") || is_interactive;
    // A legacy package may contain a validator that it does not use, so there `problem.yaml` must
    // ask for it.
    let mut validators = in_newer_place(package, listing)?;
    if validators.is_empty() && (is_custom || !problem.is_legacy()) {
        validators = in_older_place(package, listing)?;
    }

    // `run` and `compare` are DOMjudge's default scripts. Any other script is on its server, and
    // the package must have a validator to use instead.
    let script = |key: &str| {
        let name = problem.in_ini(key).join(" ");
        let is_special = !name.is_empty() && key.strip_prefix("special_") != Some(&name);
        let name = printable(&name);
        is_special.then(|| format!("`{key}` in {DOMJUDGE} names `{name}`, a script on its server"))
    };
    let lacking_run = script("special_run").filter(|_| !is_interactive || validators.is_empty());
    let lacking_compare = script("special_compare").filter(|_| validators.is_empty());
    provided.unsupported_jury = match (lacking_run.or(lacking_compare), &validators[..]) {
        (Some(reason), _) => Some(reason),
        (None, []) if !is_custom => {
            read_default_flags(&flags.words, &mut provided.settings)
                .with_context(|| format!("bad validator flags in {}", flags.files.join(" or ")))?;
            None
        }
        (None, []) if problem.yaml.is_none() => {
            Some("its samples show an interactive problem, and it has no output validator".into())
        }
        (None, []) => Some("problem.yaml asks for its own output validator, and has none".into()),
        (None, [validator]) if !can_start(&package.path(validator)) => {
            Some(format!("{} has no program in a supported language", in_words(validator)))
        }
        (None, [validator]) => {
            package.has(validator, listing)?;
            let program = problem.constants.put_into_program(&package.path(validator), listing)?;
            let Stored { checker, interactor, .. } = &mut provided.settings;
            let setting = if is_interactive { interactor } else { checker };
            *setting = Some(command(&program, &flags.words)?);
            None
        }
        (None, _) => Some("several validators in output_validators are not supported".into()),
    };
    Ok(())
}

/// Finds the validator in `output_validator`. That folder is the program, unless it holds nothing
/// but one subfolder, which is then the program.
fn in_newer_place(package: &Package, listing: &Listing) -> Result<Vec<PathBuf>> {
    let folder = Path::new("output_validator");
    Ok(match &entries(package, folder, listing)?[..] {
        [] => Vec::new(),
        [only] if package.path(only).is_dir() => vec![only.clone()],
        _ => vec![folder.into()],
    })
}

/// Finds the validators in `output_validators`. Each entry is a program, except headers and notes.
fn in_older_place(package: &Package, listing: &Listing) -> Result<Vec<PathBuf>> {
    let folder = Path::new("output_validators");
    // Record the folder itself, since a new file in it changes what runs.
    note(&package.path(folder), listing)?;
    let mut found = entries(package, folder, listing)?;
    found.retain(|path| !has_ending(path, "h hpp md txt"));
    Ok(found)
}

/// Lists a folder's entries that are not hidden, relative to the package's root. The folder need
/// not exist.
fn entries(package: &Package, folder: &Path, listing: &Listing) -> Result<Vec<PathBuf>> {
    if !package.has(folder, listing)? || !package.path(folder).is_dir() {
        return Ok(Vec::new());
    }
    let entries = package.path(folder).read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| format!("cannot read {}", in_words(folder)))?;
    let names = entries.iter().map(|entry| entry.file_name());
    Ok(names.filter(|name| !is_hidden(name)).map(|name| folder.join(name)).collect())
}

/// Turns the flags of Kattis's default validator into comparison settings. With no flags, it
/// compares words and ignores letter case.
fn read_default_flags(flags: &[String], settings: &mut Stored) -> Result<()> {
    (settings.compare, settings.ignore_case) = (Some(Compare::Words), Some(true));
    let mut flags = flags.iter().flat_map(|it| it.split_whitespace());
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => settings.ignore_case = Some(false),
            "space_change_sensitive" => settings.compare = Some(Compare::Exact),
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let error = flags.next().and_then(|it| it.parse::<f64>().ok());
                let error = error.filter(|it| it.is_finite() && *it >= 0.0);
                let error = error.with_context(|| format!("`{flag}` needs a number from 0 up"))?;
                let tolerance = settings.split_tolerance.get_or_insert(Tolerance::of(0.0));
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = error;
                }
                if flag != "float_absolute_tolerance" {
                    ensure!(error < 1.0, "`{flag} {error}` accepts almost any number");
                    tolerance.relative = error;
                }
            }
            _ => bail!("the validator flag `{}` is not supported", printable(flag)),
        }
    }
    ensure!(
        settings.compare == Some(Compare::Words) || settings.split_tolerance.is_none(),
        "`space_change_sensitive` together with a tolerance is not supported"
    );
    Ok(())
}
