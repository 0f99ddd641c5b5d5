//! Turns a `Program` into the text of one file.
//!
//! The input is the program and a `Recipe`, and the output is a `Draft`. Nothing here runs a
//! compiler. `verify/` checks the draft, and if that fails, `search/` changes the recipe and asks
//! for another. A draft is made in these steps:
//!
//! - `shake/` marks the live code, and gives the edits that delete the rest.
//! - `link/` turns each library into a module. The recipe's functions are then pinned, which means
//!   rewritten to keep their edition's order of drops (see `front/edition/borrows/`).
//! - `older.rs` rewrites syntax that the judge's rustc lacks.
//! - `stand_ins/` adds replacements for the items that the judge's std lacks.
//! - `print/` formats or minifies the result, and adds licence notices.

mod link;
mod older;
mod print;
pub mod stand_ins;

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use self::print::Printed;
use self::stand_ins::StandIns;
use crate::base::error::Result;
use crate::base::options::Style;
use crate::front::borrows::{self, Pins};
use crate::front::Program;
use crate::project::crates::{CrateId, PerCrate, SOLUTION};
use crate::project::judge::Judge;
use crate::shake::mark::{self, Cuts, Liveness, Shaking, Triggers};
use crate::shake::sweep;
use crate::syntax::cursor::{cursors, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;

pub use self::link::Linked;
pub use self::print::HEADER;

/// The choices that decide how a bundle is made. The search changes them until the bundle passes
/// the check.
#[derive(Clone, Deserialize, Serialize)]
pub struct Recipe {
    #[serde(skip)]
    pub style: Style,
    pub shaking: Shaking,
    /// The names whose items and impls are kept even if they seem unused, because an earlier draft
    /// failed the check without them.
    pub put_back: BTreeSet<String>,
    /// What shaking by types removes, or `None` when shaking only by names. Cuts refer to the nodes
    /// of one index, so they are not serialized.
    #[serde(skip)]
    pub cuts: Option<Cuts>,
    /// The code that is rewritten to keep its own edition's order of drops.
    pub pins: Pins,
    /// The deny-by-default lints to allow in the libraries. Cargo silences them in a dependency,
    /// but in a bundle they would be errors.
    pub allowed_lints: BTreeSet<String>,
    pub stand_ins: StandIns,
}

/// A bundle that has not been checked.
pub struct Draft {
    pub liveness: Liveness,
    pub linked: Linked,
    pub printed: Printed,
    /// This draft without its stand-ins and lowered syntax, or `None` if it has neither.
    bare: Option<Box<Draft>>,
}

impl Draft {
    /// Returns the draft as it was before stand-ins were added and syntax was lowered. This is the
    /// form that the local compiler builds for the comparison with Cargo's build.
    pub fn bare(&self) -> &Draft {
        self.bare.as_deref().unwrap_or(self)
    }
}

impl Recipe {
    pub fn new(style: &Style) -> Recipe {
        let shaking = if style.no_shake { Shaking::Off } else { Shaking::Tight };
        let (put_back, cuts, pins, allowed_lints, stand_ins) = Default::default();
        Recipe { style: style.clone(), shaking, put_back, cuts, pins, allowed_lints, stand_ins }
    }

    /// Works out which of the program's code is live under this recipe.
    pub fn mark(&self, program: &Program) -> Liveness {
        mark::mark(&program.index, self.shaking, &self.put_back, self.cuts.as_ref())
    }

    /// Returns the names and operators that the solution uses, and which of them decide what is
    /// live.
    pub fn triggers(&self, program: &Program) -> Triggers {
        mark::triggers(&program.index, self.shaking, &self.put_back, self.cuts.as_ref())
    }
}

/// Summarizes the recipe for the debug log.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Recipe { style, shaking, put_back, cuts, pins, allowed_lints, stand_ins } = self;
        write!(f, "{style:?}, shaking {shaking:?}, put back {put_back:?}, {pins:?}, ")?;
        write!(f, "allowed lints {allowed_lints:?}, {stand_ins:?}")?;
        match cuts {
            Some(Cuts { absent, stubs }) => {
                write!(f, ", by types {} items cut and {} stubs", absent.len(), stubs.len())
            }
            None => Ok(()),
        }
    }
}

/// Shakes, links and prints the program as the recipe says.
pub fn draft(program: &Program, recipe: &Recipe) -> Result<Draft> {
    draft_of(program, recipe, recipe.mark(program))
}

/// Like `draft`, for a caller that has already computed the recipe's `liveness`.
pub fn draft_of(program: &Program, recipe: &Recipe, liveness: Liveness) -> Result<Draft> {
    let linked = link(program, recipe, &liveness, sweep::sweep(program, &liveness)?)?;
    let printed = print::print(&linked, program, &recipe.style)?;
    let bare = Draft { liveness, linked, printed, bare: None };
    let mut fitted = older::lowered(&bare.linked, program, recipe, &bare.liveness)?;
    if !recipe.stand_ins.is_empty() {
        fitted = Some(stand_ins::add(fitted.as_ref().unwrap_or(&bare.linked), &recipe.stand_ins)?);
    }
    let Some(linked) = fitted else { return Ok(bare) };
    let printed = print::print(&linked, program, &recipe.style)?;
    let liveness = bare.liveness.clone();
    Ok(Draft { liveness, linked, printed, bare: Some(bare.into()) })
}

/// Links the program and pins the recipe's functions. `edits` must include the deletions of dead
/// code.
pub fn link(
    program: &Program,
    recipe: &Recipe,
    liveness: &Liveness,
    edits: PerCrate<Edits>,
) -> Result<Linked> {
    let mut linked = link::link(program, liveness, edits, &recipe.allowed_lints)?;
    let pin = |source: &Source, root: &str, krate: CrateId| {
        borrows::pin(source, root, &recipe.pins, program.crates[krate].edition, program.edition)
    };
    for half in [&mut linked.solution.before, &mut linked.solution.after] {
        *half = pin(half, "crate", SOLUTION)?;
    }
    for library in &mut linked.libraries {
        library.body = pin(
            &library.body,
            &format!("crate::{}::{}", linked.module, library.name),
            library.krate,
        )?;
    }
    Ok(linked)
}

/// Fails if the solution has `#![feature]`, unless the judge is known to have a pre-release
/// compiler.
pub fn refuse_unstable(program: &Program, judge: &Judge) -> Result<()> {
    let is_stable = judge.rustc.as_ref().is_none_or(|it| it.version.pre.is_empty());
    let source = &program.crates[SOLUTION].source;
    let mut attributes = cursors(source.tokens()).filter_map(Cursor::attribute);
    match attributes.find(|it| it.is_inner && it.name() == "feature") {
        Some(attribute) if is_stable => {
            let message = format!("{} has a stable rustc, which refuses `#![feature]`", judge.name);
            Err(source
                .text()
                .compile_error(attribute.range.start, message)
                .help("use only stable Rust"))
        }
        _ => Ok(()),
    }
}
