//! Reads a package of Polygon, the system in which Codeforces problems are prepared. Its manifest
//! is `problem.xml`.

use super::keys::{Keys, UnknownKeys};
use super::{can_start, command, in_words, memory_limit, note, text_of, time_limit};
use super::{Format, Listing, Package, ProvidedSettings};
use crate::project::{CheckerStyle, FileName, Stored};
use crate::suite::listing::MOST_TESTS;
use crate::suite::some_of;
use crate::suite::unzip::inside;
use crate::text::printable;
use anyhow::{bail, ensure, Context, Result};
use roxmltree::{Document, Node};
use serde_json::{Map, Value};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const MANIFEST: &str = "problem.xml";

/// The elements and attributes of `problem.xml`. `ensure_supported` refuses some values of the
/// applied ones.
const KEYS: Keys = Keys {
    applied: "judging.input-file judging.output-file judging.run-count judging.testset.name
        judging.testset.time-limit judging.testset.memory-limit judging.testset.test-count
        judging.testset.input-path-pattern judging.testset.answer-path-pattern
        judging.testset.tests judging.testset.groups assets.checker assets.interactor
        files.resources properties",
    no_effect:
        "revision short-name url names statements tutorials documents materials stresses tags
        judging.cpu-name judging.cpu-speed judging.testset.output-path-pattern files.executables
        files.attachments assets.validator assets.validators assets.solutions assets.scorer",
    refused: "assets.programs",
};

pub struct Polygon;

impl Format for Polygon {
    /// Other tools have a `problem.xml` too. PCMS's is recognised by a `script` inside `judging`.
    fn is_at(&self, folder: &Path) -> bool {
        let manifest = folder.join(MANIFEST);
        if !manifest.is_file() {
            return false;
        }
        let text = text_of(&manifest).unwrap_or_default();
        let has_folders = ["files", "statements"].iter().any(|it| folder.join(it).is_dir());
        // A truncated download counts as Polygon's too, so that it is refused instead of being read
        // as a plain folder.
        let has_signs =
            text.is_empty() || text.contains(" short-name=") || text.contains("<judging");
        (has_signs || has_folders) && !text.contains("<script ")
    }

    fn entries(&self) -> &'static str {
        "files materials pretests scripts solutions statement-sections statements stresses tags tests"
    }

    fn has_tests_in(&self, _folder: &Path, part: &Path) -> bool {
        part == Path::new("tests")
    }

    fn read(&self, package: &Package, listing: &mut Listing) -> Result<ProvidedSettings> {
        let text = package.text(MANIFEST, listing)?.unwrap_or_default();
        let document = Document::parse(&text).context("cannot read problem.xml")?;
        let problem = document.root_element();
        let mut unknown = UnknownKeys::default();
        KEYS.check(&outline(problem, 3), MANIFEST, &mut unknown)?;
        unknown.warn(&package.place.title);

        let judging = child(problem, "judging").context("problem.xml has no `judging`")?;
        ensure_supported(problem, judging)?;
        let testsets = Vec::from_iter(children(judging, "testset"));
        let named = testsets.iter().find(|it| it.attribute("name") == Some("tests"));
        let testset = *named.or(testsets.first()).context("problem.xml has no `testset`")?;
        add_tests(package, testset, listing)?;

        let seconds = number(testset, "time-limit")?.map(|ms| time_limit(ms / 1000.0));
        let megabytes = number(testset, "memory-limit")?.map(|it| memory_limit(it / 1_048_576.0));
        let settings = Stored {
            time_limit_seconds: seconds.transpose().context("bad `time-limit` in problem.xml")?,
            memory_limit_mb: megabytes.transpose().context("bad `memory-limit` in problem.xml")?,
            checker_style: Some(CheckerStyle::Testlib),
            ..Stored::default()
        };
        let mut provided = ProvidedSettings { settings, ..ProvidedSettings::default() };
        let asset = |name| child(child(problem, "assets")?, name);
        if asset("interactor").is_some() {
            provided.settings.interactive = Some(true);
        } else {
            provided.settings.input_file = file_name(judging, "input-file", "stdin")?;
            provided.settings.output_file = file_name(judging, "output-file", "stdout")?;
        }
        let Stored { checker, interactor, .. } = &mut provided.settings;
        for (role, setting) in [("checker", checker), ("interactor", interactor)] {
            match asset(role).map(|helper| source_of(helper, package, listing)) {
                Some(Ok(source)) => *setting = Some(command(&source, &[])?),
                Some(Err(why)) => {
                    provided.unsupported_jury = Some(format!("the {role} in problem.xml {why}"));
                }
                None => {}
            }
        }
        for other in testsets.iter().filter(|it| **it != testset) {
            let name = printable(other.attribute("name").unwrap_or_default());
            provided.remarks.push(format!("its testset `{name}` is not run"));
        }
        if testset.descendants().any(|it| it.has_attribute("points")) {
            provided.remarks.push("its rules for scoring groups are not applied".into());
        }
        Ok(provided)
    }
}

