//! Finds the test that `--sample` names.

use crate::suite::Test;
use crate::text::printable;
use anyhow::{bail, Result};
use std::path::Path;

/// The most test names that an error message lists.
const MOST_NAMES: usize = 20;

/// Returns the one test that `wanted` names. Fails if it names none or several.
pub fn named(tests: &[Test], wanted: &str, solution: &str) -> Result<Test> {
    let path = Path::new(wanted);
    let is_same = |file: &Path| same_file::is_same_file(file, path).unwrap_or(false);
    // The first rule that matches any test decides.
    let rules: [&dyn Fn(&Test) -> bool; 4] = [
        &|test| test.name == wanted,
        &|test| Path::new(&test.name).ends_with(path),
        &|test| files(test).any(is_same),
        &|test| files(test).any(|file| file.ends_with(path)),
    ];
    for fits in rules.into_iter().filter(|_| !wanted.is_empty()) {
        match Vec::from_iter(tests.iter().filter(|test| fits(test)))[..] {
            [] => {}
            [test] => return Ok(test.clone()),
            ref several => bail!("{wanted:?} may be any of {}", names(several)),
        }
    }
    bail!("{solution} has no sample named {wanted:?}; it has {}", names(&Vec::from_iter(tests)))
}

fn files(test: &Test) -> impl Iterator<Item = &Path> {
    [test.input.as_path()].into_iter().chain(test.answer.as_deref())
}

fn names(tests: &[&Test]) -> String {
    let first = Vec::from_iter(tests.iter().take(MOST_NAMES).map(|it| printable(&it.name)));
    match tests.len() - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::{LineEnds, Origin};

    #[test]
    fn a_test_is_named_in_full_by_its_last_part_or_by_a_file() {
        let tests = ["1", "sample/1", "sample/2", "secret/2", "secret/13"].map(|name| Test {
            name: name.into(),
            input: format!("data/{name}.in").into(),
            answer: Some(format!("data/{name}.ans").into()),
            ends: LineEnds::Exact,
            origin: Origin::Plain,
            is_temporary: false,
            may_score_zero: false,
        });
        let pick =
            |wanted| named(&tests, wanted, "a").map_or_else(|it| it.to_string(), |it| it.name);
        assert_eq!(pick("1"), "1");
        assert_eq!(pick("13"), "secret/13");
        assert_eq!(pick("secret/2.ans"), "secret/2");
        assert_eq!(pick("2"), "\"2\" may be any of sample/2, secret/2");
        assert!(pick("3").starts_with("a has no sample named \"3\"; it has 1, sample/1"));
    }
}
