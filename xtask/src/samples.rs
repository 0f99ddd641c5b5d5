//! A solution's `samples/NAME.in` and `NAME.out` files.

use crate::workspace::shown;
use anyhow::{bail, Context, Result};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

pub struct Sample {
    pub name: String,
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Samples {
    pub list: Vec<Sample>,
    /// Files that belong to no sample, such as `1.in.txt`, or an `.out` with no `.in`.
    pub strays: Vec<PathBuf>,
}

impl Samples {
    /// Reads the samples in `dir`, with `2` before `10`.
    pub fn load(dir: &Path) -> Result<Self> {
        let mut samples = Self::default();
        if !dir.exists() {
            return Ok(samples);
        }
        let list = || fs::read_dir(dir)?.map(|entry| Ok(entry?.path())).collect();
        let paths: std::io::Result<Vec<_>> = list();
        let mut paths = paths.with_context(|| format!("cannot read {}", shown(dir)))?;
        paths.retain(|path| !name(path).starts_with('.'));
        paths.sort_by_key(|path| (name(path).len(), path.clone()));

        for path in &paths {
            let sibling = |extension: &str| {
                let same = |other: &&PathBuf| other.file_stem() == path.file_stem();
                let mut siblings = paths.iter().filter(same);
                siblings.find(|other| has_extension(other, extension))
            };
            if has_extension(path, "in") {
                samples.list.push(Sample {
                    name: name(path),
                    input: read(path)?,
                    expected: sibling("out").map(|path| read(path)).transpose()?,
                });
            } else if !has_extension(path, "out") || sibling("in").is_none() {
                samples.strays.push(path.clone());
            }
        }
        Ok(samples)
    }
}

/// Adds a sample as `boj-N`, with the first N that is free, and returns that name.
pub fn add(dir: &Path, input: &[u8], expected: &[u8]) -> Result<String> {
    let add = || {
        fs::create_dir_all(dir)?;
        let path = |name: &str, extension| dir.join(name).with_extension(extension);
        let taken = |name: &str, extension| path(name, extension).symlink_metadata().is_ok();
        let mut names = (1..).map(|number| format!("boj-{number}"));
        let name = names.find(|name| !taken(name, "in") && !taken(name, "out"));
        let name = name.context("no name is free")?;
        File::create_new(path(&name, "out"))?.write_all(expected)?;
        File::create_new(path(&name, "in"))?.write_all(input)?;
        anyhow::Ok(name)
    };
    add().with_context(|| format!("cannot add a sample to {}", shown(dir)))
}

/// The text as the judge would hold it: UTF-8 with no byte-order mark, and LF after every line.
pub fn clean(bytes: &[u8]) -> Result<Vec<u8>> {
    // Windows PowerShell's `>` writes UTF-16.
    let decoded = match bytes {
        [0xff, 0xfe, rest @ ..] => &from_utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => &from_utf16(rest, u16::from_be_bytes)?,
        [0xef, 0xbb, 0xbf, rest @ ..] => rest,
        _ => bytes,
    };
    let mut text = Vec::with_capacity(decoded.len() + 1);
    for (at, &byte) in decoded.iter().enumerate() {
        match byte {
            b'\r' if decoded.get(at + 1) == Some(&b'\n') => {}
            b'\r' => text.push(b'\n'),
            _ => text.push(byte),
        }
    }
    if text.last().is_some_and(|&byte| byte != b'\n') {
        text.push(b'\n');
    }
    Ok(text)
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>> {
    let (pairs, []) = bytes.as_chunks() else {
        bail!("it is UTF-16 that is cut short; save it as UTF-8");
    };
    let units: Vec<_> = pairs.iter().copied().map(unit).collect();
    Ok(String::from_utf16(&units)?.into_bytes())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || clean(&fs::read(path)?);
    read().with_context(|| format!("cannot read {}", shown(path)))
}

fn name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    let found = path.extension().unwrap_or_default();
    found.eq_ignore_ascii_case(extension)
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
    }

    #[test]
    fn files_are_paired_in_order_of_number() {
        let dir = tempfile::tempdir().unwrap();
        let files = "10.in 2.IN 2.out a.b.in a.b.out 3.out 4.in.txt .gitkeep";
        for file in files.split(' ') {
            fs::write(dir.path().join(file), "").unwrap();
        }
        let samples = Samples::load(dir.path()).unwrap();
        let list = samples.list.iter();
        let found: Vec<_> = list.map(|it| (&*it.name, it.expected.is_some())).collect();
        assert_eq!(found, [("2", true), ("10", false), ("a.b", true)]);
        let strays = ["3.out", "4.in.txt"].map(|file| dir.path().join(file));
        assert_eq!(samples.strays, strays);
    }
}
