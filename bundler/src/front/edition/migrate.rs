//! Acts on what the edition lints find: a library is rewritten, and the solution is refused.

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

/// `borrows` deals with these.
const DROP_ORDER: [&str; 2] = ["if_let_rescope", "tail_expr_drop_order"];
/// Their code means the same in both editions, and `link` allows them in libraries.
const STYLE: [&str; 2] = ["static_mut_refs", "unsafe_op_in_unsafe_fn"];

/// Whether macros may still bring files into the crate, without which it cannot compile.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Loaded,
    Expanded,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Migration {
    Done,
    /// It has to be tried again once macros are expanded.
    Postponed,
}

/// Rewrites a library for the bundle's edition, or checks that the solution needs no rewriting.
pub fn migrate(
    id: CrateId,
    crates: &mut Crates,
    to: Edition,
    stage: Stage,
    host: &dyn Host,
) -> Result<Migration> {
    /// For errors about borrows, for other errors, and then for the lints.
    const ROUNDS: usize = 3;
    let change = EditionChange { from: crates[id].edition, to };
    // `respell` has done all that 2015 needs.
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
        // rustc runs no lint after an error, so finding nothing then means nothing.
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
            // Only `into_iter` can change a result and still compile.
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

/// The functions in which a borrow is wrong in the older edition.
fn functions_with_borrow_errors(source: &Source, findings: &[LintFinding]) -> Pins {
    let errors = findings.iter().filter(|it| BORROW_ERRORS.contains(&it.code.as_str()));
    let functions = errors.filter_map(|it| FunctionId::around(source, it.at?)).collect();
    Pins { functions, everywhere: false }
}

fn accept_solution(
    source: &Source,
    findings: &[LintFinding],
    change: EditionChange,
    setup: &Setup,
) -> Result<()> {
    let (text, tokens) = (source.text(), source.tokens());
    // These two are all that `$e:expr` gained in 2024.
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

fn upgrade_fix(finding: &LintFinding) -> Option<&Fix> {
    // `respell` has dealt with `panic!`, in a way that the lint would undo.
    let is_done = finding.code == "non_fmt_panics" || DROP_ORDER.contains(&finding.code.as_str());
    let is_wanted = !finding.is_error && !is_done && !STYLE.contains(&finding.code.as_str());
    let is_vague_but_right =
        matches!(finding.code.as_str(), "impl_trait_overcaptures" | "bare_trait_objects");
    finding.fixes.iter().find(|fix| is_wanted && (fix.is_certain || is_vague_but_right))
}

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
