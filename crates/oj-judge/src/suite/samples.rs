//! Reads and saves a problem's samples, the `NAME.in` and `NAME.out` files in its samples folder.

use super::pairing::read_name;
use crate::files::create_file;
use crate::project::safe_name;
use crate::text::{printable, shown};
use anyhow::{ensure, Context, Result};
use encoding_rs::{Encoding, UTF_8};
use oj_bundler::paths::check_new_name;
use oj_bundler::Judges;
use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

/// The prefix of the names of the samples that `stress` saves.
pub const STRESS_PREFIX: &str = "stress-";

pub struct Sample {
    pub name: String,
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
}

/// Reads the samples that are saved as `NAME.in` directly in `dir`. Callers use this to avoid
/// saving a sample twice.
pub fn saved_in(dir: &Path) -> Result<Vec<Sample>> {
    let read_sample = |input: PathBuf| {
        let name = input.file_stem().unwrap_or_default().to_string_lossy().into();
        let sample = Sample { name, input: read(&input)?, expected: None };
        let (_, answer) = sample.paths(dir);
        Ok(Sample { expected: answer.exists().then(|| read(&answer)).transpose()?, ..sample })
    };
    inputs_in(dir).into_iter().map(read_sample).collect()
}

pub fn inputs_in(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    let shown = entries.filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
    let is_input = |path: &PathBuf| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("in")) && path.is_file()
    };
    let mut paths: Vec<_> = shown.map(|it| it.path()).filter(is_input).collect();
    paths.sort();
    paths
}

/// How far the trailing spaces in a test's answer can be trusted to match the judge's.
#[derive(Clone, Copy, PartialEq)]
pub enum LineEnds {
    Exact,
    /// Competitive Companion or an archive may have removed trailing spaces.
    Trimmed,
    /// An archive's correct solution printed the answer. Its trailing spaces may differ from the
    /// judge's, and it may round a decimal the other way.
    Computed,
}

impl Sample {
    /// Saves the sample's files, or none of them if that fails. Fails if the name is taken.
    pub fn save(&self, dir: &Path) -> Result<()> {
        let (input_path, expected_path) = self.paths(dir);
        let create = || {
            ensure_free(dir, &self.name)?;
            let Some(expected) = &self.expected else {
                return create_file(&input_path, &self.input);
            };
            // The input is written last, since an answer alone is not a sample.
            create_file(&expected_path, expected)?;
            create_file(&input_path, &self.input)
                .inspect_err(|_| drop(fs::remove_file(&expected_path)))
        };
        create().with_context(|| format!("cannot add a sample to {}", shown(dir)))
    }

    /// Returns a warning for each of the sample's files that is not UTF-8 text. Such a sample still
    /// runs, since the bytes may be intended.
    pub fn encoding_faults(&self, dir: &Path) -> Vec<String> {
        let (input_path, expected_path) = self.paths(dir);
        self.encoding_faults_at(&input_path, &expected_path)
    }

    /// Like `encoding_faults`, but the warnings name the given paths.
    pub fn encoding_faults_at(&self, input_path: &Path, expected_path: &Path) -> Vec<String> {
        let files = [(input_path, Some(&self.input)), (expected_path, self.expected.as_ref())];
        let describe = |(path, text): (&Path, Option<&Vec<u8>>)| {
            let (path, fault) = (printable(&shown(path)), encoding_fault(text?)?);
            Some(format!("{path} is not UTF-8 text: {fault}; save it as UTF-8"))
        };
        files.into_iter().filter_map(describe).collect()
    }

    /// Returns the paths of the input and of the expected output. An existing file with an
    /// upper-case extension is found too.
    pub fn paths(&self, dir: &Path) -> (PathBuf, PathBuf) {
        let path = |extension: &str| {
            let file = |extension: &str| dir.join(format!("{}.{extension}", self.name));
            let spellings = [file(extension), file(&extension.to_uppercase())];
            spellings.into_iter().find(|path| path.exists()).unwrap_or(file(extension))
        };
        (path("in"), path("out"))
    }

    /// Returns whether the name shows that the sample came from Competitive Companion, which trims
    /// every line.
    pub fn is_received(&self, judges: &Judges) -> bool {
        is_received(&self.name, judges)
    }
}

