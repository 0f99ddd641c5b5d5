//! Acts on what the edition lints find. A library gets the fixes that rustc suggests. The solution
//! does not: if a finding matters, the user is asked to change that line.

use rustc_hash::FxHashSet;

use super::borrows::{self, Pins, BORROW_ERRORS};
use super::lints::{self, Fix, LintFinding, Replacement};
use super::{downgrade, Edition, EditionChange};
use crate::base::error::{Error, Result};
use crate::front::Host;
use crate::project::crates::{CrateId, Crates, SOLUTION};
use crate::project::setup::Setup;
use crate::syntax::cursor::{contains, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::functions::FunctionId;
use crate::syntax::source::Source;
use crate::syntax::tokens::list;

/// The lints about the order of drops. They are ignored here, because `borrows` handles that.
const DROP_ORDER: [&str; 2] = ["if_let_rescope", "tail_expr_drop_order"];
/// The lints about code that means the same in both editions. `emit/link` allows them in libraries.
const STYLE: [&str; 2] = ["static_mut_refs", "unsafe_op_in_unsafe_fn"];

/// How far the front end has got with a crate.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// Macros are not expanded yet. They may still bring in files that the crate needs to compile.
    Loaded,
    /// The crate's text is complete.
    Expanded,
}

/// The result of `migrate`.
#[derive(Clone, Copy, PartialEq)]
pub enum Migration {
    Done,
    /// The crate does not compile yet. Migrate it again once its macros are expanded.
    Postponed,
}

/// Rewrites a library for the edition `to`. For the solution, changes nothing, and fails if the
/// lints find a difference that matters.
pub fn migrate(
    id: CrateId,
    crates: &mut Crates,
    to: Edition,
    stage: Stage,
    host: &dyn Host,
) -> Result<Migration> {
    /// One run of rustc to fix borrow errors, one to work around other errors, and one for the
    /// lints.
    const ROUNDS: usize = 3;
    let change = EditionChange { from: crates[id].edition, to };
    // 2015 counts as 2018 here, because `respell` has already made every change between the two.
    if !crates[id].is_bundled() || change.from.max(Edition::E2018) == to.max(Edition::E2018) {
        return Ok(Migration::Done);
    }
    let setup = host.setup()?;
    for round in 0..ROUNDS {
        let findings = lints::find(id, crates, change, setup)?;
        let source = crates[id].source.clone();
        if id == SOLUTION {
            accept_solution(&source, &findings, change, setup)?;
            break;
        }
        // rustc runs no lints after an error, so the findings are complete only if there is none.
        let Some(error) = findings.iter().find(|finding| finding.is_error) else {
            crates[id].source = source.edited(&fixes(&findings, change))?;
            break;
        };
        let iterates = contains(source.tokens(), &|it| it.is("into_iter") && it.follows("."));
        let pinned = borrows::pin(
            &source,
            "crate",
            &functions_with_borrow_errors(&source, &findings),
            change.from,
            to,
        )?;
        crates[id].source = match stage {
            _ if round == 0 && pinned.as_str() != source.as_str() => pinned,
            Stage::Loaded => return Ok(Migration::Postponed),
            // The lints cannot run. That matters only for `into_iter`, the one remaining difference
            // that can change a result and still compile.
            Stage::Expanded if !iterates => break,
            Stage::Expanded if change.to < change.from => downgrade::iterate_by_value(&source)?,
            Stage::Expanded => {
                setup.cargo.check()?.succeeded()?;
                let message = format!(
                    "cannot check `{}` for edition {to}: {}",
                    crates[id].name, error.message
                );
                return Err(Error::new(message)
                    .at(error.at.and_then(|at| source.text().place(at)))
                    .help(format!("give the solution that library's edition, {}", change.from)));
            }
        };
    }
    Ok(Migration::Done)
}

/// Returns the functions that have a borrow error when compiled in the older edition.
fn functions_with_borrow_errors(source: &Source, findings: &[LintFinding]) -> Pins {
    let errors = findings.iter().filter(|it| BORROW_ERRORS.contains(&it.code.as_str()));
    let functions = errors.filter_map(|it| FunctionId::around(source, it.at?)).collect();
    Pins { functions, everywhere: false }
}

