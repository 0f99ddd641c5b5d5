//! From a solution to its checked bundle and that bundle's executable, as quickly as is sound.
//!
//! A draft, which is the bundle before any compiler has seen it, is quick to make. It tells
//! whether the last build still holds, and if not, it is compiled while the check runs.

use super::cache::{Entry, Kept};
use super::compiler::Toolchain;
use super::join;
use crate::process::Program;
use crate::project::{Settings, Solution};
use crate::terminal::status;
use anyhow::Result;
use oj_bundler::{Bundle, Style};
use std::thread;

pub struct Built {
    pub bundle: Bundle,
    pub program: Program,
}

/// Checks and saves a solution's bundle, and builds it as its judge would.
pub fn bundle(solution: &Solution, settings: &Settings, style: &Style) -> Result<Built> {
    solution.remove_bundle()?;
    let (toolchain, draft) = thread::scope(|scope| {
        let toolchain = scope.spawn(|| Toolchain::of(solution));
        let draft = solution.draft(style);
        (join(toolchain), draft)
    });
    let toolchain = toolchain?;
    let compile = |bundle: Bundle| {
        let program = toolchain.compiler(solution, settings, &bundle)?.compile(&bundle)?;
        anyhow::Ok(Built { bundle, program })
    };
    // The check explains a fault better than the draft does.
    let Ok(draft) = draft else { return compile(solution.save_bundle(style)?) };
    let compiler = toolchain.compiler(solution, settings, &draft)?;
    let entry = || Entry::new(solution, style, &draft, &compiler);

    let before = entry();
    // `--why` is answered by the checked run.
    if let Some(Kept { source, program }) = before.load(settings).filter(|_| style.why.is_none()) {
        let bundle = draft.with_source(source);
        bundle.save(&solution.bundle_path)?;
        status("Fresh", format_args!("as it was checked, and built with {}", compiler.name()));
        return Ok(Built { bundle, program });
    }
    let built = thread::scope(|scope| {
        let early = scope.spawn(|| compiler.compile(&draft));
        let bundle = solution.save_bundle(style)?;
        // With a compiler to ask, the bundler may keep more code, or less.
        if bundle.source() != draft.source() {
            return compile(bundle);
        }
        Ok(Built { bundle, program: join(early)? })
    })?;
    // The user may have saved again meanwhile.
    if entry() == before {
        before.store(built.bundle.source(), &built.program.path);
    }
    Ok(built)
}

/// Builds a bundle that is neither saved nor announced.
pub fn quiet_build(solution: &Solution) -> Result<Program> {
    let (bundle, settings) = (solution.quiet_bundle()?, solution.settings()?);
    Toolchain::of(solution)?.compiler(solution, &settings, &bundle)?.compile(&bundle)
}
