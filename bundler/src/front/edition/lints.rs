//! Runs rustc's edition lints on one flattened crate, and collects the fixes that they suggest.

use std::ops::Range;

use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticLevel};
use serde::{Deserialize, Serialize};

use super::{Edition, EditionChange};
use crate::base::error::Result;
use crate::project::crates::{Crate, CrateId, Crates, Role};
use crate::project::setup::Setup;
use crate::tools::rustc::{self, Scratch};

/// One warning or error from rustc.
#[derive(Deserialize, Serialize)]
pub struct LintFinding {
    /// A lint's name or an error's code.
    pub code: String,
    pub message: String,
    pub is_error: bool,
    /// The offset in the crate's text that the message points to.
    pub at: Option<usize>,
    pub fixes: Vec<Fix>,
}

/// A change that rustc suggests. Its parts must be applied together.
#[derive(Deserialize, Serialize)]
pub struct Fix {
    /// Whether rustc marks the suggestion as machine-applicable.
    pub is_certain: bool,
    pub parts: Vec<Replacement>,
}

#[derive(Clone, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct Replacement {
    pub range: Range<usize>,
    pub with: String,
}

/// Returns the places where the crate's meaning differs between the two editions, and any errors.
/// It compiles the crate in the older edition, and caches the result.
pub fn find(
    id: CrateId,
    crates: &Crates,
    change: EditionChange,
    setup: &Setup,
) -> Result<Vec<LintFinding>> {
    let mut inputs = Vec::new();
    sources(id, crates, &mut inputs);
    let inputs: Vec<_> = inputs
        .iter()
        .map(|&id| &crates[id])
        .map(|it| (&it.package.id, it.source.as_str(), &it.flags.on, &it.env))
        .collect();
    let flags = setup.judge.as_ref().map(|it| &it.flags);
    let key = (inputs, change, flags, setup.cargo.rustc.identity()?);
    setup.cache.get_or_make("lints", key, || run(&crates[id], crates, change, setup))
}

/// Adds the crate and all its direct and indirect dependencies to `found`.
fn sources(id: CrateId, crates: &Crates, found: &mut Vec<CrateId>) {
    if !found.contains(&id) {
        found.push(id);
        crates[id]
            .dependencies
            .iter()
            .for_each(|dependency| sources(dependency.target, crates, found));
    }
}

fn run(
    krate: &Crate,
    crates: &Crates,
    change: EditionChange,
    setup: &Setup,
) -> Result<Vec<LintFinding>> {
    let older = change.from.min(change.to).max(Edition::E2018);
    let scratch = Scratch::with(krate.source.as_str())?;
    let mut command = scratch.check(&setup.cargo.rustc, older);
    command.args([
        "--cap-lints=allow",
        "--crate-type",
        if krate.role == Role::Solution { "bin" } else { "lib" },
    ]);
    for edition in
        Edition::ALL.into_iter().filter(|&it| older < it && it <= change.from.max(change.to))
    {
        command.arg(format!("--force-warn=rust-{edition}-compatibility"));
    }
    command.args(rustc::cfg_arguments(&krate.flags)).envs(&krate.env);
    command.args(setup.judge.iter().flat_map(|judge| &judge.flags));
    if !krate.dependencies.is_empty() {
        let build = setup.cargo.check()?;
        // If a dependency failed to build, the lints would find nothing. Report Cargo's error, so
        // that this is not taken for a clean result.
        if krate.dependencies.iter().any(|it| {
            it.platform.is_none() && build.library(&crates[it.target].package.id).is_none()
        }) {
            build.succeeded()?;
        }
        let externs =
            krate.dependencies.iter().map(|it| (it.name.as_str(), &crates[it.target].package.id));
        command.args(build.extern_arguments(externs));
    }
    let what = format!("`{}` for edition {}", krate.name, change.to);
    let outcome = setup.progress.if_slow("Checking", &what, || rustc::run(&mut command))?;
    Ok(outcome.diagnostics.iter().filter_map(finding).collect())
}

fn finding(diagnostic: &Diagnostic) -> Option<LintFinding> {
    let is_error = diagnostic.level == DiagnosticLevel::Error && !diagnostic.spans.is_empty();
    let code =
        diagnostic.code.as_ref().map(|code| code.code.clone()).or(is_error.then(String::new))?;
    let fixes = diagnostic.children.iter().filter_map(fix).collect();
    Some(LintFinding {
        code,
        message: diagnostic.message.clone(),
        is_error,
        at: rustc::offset(diagnostic),
        fixes,
    })
}

fn fix(advice: &Diagnostic) -> Option<Fix> {
    let parts = advice.spans.iter().map(|span| {
        let with = span.suggested_replacement.clone().filter(|_| rustc::is_in_source(span))?;
        Some(Replacement { range: span.byte_start as usize..span.byte_end as usize, with })
    });
    let is_certain =
        advice.spans.first()?.suggestion_applicability == Some(Applicability::MachineApplicable);
    Some(Fix { is_certain, parts: parts.collect::<Option<_>>()? })
}