fn ensure_supported(problem: Node, judging: Node) -> Result<()> {
    ensure!(
        judging.attribute("run-count").is_none_or(|it| it.trim() == "1"),
        "`run-count` in problem.xml runs a solution more than once, which is not supported"
    );
    for property in problem.descendants().filter(|it| it.has_tag_name("property")) {
        let name = property.attribute("name").unwrap_or_default();
        ensure!(
            !["multi-pass", "output-only"].contains(&name)
                || property.attribute("value") != Some("true"),
            "the property `{name}` in problem.xml is not supported"
        );
    }
    let resources = child(problem, "files").and_then(|it| child(it, "resources"));
    for file in resources.iter().flat_map(|it| children(*it, "file")) {
        let mut assets = file.descendants().filter(|it| it.has_tag_name("asset"));
        ensure!(
            !assets.any(|it| it.attribute("name") == Some("solution")),
            "problem.xml adds {} to each solution, which is not supported",
            printable(file.attribute("path").unwrap_or("a file"))
        );
    }
    Ok(())
}

/// Adds the tests that the testset lists. Fails if an input or an answer is missing.
fn add_tests(package: &Package, testset: Node, listing: &mut Listing) -> Result<()> {
    let listed =
        Vec::from_iter(child(testset, "tests").iter().flat_map(|it| children(*it, "test")));
    let count = listed.len().max(number(testset, "test-count")?.unwrap_or(0.0) as usize);
    ensure!(count > 0, "problem.xml lists no tests");
    ensure!(count <= MOST_TESTS, "`test-count` in problem.xml is over the limit of {MOST_TESTS}");
    let scoring_groups = scoring_groups(testset, &listed);
    // If no test has points, they come from the checker alone, and `points="0"` means nothing.
    let shares_out_points = testset.descendants().filter_map(points).any(|it| it > 0.0);
    let mut missing = Vec::new();
    for number in 1..=count {
        let input = numbered(testset, "input-path-pattern", number)?;
        let answer = numbered(testset, "answer-path-pattern", number)?;
        for file in [&input, &answer] {
            let path = package.path(file);
            if !path.is_file() && !listing.is_broken_link(&path) {
                note(&path, listing)?;
                missing.push(in_words(file));
            }
        }
        let place = |file: &Path| {
            let in_part = package.part.as_ref().and_then(|part| {
                let rest = file.strip_prefix(&part.relative).ok()?;
                Some(part.place.below(&part.place.path.join(rest)))
            });
            in_part.unwrap_or_else(|| package.place.below(&package.path(file)))
        };
        let (input, answer) = (place(&input), place(&answer));
        let gives_none = listed.get(number - 1).is_some_and(|test| {
            let is_sample = test.attribute("sample") == Some("true");
            points(*test).filter(|_| shares_out_points).map_or(is_sample, |it| it == 0.0)
                && test.attribute("group").is_none_or(|it| !scoring_groups.contains(it))
        });
        if let Some(test) = listing.add_test(input.name.clone(), &input, Some(&answer))? {
            test.may_score_zero = gives_none;
        }
    }
    ensure!(
        missing.is_empty(),
        "it lacks tests or answers that problem.xml lists: {}; download the full package from Polygon",
        some_of(&missing)
    );
    Ok(())
}

