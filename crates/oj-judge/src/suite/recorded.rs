//! Adds the tests to a run's record, and later finds the tests that have appeared since.
//!
//! Only files that can change a verdict are recorded, so a checker may write scratch files among
//! the tests.

use super::listing::{has_ending, is_hidden};
use super::names::{is_marked_as_test, is_never_a_test, is_note};
use super::pairing::read_name;
use super::Test;
use crate::project::{Record, Solution, TestFolder, SETTINGS_FILE};
use crate::session::lock;
use oj_bundler::{Inputs, Version, Writer};
use std::path::{absolute, Path, PathBuf};
use walkdir::WalkDir;

/// The files of a folder over either limit are recorded by size and modification time instead of
/// content, so that they are not read twice.
const MOST_FILES_TO_READ: usize = 200;
const MOST_BYTES_TO_READ: u64 = 1 << 20;

/// The files in which a package gives its settings, in addition to any `.yaml` file.
const SETTINGS: [&str; 4] = ["problem.xml", "domjudge-problem.ini", ".timelimit", "info.toml"];

/// Adds the tests in a folder or a file to the record. Call it before they are listed or read, so
/// that no change in between is missed.
pub fn note_source(solution: &Solution, source: &Path) {
    let (target, path) = (&solution.target, absolute(source).unwrap_or(source.into()));
    let programs = target.package.targets.iter().filter(|it| it.is_bin() || it.is_example());
    let others = programs.map(|it| it.name.clone()).filter(|name| *name != target.name);
    let is_shared = target.is_main && path == target.samples_dir();
    let folder = TestFolder { path, shared_with: is_shared.then(|| others.collect()) };

    let files = Vec::from_iter(files_in(&folder));
    let sizes = files.iter().filter_map(|file| Some(file.metadata().ok()?.len()));
    let is_small = files.len() <= MOST_FILES_TO_READ && sizes.sum::<u64>() <= MOST_BYTES_TO_READ;
    let mut record = lock(&solution.record);
    for file in files {
        let version = if is_small { Version::of(&file) } else { Version::unread(&file) };
        record.files.note_as(&file, version, Writer::Nobody);
    }
    record.test_folders.push(folder);
}

/// Records the test files that `note_source` missed because only their partner's name shows that
/// they are tests, such as `big` beside `big.a`.
pub fn note_tests(inputs: &Inputs, tests: &[Test]) {
    let files = tests.iter().flat_map(|test| test.answer.iter().chain([&test.input]));
    for file in files.filter_map(|file| absolute(file).ok()) {
        if inputs.writer_of(&file).is_none() {
            inputs.note_as(&file, Version::unread(&file), Writer::Nobody);
        }
    }
}

/// Removes the tests from the record, for a command that uses only the settings that come with
/// them.
pub fn forget_tests(solution: &Solution) {
    let mut record = lock(&solution.record);
    let folders = std::mem::take(&mut record.test_folders);
    record.files.forget(|file, _| {
        let is_test = |folder: &TestFolder| folder.path != file && would_be_read(folder, file);
        !is_settings(file) && folders.iter().any(is_test)
    });
}

/// Returns the test files that have appeared since the record was made.
pub fn new_tests(record: &Record) -> impl Iterator<Item = PathBuf> + '_ {
    let files = record.test_folders.iter().flat_map(files_in);
    files.filter(|file| record.files.writer_of(file).is_none())
}

/// Returns whether a file would be read as one of a folder's tests, or as their settings.
pub fn would_be_read(folder: &TestFolder, file: &Path) -> bool {
    file.strip_prefix(&folder.path).is_ok_and(|relative| {
        let mut parents = relative.ancestors().skip(1).filter(|it| it.file_name().is_some());
        relative.as_os_str().is_empty()
            || may_be_test(relative) && !parents.any(|it| is_passed_over(folder, it))
    })
}

/// Returns whether a path, relative to a test folder, is named like a test, a zip file or a
/// package's settings.
pub fn may_be_test(relative: &Path) -> bool {
    let has_side = relative.iter().any(|part| read_name(&part.to_string_lossy()).0.is_some());
    let name = relative.file_name().unwrap_or_default().to_string_lossy();
    let is_named_as_test = has_side || name.parse::<u32>().is_ok() || has_ending(relative, "zip");
    is_settings(relative)
        || is_named_as_test
            && !is_never_a_test(relative)
            && (!is_note(relative) || is_marked_as_test(relative))
}

fn is_settings(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default();
    SETTINGS.iter().any(|it| name == *it) || has_ending(file, "yaml") && !is_hidden(name)
}

fn files_in(folder: &TestFolder) -> impl Iterator<Item = PathBuf> + '_ {
    let relative = |path: &Path| path.strip_prefix(&folder.path).unwrap_or(path).to_owned();
    let walk =
        WalkDir::new(&folder.path).follow_links(true).into_iter().filter_entry(move |it| match it
            .file_type()
            .is_dir()
        {
            _ if it.depth() == 0 => true,
            true => !is_passed_over(folder, &relative(it.path())),
            false => may_be_test(&relative(it.path())),
        });
    walk.flatten().filter(|it| it.path().is_file()).map(walkdir::DirEntry::into_path)
}

/// Returns whether a subfolder is hidden, or holds another program's samples.
fn is_passed_over(folder: &TestFolder, relative: &Path) -> bool {
    let is_anothers = |names: &Vec<String>| {
        names.iter().any(|name| relative == Path::new(name))
            || relative.iter().count() == 1
                && folder.path.join(relative).join(SETTINGS_FILE).exists()
    };
    relative.file_name().is_some_and(is_hidden) || folder.shared_with.iter().any(is_anothers)
}