/// Fails if the user may not give this name to a new sample.
pub fn check_name(dir: &Path, name: &str, judges: &Judges) -> Result<()> {
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it));
    ensure!(
        is_plain && name.starts_with(char::is_alphanumeric),
        "{name:?} cannot be a sample's name; start with a letter or a digit, \
         and use only those, `-`, `_` and `.`"
    );
    check_new_name(name)?;
    ensure!(!is_received(name, judges), "names such as {name} are for received samples");
    ensure_free(dir, name)
}

/// Returns whether a name has the form that received samples get, such as `boj-1`.
pub fn is_received(name: &str, judges: &Judges) -> bool {
    let mut prefixes = judges.names().map(Some).chain([None]).map(received_prefix);
    prefixes.any(|prefix| name.strip_prefix(&prefix).is_some_and(|it| it.parse::<u32>().is_ok()))
}

fn ensure_free(dir: &Path, name: &str) -> Result<()> {
    ensure!(!is_taken(dir, name), "there is a sample named {name} already; nothing was changed");
    Ok(())
}

/// Returns the prefix of the names of samples that are received from a judge, such as `boj-`.
pub fn received_prefix(judge: Option<&str>) -> String {
    format!("{}-", safe_name(&judge.unwrap_or("web").to_lowercase()))
}

/// Returns `prefix` followed by the first number that no sample in `dir` uses.
pub fn free_name(dir: &Path, prefix: &str) -> String {
    let mut number = 1;
    while is_taken(dir, &format!("{prefix}{number}")) {
        number += 1;
    }
    format!("{prefix}{number}")
}

/// Converts text to the form that a judge has: UTF-8 with no byte-order mark, and LF after every
/// line.
pub fn clean(bytes: &[u8]) -> Result<Vec<u8>> {
    let decoded = decode(bytes).context("it is UTF-16 that is damaged; save it as UTF-8")?;
    let mut text = Vec::with_capacity(decoded.len() + 1);
    if decoded.contains(&b'\r') {
        for (at, &byte) in decoded.iter().enumerate() {
            match byte {
                b'\r' if decoded.get(at + 1) == Some(&b'\n') => {}
                b'\r' => text.push(b'\n'),
                _ => text.push(byte),
            }
        }
    } else {
        text.extend_from_slice(&decoded);
    }
    if text.last().is_some_and(|&byte| byte != b'\n') {
        text.push(b'\n');
    }
    Ok(text)
}

/// Reads a file, and converts its text with [`clean`].
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || clean(&fs::read(path)?);
    read().with_context(|| format!("cannot read {}", shown(path)))
}

/// Removes a byte-order mark, and decodes UTF-16, which Windows PowerShell's `>` writes. Other
/// bytes are kept, even if they are not UTF-8. Returns `None` for invalid UTF-16.
fn decode(bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    if encoding == UTF_8 {
        return Some(bytes[mark..].into());
    }
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
    Some(text.into_owned().into_bytes().into())
}

fn encoding_fault(text: &[u8]) -> Option<String> {
    if text.contains(&0) {
        return Some("it has NUL bytes, as UTF-16 without a byte-order mark does".into());
    }
    let valid = &text[..std::str::from_utf8(text).err()?.valid_up_to()];
    let line = valid.split(|&byte| byte == b'\n').count();
    Some(format!("line {line} is in another encoding, such as CP949 or Latin-1"))
}

fn is_taken(dir: &Path, name: &str) -> bool {
    let exists = |extension| dir.join(format!("{name}.{extension}")).symlink_metadata().is_ok();
    // A file such as `NAME.ans` takes the name too, since the test would become ambiguous.
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    let mut names = entries.map(|it| read_name(&it.file_name().to_string_lossy()));
    ["in", "out"].into_iter().any(exists)
        || names.any(|(side, test)| side.is_some() && test == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let saved: [&[u8]; 6] = [
            b"a \n\nb",
            b"a \r\n\r\nb\r\n",
            b"a \r\rb\r",
            b"\xef\xbb\xbfa \n\nb\n",
            b"\xff\xfea\0 \0\r\0\n\0\n\0b\0",
            b"\xfe\xff\0a\0 \0\n\0\n\0b",
        ];
        for bytes in saved {
            assert_eq!(clean(bytes).unwrap(), b"a \n\nb\n");
        }
        assert!(clean(b"\xff\xfea").is_err());
        assert_eq!(clean(b"\xb0\xa1\n").unwrap(), b"\xb0\xa1\n");
    }
}