/// Returns the names of the groups whose points depend on every one of their tests.
fn scoring_groups<'a>(testset: Node<'a, '_>, tests: &[Node<'a, '_>]) -> BTreeSet<&'a str> {
    let has_points = |node: &Node| points(*node).is_some_and(|it| it > 0.0);
    let with_points = tests.iter().filter(|it| has_points(it));
    let with_points = BTreeSet::from_iter(with_points.filter_map(|it| it.attribute("group")));
    let groups = testset.descendants().filter(|it| it.has_tag_name("group"));
    let whole = groups.filter(|it| it.attribute("points-policy") != Some("each-test"));
    whole
        .filter_map(|it| {
            it.attribute("name").filter(|name| has_points(&it) || with_points.contains(name))
        })
        .collect()
}

fn points(node: Node) -> Option<f64> {
    node.attribute("points")?.parse().ok()
}

/// Returns the path of a test's file, from a pattern such as `tests/%02d.a` in the element `key`.
fn numbered(testset: Node, key: &str, number: usize) -> Result<PathBuf> {
    let pattern = text(testset, key).with_context(|| format!("problem.xml has no `{key}`"))?;
    let path = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(if width.is_empty() { 0 } else { width.parse::<u8>().ok()? });
        inside(format!("{before}{number:0width$}{after}").replace('\\', "/").as_ref())
    };
    path().with_context(|| {
        format!("`{key}` in problem.xml is not a path within the package, such as tests/%02d")
    })
}

/// Returns the source file of a checker or an interactor. An error's text is worded to follow "the
/// checker in problem.xml".
fn source_of(helper: Node, package: &Package, listing: &Listing) -> Result<PathBuf> {
    if let Some(kind) = helper.attribute("type").filter(|it| *it != "testlib") {
        bail!("has the type `{}`, which is not supported", printable(kind));
    }
    let paths = ["source", "copy"].map(|name| child(helper, name)?.attribute("path"));
    let paths = Vec::from_iter(paths.into_iter().filter_map(|it| inside(it?.as_ref())));
    let first = paths.first().context("has no source within the package")?;
    let found = paths.iter().find(|it| package.has(it, listing).unwrap_or(false));
    let found = found.with_context(|| format!("is {}, which is missing", in_words(first)))?;
    let path = package.path(found);
    ensure!(can_start(&path), "is {}, whose language is not supported", in_words(found));
    Ok(path)
}

/// Reads the name of the input or output file. Returns `None` if the standard stream is used.
fn file_name(judging: Node, key: &str, stream: &str) -> Result<Option<FileName>> {
    let name = judging.attribute(key).filter(|it| !it.is_empty() && *it != stream);
    let name = name.map(|it| FileName::try_from(it.to_owned()));
    name.transpose().with_context(|| format!("bad `{key}` in problem.xml"))
}

/// Converts an element's attributes and children to a table, down to `depth` levels, so that their
/// names can be checked as keys.
fn outline(element: Node, depth: usize) -> Value {
    let mut table = Map::new();
    if depth > 0 {
        table.extend(element.attributes().map(|it| (it.name().into(), it.value().into())));
        let elements = element.children().filter(Node::is_element);
        table.extend(elements.map(|it| (it.tag_name().name().into(), outline(it, depth - 1))));
    }
    if table.is_empty() {
        Value::Null
    } else {
        table.into()
    }
}

fn number(parent: Node, name: &str) -> Result<Option<f64>> {
    let number = text(parent, name).map(str::parse).transpose();
    number.with_context(|| format!("`{name}` in problem.xml is not a number"))
}

fn text<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(child(parent, name)?.text()?.trim())
}

fn child<'a, 'i>(parent: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    parent.children().find(|it| it.has_tag_name(name))
}

fn children<'a, 'i>(
    parent: Node<'a, 'i>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(move |it| it.has_tag_name(name))
}
