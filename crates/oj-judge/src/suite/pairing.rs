//! Pairs input files with answer files, by one rule for every layout.
//!
//! A file's path has a word, such as `in` or `ans`, that gives its side: input or answer. Two files
//! are a pair if their paths are the same without that word.
//!
//! ```text
//! 1.in          1.out           the test `1`
//! input1.txt    output1.txt     the test `1`
//! in/big.txt    out/big.txt     the test `big`
//! ```
//!
//! Sibling folders such as `in` and `out` are called twin folders, and there the word is the
//! folder's name. A file's own name may repeat the word, as in `in/input1.txt`, or only seem to, as
//! in `in/02_in_range.txt`. So these files are first paired by their whole names, and a word is
//! removed only from those that remain.

use super::names::{is_note, needs_no_mention};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Input,
    Answer,
}

/// Where in a name a word must stand to count. Short words such as `a` are restricted, since they
/// would match too many other names.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Anywhere,
    Ending,
    BeforeFirstDot,
}

const SPELLINGS: [(&str, Side, Position); 15] = [
    ("in", Side::Input, Position::Anywhere),
    ("input", Side::Input, Position::Anywhere),
    ("inputs", Side::Input, Position::Anywhere),
    ("i", Side::Input, Position::BeforeFirstDot),
    ("out", Side::Answer, Position::Anywhere),
    ("output", Side::Answer, Position::Anywhere),
    ("outputs", Side::Answer, Position::Anywhere),
    ("ans", Side::Answer, Position::Anywhere),
    ("answer", Side::Answer, Position::Anywhere),
    ("answers", Side::Answer, Position::Anywhere),
    ("expected", Side::Answer, Position::Anywhere),
    ("a", Side::Answer, Position::Ending),
    ("ok", Side::Answer, Position::Ending),
    ("sol", Side::Answer, Position::Ending),
    ("o", Side::Answer, Position::BeforeFirstDot),
];

/// Extensions that only say that a file is text. They are ignored when pairing.
const PLAIN_ENDINGS: [&str; 2] = ["txt", "dat"];
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

/// The result of pairing. Each file is an index into the list of paths that was given.
#[derive(Debug, Default)]
pub struct Pairing {
    pub pairs: Vec<Pair>,
    pub lone_answers: Vec<usize>,
    /// The files of each test that has two inputs or two answers.
    pub ambiguous: Vec<Vec<usize>>,
    /// The remaining files that the user should be told about.
    pub others: Vec<usize>,
}

#[derive(Debug)]
pub struct Pair {
    pub name: String,
    pub input: usize,
    pub answer: Option<usize>,
}

#[derive(Default)]
struct Candidates {
    inputs: Vec<usize>,
    answers: Vec<usize>,
    /// Files whose names give no side, such as `01` beside `01.a`.
    bare: Vec<usize>,
}

/// How much of a file's own name is removed to find its partner in a twin folder.
#[derive(Clone, Copy)]
enum Cut {
    Nothing,
    /// Remove extensions such as `.in` and `.txt`.
    Endings,
    /// Remove a word for the folder's side, anywhere in the name.
    Word,
}

/// Pairs the files into tests. The paths are relative, with `/` as the separator.
pub fn pair(paths: &[&str]) -> Pairing {
    let twins = twin_folders(paths);
    let (mut pairing, mut left) = (Pairing::default(), Vec::from_iter(0..paths.len()));
    for cut in [Cut::Nothing, Cut::Endings, Cut::Word] {
        left.sort_unstable();
        for (name, files) in group(&std::mem::take(&mut left), paths, &twins, cut) {
            match (&files.inputs[..], &files.answers[..], cut) {
                (&[input], &[answer], _) => {
                    let name = match cut {
                        Cut::Nothing => read_path(paths[input], &twins, Cut::Endings).1,
                        _ => name,
                    };
                    pairing.pairs.push(Pair { name, input, answer: Some(answer) });
                    left.extend(files.bare);
                }
                (_, _, Cut::Word) => pairing.add_rest(name, files, paths),
                _ => left.extend([files.inputs, files.answers, files.bare].concat()),
            }
        }
    }
    pairing.others.extend(left);
    pairing.others.retain(|&file| !needs_no_mention(Path::new(paths[file])));
    pairing.name_apart(paths);
    pairing
}