/// Fails if a finding shows that the solution would not compile, or would behave differently, in
/// the bundle's edition.
fn accept_solution(
    source: &Source,
    findings: &[LintFinding],
    change: EditionChange,
    setup: &Setup,
) -> Result<()> {
    let (text, tokens) = (source.text(), source.tokens());
    // In 2024, `$e:expr` also matches `const { … }` and `_`. The lint about it matters only if a
    // call passes one of those.
    let passes_new_expression = |cursor: Cursor| {
        let is_new = |cursor: Cursor| cursor.is("const") && cursor.next().text().starts_with('{');
        cursor.call().is_some_and(|call| {
            contains(&call.arguments.inner, &is_new)
                || list(&call.arguments.inner)
                    .any(|part| matches!(part, [only] if only.text == "_"))
        })
    };
    let matters = |finding: &&LintFinding| match finding.code.as_str() {
        "edition_2024_expr_fragment_specifier" => contains(tokens, &passes_new_expression),
        "impl_trait_overcaptures" => false,
        code if DROP_ORDER.contains(&code) || BORROW_ERRORS.contains(&code) => false,
        code => change.from < change.to || !STYLE.contains(&code),
    };
    let Some(finding) = findings.iter().find(matters) else { return Ok(()) };
    if finding.is_error {
        setup.cargo.check()?.succeeded()?;
    }
    let EditionChange { from, to } = change;
    let judge = setup.judge.as_ref().map_or("the judge", |judge| &judge.name);
    let message = format!(
        "the bundle for {judge} is in edition {to}, where this line of edition {from} differs: {}",
        finding.message
    );
    Err(Error::new(message)
        .at(finding.at.and_then(|at| text.place(at)))
        .help(format!("change that line, or set `edition = \"{to}\"` in Cargo.toml")))
}

/// Turns the findings into edits for a library.
fn fixes(findings: &[LintFinding], change: EditionChange) -> Edits {
    let mut edits = Edits::default();
    // A lint in a macro fires once for each call.
    let mut seen = FxHashSet::default();
    for finding in findings {
        let parts = match change.from < change.to {
            true => upgrade_fix(finding).map(|fix| fix.parts.clone()),
            false => downgrade_fix(finding),
        };
        for Replacement { range, with } in
            parts.filter(|it| seen.insert(it.clone())).into_iter().flatten()
        {
            edits.replace(range, with);
        }
    }
    edits
}

/// Returns the suggestion to apply when moving to a newer edition, if there is one.
fn upgrade_fix(finding: &LintFinding) -> Option<&Fix> {
    // `respell` has already rewritten `panic!` calls, and the lint's fix would undo that.
    let is_done = finding.code == "non_fmt_panics" || DROP_ORDER.contains(&finding.code.as_str());
    let is_wanted = !finding.is_error && !is_done && !STYLE.contains(&finding.code.as_str());
    let is_vague_but_right =
        matches!(finding.code.as_str(), "impl_trait_overcaptures" | "bare_trait_objects");
    finding.fixes.iter().find(|fix| is_wanted && (fix.is_certain || is_vague_but_right))
}

/// Returns the replacements to apply when moving to an older edition. Only `into_iter` needs any,
/// to keep iterating by value.
fn downgrade_fix(finding: &LintFinding) -> Option<Vec<Replacement>> {
    let mut fixes = finding.fixes.iter().map(|fix| &fix.parts);
    match finding.code.as_str() {
        "array_into_iter" | "boxed_slice_into_iter" => {
            let by_value = fixes.find(|parts| {
                parts.iter().any(|part| part.with.contains("IntoIterator::into_iter"))
            });
            // In a `for` loop, rustc offers to remove the call.
            by_value.or_else(|| finding.fixes.get(1).map(|fix| &fix.parts)).cloned()
        }
        _ => None,
    }
}
