//! Turns a program into one file.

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

/// How to make a bundle. The check changes it until the bundle is right.
#[derive(Clone, Deserialize, Serialize)]
pub struct Recipe {
    #[serde(skip)]
    pub style: Style,
    pub shaking: Shaking,
    /// The names whose items and impls are put back, since the shaken bundle lacked something.
    pub put_back: BTreeSet<String>,
    /// `None` unless it is shaken by types. Cuts belong to one index, so they are not stored.
    #[serde(skip)]
    pub cuts: Option<Cuts>,
    pub pins: Pins,
    /// Lints that are errors by default, and that Cargo hides in dependencies.
    pub allowed_lints: BTreeSet<String>,
    pub stand_ins: StandIns,
}

/// A bundle that has not been checked.
pub struct Draft {
    pub liveness: Liveness,
    pub linked: Linked,
    pub printed: Printed,
    /// The same without its stand-ins and its older syntax, if it has any.
    bare: Option<Box<Draft>>,
}

impl Draft {
    /// What is compared with Cargo's build. This machine's compiler takes it as it is.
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

    pub fn mark(&self, program: &Program) -> Liveness {
        mark::mark(&program.index, self.shaking, &self.put_back, self.cuts.as_ref())
    }

    /// Which names and operators the solution uses, and which of them decide what is live.
    pub fn triggers(&self, program: &Program) -> Triggers {
        mark::triggers(&program.index, self.shaking, &self.put_back, self.cuts.as_ref())
    }
}

/// For the log.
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

pub fn draft(program: &Program, recipe: &Recipe) -> Result<Draft> {
    draft_of(program, recipe, recipe.mark(program))
}

/// `liveness` is the recipe's.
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

/// `edits` delete what is not live.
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

/// Refuses what only a nightly compiler accepts, unless the judge has one.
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
