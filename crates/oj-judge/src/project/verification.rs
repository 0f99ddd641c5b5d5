//! Reads the comments with which a library's author marks a program that tests the library:
//!
//! ```text
//! // verification-helper: PROBLEM https://judge.yosupo.jp/problem/unionfind
//! // verification-helper: ERROR 1e-6
//! ```

use super::Runnable;
use crate::text::{printable, shown};
use anyhow::{Context, Result};
use std::fs;

/// The prefixes of these comments. Each is the name of a tool that reads them.
const TOOLS: [&str; 3] = ["verification-helper:", "verify-helper:", "competitive-verifier:"];

/// The values of a program's verification comments.
#[derive(Debug, Default, PartialEq)]
pub struct Verification {
    /// The problem's URL, from `PROBLEM`.
    pub url: Option<String>,
    /// The error allowed in a number, from `ERROR`. It has not been parsed yet.
    tolerance: Option<String>,
    /// Whether there is an `IGNORE`, which makes `test --all` leave the program out.
    pub is_ignored: bool,
}

impl Runnable {
    /// Reads the program's verification comments. Returns `None` unless there is a `PROBLEM` or an
    /// `IGNORE`.
    pub fn verification(&self) -> Option<Verification> {
        let found = Verification::parse(&fs::read_to_string(&self.source).ok()?);
        (found.url.is_some() || found.is_ignored).then_some(found)
    }
}

impl Verification {
    fn parse(source: &str) -> Self {
        let mut found = Self::default();
        for line in source.trim_start_matches('\u{feff}').lines() {
            let Some(comment) = line.trim_start().strip_prefix("//") else { continue };
            let comment = comment.trim_start_matches(['/', '!']).trim_start();
            let Some(rest) = TOOLS.iter().find_map(|it| comment.strip_prefix(it)) else { continue };
            let mut words = rest.split_whitespace();
            let key = words.next();
            let value = words.next().map(|it| it.trim_matches(['"', '<', '>']).to_owned());
            match key {
                Some("PROBLEM") => found.url = found.url.or(value),
                Some("ERROR") => found.tolerance = Some(value.unwrap_or_default()),
                Some("IGNORE") => found.is_ignored = true,
                _ => {}
            }
        }
        found
    }

    /// Parses the value of `ERROR`. `program` is only used in the error message.
    pub fn tolerance(&self, program: &Runnable) -> Result<Option<f64>> {
        let Some(text) = &self.tolerance else { return Ok(None) };
        let value = text.parse().ok().filter(|it| (0.0..1.0).contains(it));
        value.map(Some).with_context(|| {
            let (file, text) = (shown(&program.source), printable(text));
            format!("ERROR in {file} must be a number below 1, such as 1e-6, and not {text:?}")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_tools_comments_are_read_however_the_file_is_saved() {
        let source = "\u{feff}//competitive-verifier: PROBLEM https://oj.test/a?id=1\r\n\
                      use std::io;\r\n  //! verification-helper:  ERROR 1e-6\r\n";
        let (url, tolerance) = (Some("https://oj.test/a?id=1".into()), Some("1e-6".into()));
        assert_eq!(Verification::parse(source), Verification { url, tolerance, is_ignored: false });
        assert!(Verification::parse("// verification-helper: IGNORE https://oj.test").is_ignored);
    }

    #[test]
    fn other_text_is_not() {
        let source = "let text = \"// verification-helper: IGNORE\";\n\
                      // as in verification-helper: PROBLEM x\n// competitive-verifier: IGNORE_IF_GCC";
        assert_eq!(Verification::parse(source), Verification::default());
    }
}