/// Groups files by the name of their test. Files outside twin folders get no side until the last
/// pass, `Cut::Word`, so they are paired only then.
fn group(
    files: &[usize],
    paths: &[&str],
    twins: &BTreeSet<&str>,
    cut: Cut,
) -> BTreeMap<String, Candidates> {
    let mut tests = BTreeMap::<String, Candidates>::new();
    for &file in files {
        let (side, name) = read_path(paths[file], twins, cut);
        let is_due =
            matches!(cut, Cut::Word) || folders_of(paths[file]).any(|it| twins.contains(it));
        let test = tests.entry(name).or_default();
        match side.filter(|_| is_due) {
            Some(Side::Input) => test.inputs.push(file),
            Some(Side::Answer) => test.answers.push(file),
            None => test.bare.push(file),
        }
    }
    tests
}

impl Pairing {
    /// Classifies a group of files that is not exactly one input and one answer.
    fn add_rest(&mut self, name: String, files: Candidates, paths: &[&str]) {
        let Candidates { mut inputs, answers, mut bare } = files;
        let is_number = |&file: &usize| last_part(paths[file]).parse::<u32>().is_ok();
        if inputs.is_empty() && (!answers.is_empty() || bare.iter().all(is_number)) {
            inputs.append(&mut bare);
        }
        self.others.extend(bare);
        let is_whole = !inputs.is_empty() && !answers.is_empty();
        let are_notes = inputs.iter().chain(&answers).all(|&file| is_note(Path::new(paths[file])));
        match (&inputs[..], &answers[..]) {
            _ if are_notes && !is_whole => self.others.extend([inputs, answers].concat()),
            ([], _) => self.lone_answers.extend(answers),
            (&[input], [] | [_]) => {
                self.pairs.push(Pair { name, input, answer: answers.first().copied() })
            }
            _ => self.ambiguous.push([inputs, answers].concat()),
        }
    }

    /// Names a test by the path of its input if its name is empty, as that of `input.txt` and
    /// `output.txt` is, or if another test has the same name.
    fn name_apart(&mut self, paths: &[&str]) {
        let mut uses = BTreeMap::<String, usize>::new();
        for pair in &self.pairs {
            *uses.entry(pair.name.clone()).or_default() += 1;
        }
        for pair in self.pairs.iter_mut().filter(|it| it.name.is_empty() || uses[&it.name] > 1) {
            pair.name = paths[pair.input].into();
        }
    }
}

/// Returns the side that a file's own name gives it, and the name without that word.
pub fn read_name(name: &str) -> (Option<Side>, String) {
    let name = without_plain_ending(name);
    let side_of = |word: &Range<usize>| {
        let fits = |position| match position {
            Position::Anywhere => true,
            Position::Ending => word.end == name.len() && name[..word.start].ends_with('.'),
            Position::BeforeFirstDot => word.start == 0 && name[word.end..].starts_with('.'),
        };
        let mut spellings = SPELLINGS.iter().filter(|(_, _, position)| fits(*position));
        Some(spellings.find(|(text, ..)| name[word.clone()].eq_ignore_ascii_case(text))?.1)
    };
    // If several words name a side, the last of them counts, so that `in-order.out` is an answer.
    let Some((side, word)) = words(name).rev().find_map(|it| Some((side_of(&it)?, it))) else {
        return (None, name.into());
    };
    let (before, after) = (&name[..word.start], &name[word.end..]);
    let rest = match before.strip_suffix(SEPARATORS) {
        Some(before) if after.is_empty() || after.starts_with(SEPARATORS) => [before, after],
        _ if before.is_empty() => ["", after.strip_prefix(SEPARATORS).unwrap_or(after)],
        _ => [before, after],
    };
    (Some(side), rest.concat())
}

fn without_plain_ending(name: &str) -> &str {
    let is_plain = |ending: &str| PLAIN_ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it));
    name.rsplit_once('.').filter(|it| is_plain(it.1)).map_or(name, |it| it.0)
}

/// Removes a plain extension and a side's extension, so that `1.in.txt` becomes `1`.
fn without_endings(name: &str) -> &str {
    let name = without_plain_ending(name);
    let is_side = |ending: &str| SPELLINGS.iter().any(|it| ending.eq_ignore_ascii_case(it.0));
    name.rsplit_once('.').filter(|it| is_side(it.1)).map_or(name, |it| it.0)
}

