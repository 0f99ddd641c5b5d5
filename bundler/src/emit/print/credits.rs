//! Writes the licence notices of third-party crates, from their manifests and licence files.

use std::path::Path;

use cargo_metadata::Package;
use spdx::expression::{ExprNode, Operator};
use spdx::{Expression, ParseMode};

use crate::project::crates::is_published;

/// A licence of up to this many bytes is included; a longer one is named with its URL.
const SHORT: usize = 2_000;

/// Returns the comments that end a bundle: a credit line for each package, then each distinct
/// licence text once.
pub fn notice<'a>(packages: impl Iterator<Item = &'a Package>) -> String {
    let mut lines = Vec::new();
    let mut terms = Vec::new();
    for package in packages {
        let files = licence_files(package);
        let licence = package.license.as_deref().unwrap_or(if files.is_empty() {
            "no licence stated"
        } else {
            "its own licence"
        });
        lines.push(format!(
            "{} {} ({licence}): {}",
            package.name,
            package.version,
            holders(package, &files)
        ));
        for text in texts(package, &files) {
            if !terms.contains(&text) {
                terms.push(text);
            }
        }
    }
    lines.iter().chain(&terms).flat_map(|text| wrap(text)).map(|line| comment(&line)).collect()
}

/// Formats one line of text as a `//` comment, with its newline.
pub fn comment(line: &str) -> String {
    // rustc rejects control characters and direction overrides, even in a comment.
    let is_printable = |c: &char| {
        !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let text = String::from_iter(line.replace('\t', " ").chars().filter(is_printable));
    format!("{}\n", format!("// {text}").trim_end())
}

/// Returns the text or the URL of each licence that applies to the package. `files` holds the
/// contents of its licence files.
fn texts(package: &Package, files: &[String]) -> Vec<String> {
    let short = || {
        files
            .iter()
            .filter(|text| text.len() <= SHORT)
            .map(|text| without_holders(text))
            .max_by_key(String::len)
    };
    let Some(licences) = package.license.as_deref().and_then(chosen) else {
        let home = package
            .repository
            .as_ref()
            .map(|url| format!("The licence of {} is at {url}", package.name));
        return short().or(home).or(files.first().cloned()).into_iter().collect();
    };
    let text = |name: String| match name.as_str() {
        "MIT" => format!("MIT: {}", without_holders(include_str!("../../../LICENSE-MIT"))),
        "Apache-2.0" => "Apache-2.0: https://www.apache.org/licenses/LICENSE-2.0".to_owned(),
        _ => format!(
            "{name}: {}",
            short().unwrap_or(format!("https://spdx.org/licenses/{name}.html"))
        ),
    };
    licences.into_iter().map(text).collect()
}

/// Returns the licences that apply under an SPDX expression, or `None` if it does not parse. Where
/// the expression offers a choice, it takes MIT if possible, and otherwise the first.
fn chosen(expression: &str) -> Option<Vec<String>> {
    let mut operands: Vec<Vec<String>> = Vec::new();
    // The nodes come in postfix order.
    for node in Expression::parse_mode(expression, ParseMode::LAX).ok()?.iter() {
        match node {
            ExprNode::Req(it) => operands.push(vec![it.req.license.to_string()]),
            ExprNode::Op(operator) => {
                let (right, left) = (operands.pop()?, operands.last_mut()?);
                match operator {
                    Operator::And => left.extend(right),
                    Operator::Or if right == ["MIT"] => *left = right,
                    Operator::Or => {}
                }
            }
        }
    }
    operands.pop()
}

/// Returns the copyright lines of the licence files, or else names the package's authors.
fn holders(package: &Package, files: &[String]) -> String {
    let mut found: Vec<&str> = Vec::new();
    for line in
        files.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| is_copyright(line))
    {
        if !found.contains(&line) {
            found.push(line);
        }
    }
    match (found.is_empty(), package.authors.is_empty()) {
        (false, _) => found.join("; "),
        (true, false) => format!("by {}", package.authors.join(", ")),
        (true, true) => "by its authors".to_owned(),
    }
}

/// Returns whether a line names a copyright holder, and is not part of a licence's boilerplate.
fn is_copyright(line: &str) -> bool {
    let is_blank_form = ["yyyy", "<year>", "[year]", "and Related", "Free Software Foundation"]
        .iter()
        .any(|it| line.contains(it));
    (line.starts_with("Copyright ") || line.starts_with('©')) && !is_blank_form
}

/// Returns a licence's terms without the copyright lines at its top, so that crates with the same
/// licence can share one copy.
fn without_holders(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let start =
        lines.iter().take(10).rposition(|line| is_copyright(line)).map_or(0, |last| last + 1);
    lines[start..].join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Reads the package's licence files, and returns their contents.
fn licence_files(package: &Package) -> Vec<String> {
    let folder = package.manifest_path.parent().map_or(Path::new("."), |it| it.as_std_path());
    // A git repository often has its licence files only in its top folder.
    let top = folder.ancestors().find(|it| !is_published(package) && it.join(".git").exists());
    let is_licence = |path: &std::path::PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    let list = |folder: &Path| {
        Vec::from_iter(
            folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| it.path())
                .filter(is_licence),
        )
    };
    let mut paths =
        Some(list(folder)).filter(|it| !it.is_empty()).or(top.map(list)).unwrap_or_default();
    paths.extend(package.license_file().map(Into::into));
    paths.sort();
    paths.dedup();
    paths
        .iter()
        .flat_map(std::fs::read)
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .collect()
}

/// Breaks a long text into lines. A short text is not broken, so that a crate's credit stays on one
/// line.
fn wrap(text: &str) -> Vec<String> {
    let width = if text.len() > 400 { 97 } else { usize::MAX };
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::chosen;

    #[test]
    fn of_a_choice_one_side_applies_and_of_a_conjunction_both() {
        for (expression, expected) in [
            ("Apache-2.0 OR MIT", "MIT"),
            ("Unlicense/MIT", "MIT"),
            ("Apache-2.0 / MIT", "MIT"),
            ("Zlib OR Apache-2.0", "Zlib"),
            ("Apache-2.0 WITH LLVM-exception OR Apache-2.0 OR MIT", "MIT"),
            ("(MIT OR Apache-2.0) AND Unicode-3.0", "MIT Unicode-3.0"),
            ("MIT OR (Apache-2.0 AND ISC)", "MIT"),
            ("(ISC AND Zlib) OR Apache-2.0", "ISC Zlib"),
            ("GPL-3.0", "GPL-3.0"),
        ] {
            assert_eq!(chosen(expression).unwrap().join(" "), expected, "{expression}");
        }
        assert_eq!(chosen("ask the author"), None);
    }
}