/// Returns a file's side and the name of its test, taking its folders into account.
fn read_path(path: &str, twins: &BTreeSet<&str>, cut: Cut) -> (Option<Side>, String) {
    let file = last_part(path);
    let (own_side, without_word) = read_name(file);
    let (mut side, mut twins_side, mut parts) = (own_side, None, Vec::new());
    for folder in folders_of(path) {
        match read_name(last_part(folder)) {
            (Some(folders_side), rest) if twins.contains(folder) => {
                twins_side = Some(folders_side);
                parts.push(rest);
            }
            (folders_side, rest) => {
                side = side.or(folders_side.filter(|_| rest.is_empty()));
                parts.push(last_part(folder).into());
            }
        }
    }
    parts.push(match cut {
        Cut::Nothing => file.into(),
        Cut::Word if twins_side.is_none() || twins_side == own_side => without_word,
        Cut::Endings | Cut::Word => without_endings(file).into(),
    });
    parts.retain(|part| !part.is_empty());
    (twins_side.or(side), parts.join("/"))
}

/// Returns the twin folders: siblings whose names differ only in their side, as `in` and `out` do.
fn twin_folders<'a>(paths: &[&'a str]) -> BTreeSet<&'a str> {
    let folders: BTreeSet<&str> = paths.iter().flat_map(|path| folders_of(path)).collect();
    let mut alike = BTreeMap::<_, Vec<(Side, &str)>>::new();
    for folder in folders {
        if let (Some(side), rest) = read_name(last_part(folder)) {
            let parent = folder.rsplit_once('/').map(|it| it.0);
            alike.entry((parent, rest)).or_default().push((side, folder));
        }
    }
    let has_both = |group: &Vec<(Side, &str)>| group.iter().any(|it| it.0 != group[0].0);
    alike.into_values().filter(has_both).flatten().map(|(_, folder)| folder).collect()
}

/// Returns each folder above a path: `a` and `a/b` for `a/b/c`.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Returns the byte range of each run of letters.
fn words(name: &str) -> std::vec::IntoIter<Range<usize>> {
    let (mut words, mut start) = (Vec::new(), 0);
    for piece in name.split_inclusive(|it: char| !it.is_alphabetic()) {
        words.push(start..start + piece.trim_end_matches(|it: char| !it.is_alphabetic()).len());
        start += piece.len();
    }
    words.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pairs the files, and lists each test as `name=input+answer`, followed by the leftover files.
    fn paired(files: &str) -> String {
        let paths: Vec<_> = files.split(' ').collect();
        let Pairing { pairs, lone_answers, ambiguous, others } = pair(&paths);
        let answer = |it: &Pair| it.answer.map_or("", |file| paths[file]);
        let pairs =
            pairs.iter().map(|it| format!("{}={}+{}", it.name, paths[it.input], answer(it)));
        let lists = [("lone", lone_answers), ("ambiguous", ambiguous.concat()), ("other", others)];
        let rest = lists.iter().flat_map(|(what, files)| files.iter().map(move |it| (what, it)));
        let rest = rest.map(|(what, &file)| format!("{what}:{}", paths[file]));
        Vec::from_iter(pairs.chain(rest)).join(" ")
    }

    #[test]
    fn every_layout_is_paired() {
        for (name, input, answer) in [
            ("1", "1.in", "1.out"),
            ("a.b", "a.b.IN", "a.b.Out"),
            ("a", "a.in", "a.out"),
            ("i", "i.in", "i.out"),
            ("in-order", "in-order.in", "in-order.out"),
            ("max_ans", "max_ans.in", "max_ans.ans"),
            ("secret/g/1", "secret/g/1.in", "secret/g/1.ans"),
            ("random_00", "in/random_00.in", "out/random_00.out"),
            ("01", "01", "01.a"),
            ("1", "I.1", "O.1"),
            ("task.1a", "task.in.1a", "task.out.1a"),
            ("1", "input1.txt", "output1.txt"),
            ("1", "1.in.txt", "1.out.txt"),
            ("00", "input/input00.txt", "output/output00.txt"),
            ("A/01", "A/in/01.in", "A/out/01.in"),
            ("max_ans_1", "in/max_ans_1.txt", "out/max_ans_1.txt"),
            ("02_in_range", "in/02_in_range.txt", "out/02_in_range.out"),
            ("task.c", "task.in.c", "task.out.c"),
            ("notes", "in/notes.txt", "out/notes.txt"),
            ("7", "7/input.txt", "7/output.txt"),
            ("input.txt", "input.txt", "output.txt"),
            ("out/1", "out/1.in", "out/1.out"),
            ("예제 1", "예제 1.in", "예제 1.out"),
        ] {
            let pairing = pair(&[answer, input]);
            let found = pairing.pairs.iter().map(|it| (&*it.name, it.input, it.answer));
            assert_eq!(Vec::from_iter(found), [(name, 1, Some(0))], "{input}: {pairing:?}");
        }
    }

    #[test]
    fn every_file_that_has_no_pair_is_accounted_for() {
        assert_eq!(paired("1.in 2.out 3 x.res"), "1=1.in+ 3=3+ lone:2.out other:x.res");
        assert_eq!(paired("a/1.in b/1.out"), "a/1=a/1.in+ lone:b/1.out");
        assert_eq!(paired("1.in 1.out 1.ans"), "ambiguous:1.in ambiguous:1.out ambiguous:1.ans");
        assert_eq!(paired("in/1.txt out/2.txt"), "1=in/1.txt+ lone:out/2.txt");
        assert_eq!(paired("in/1.txt"), "in/1=in/1.txt+");
        assert_eq!(paired("out/1.txt"), "lone:out/1.txt");
        assert_eq!(paired("input.py answer.cpp README checker"), "");
        assert_eq!(paired("task.in.c in/notes.txt"), "other:in/notes.txt other:task.in.c");
    }

    /// Patterns for the paths of an input and an answer, where `*` is the test's name.
    const LAYOUTS: [[&str; 2]; 7] = [
        ["*.in", "*.out"],
        ["*.in.txt", "*.ans.txt"],
        ["task.in.*", "task.out.*"],
        ["in/*", "out/*"],
        ["in/*.txt", "out/*.txt"],
        ["input/*.in", "output/*.out"],
        ["*/input.txt", "*/output.txt"],
    ];

    #[test]
    fn every_pair_is_run_and_every_other_file_is_named_or_is_known_to_be_no_test() {
        let plain =
            ["1", "07", "b", "c", "h", "py", "md", "notes", "readme", "max.log", "큰", "a b"];
        let misleading = ["in_range", "out_range", "2_ans", "input", "x.in", "x.out"];
        let strays = ["README.md", "gen.py", "checker", "1.res", "9.out", "big.in", "lost.in.c"];
        for seed in 0..2000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let layout = random.choice(LAYOUTS).unwrap();
            // A misleading name can be paired only where twin folders give its side.
            let has_twins = layout[0].starts_with("in");
            let names = plain.iter().chain(misleading.iter().filter(|_| has_twins));
            let names = random.choose_multiple(names, 1 + seed as usize % 8);
            let pairs =
                Vec::from_iter(names.iter().map(|name| layout.map(|it| it.replace('*', name))));
            let mut paths = Vec::from_iter(pairs.iter().flatten().map(String::as_str));
            paths.extend(random.choose_multiple(strays, seed as usize % 4));
            random.shuffle(&mut paths);

            let found = pair(&paths);
            let run = Vec::from_iter(found.pairs.iter().map(|it| (it.input, it.answer)));
            let place = |path: &str| paths.iter().position(|it| *it == path);
            for [input, answer] in &pairs {
                assert!(
                    run.contains(&(place(input).unwrap(), place(answer))),
                    "{input} in {paths:?}"
                );
            }
            let names = BTreeSet::from_iter(found.pairs.iter().map(|it| &it.name));
            assert_eq!(names.len(), run.len(), "{found:?}");
            let named = [found.lone_answers, found.ambiguous.concat(), found.others].concat();
            for (file, path) in paths.iter().enumerate() {
                let runs = run.iter().filter(|it| it.0 == file || it.1 == Some(file)).count();
                let mentions = runs + named.iter().filter(|it| **it == file).count();
                let is_no_test = ["README.md", "gen.py", "checker"].contains(path);
                assert_eq!(mentions, usize::from(!is_no_test), "{path} in {paths:?}");
            }
        }
    }
}
