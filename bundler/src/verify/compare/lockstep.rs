//! Walks the original's body and the bundle's body together, and stops at the first difference.
//!
//! Blocks and locals may be numbered differently in the two. Blocks are paired by following the
//! control flow. Two locals are *unified* when they first appear in the same position, and from
//! then on each may only appear opposite the other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Action, Arm, Body, Exit, MirStep};
use super::never::{self, NeverFallback};
use super::paths::Paths;
use super::words::{describes_place, without_arguments, Word};
use crate::project::crates::CrateId;

/// The first difference between an item and its original. The strings are pieces of MIR.
pub enum Mismatch {
    /// No original has both this path and this signature. `original` is the signature of an item
    /// with the same path, if there is any.
    Signature { original: Option<String>, bundle: String },
    /// The variable, or the called function, with this name has different types.
    Type { name: String, original: String, bundle: String },
    /// A value of this type is dropped at another time.
    Drop { ty: String },
    /// This step has `!` on one side and `()` on the other, and may behave differently for them.
    NeverFallback { step: String },
    /// The two bodies do different things at the same point.
    Step { original: String, bundle: String },
}

/// The state of comparing one pair of bodies.
#[derive(Clone)]
pub struct Lockstep<'p, 'a> {
    paths: &'p Paths<'a>,
    fallback: &'p NeverFallback<'a>,
    krate: CrateId,
    /// Maps each local of the original to the bundle's local. `backward` is the reverse map.
    forward: FxHashMap<usize, usize>,
    backward: FxHashMap<usize, usize>,
    /// The pairs of promoted constants that were used in the same position. They are compared last.
    promoted: Vec<(usize, usize)>,
}

impl<'p, 'a> Lockstep<'p, 'a> {
    /// Starts a comparison for an item of `krate`.
    pub fn new(paths: &'p Paths<'a>, fallback: &'p NeverFallback<'a>, krate: CrateId) -> Self {
        let (forward, backward) = Default::default();
        Lockstep { paths, fallback, krate, forward, backward, promoted: Vec::new() }
    }

    /// Compares every path through the two bodies, and then their promoted constants.
    pub fn run(mut self, original: &Body<'a>, bundle: &Body<'a>) -> Result<(), Mismatch> {
        for local in 0..=original.parameters {
            self.unify_locals(local, local);
        }
        let mut seen = FxHashSet::default();
        let mut queue = vec![(Walker::at(original, 0), Walker::at(bundle, 0))];
        while let Some((mut ours, mut theirs)) = queue.pop() {
            // Each pair of positions is compared once, so the walk ends even if the code has loops.
            while seen.insert((ours.position(), theirs.position())) {
                if !self.are_at_one_switch(&ours, &theirs)
                    && (ours.take_only_arm() || theirs.take_only_arm())
                {
                    continue;
                }
                match (ours.advance(), theirs.advance()) {
                    // Perhaps only one side knows that the call does not return, so its result is
                    // ignored.
                    (Next::Steps([one]), Next::Steps([other]))
                        if ours.has_diverged() || theirs.has_diverged() =>
                    {
                        self.steps(&[one.without_result()], &[other.without_result()])?;
                        break;
                    }
                    (Next::Steps(one), Next::Steps(other)) => self.steps(one, other)?,
                    (Next::Exit(one), Next::Exit(other)) => {
                        for (one, other) in self.exits(one, other)?.into_iter().rev() {
                            let pair = (Walker::at(original, one), Walker::at(bundle, other));
                            if !pair.0.is_unreachable() && !pair.1.is_unreachable() {
                                queue.push(pair);
                            }
                        }
                        break;
                    }
                    (one, other) => return Err(mismatch(one, other)),
                }
            }
        }
        for &(one, other) in &self.promoted {
            if let (Some(one), Some(other)) =
                (original.promoted.get(one), bundle.promoted.get(other))
            {
                Lockstep::new(self.paths, self.fallback, self.krate).run(one, other)?;
            }
        }
        Ok(())
    }

    /// Whether both walkers are at switches that should be compared with each other: either both
    /// switches have several reachable arms, or they test the same value.
    fn are_at_one_switch(&self, ours: &Walker<'_, 'a>, theirs: &Walker<'_, 'a>) -> bool {
        match (ours.exit(), theirs.exit()) {
            (Some(Exit::Switch { on, .. }), Some(Exit::Switch { on: other, .. })) => {
                let is_choice = |it: &Walker| it.body.only_arm(it.block).is_none();
                is_choice(ours) && is_choice(theirs)
                    || self.clone().unify_words(&on.words, &other.words)
            }
            _ => false,
        }
    }

    /// Matches the steps of the two sides. Each side is one step, or a run of drops in any order.
    fn steps(&mut self, original: &[MirStep<'a>], bundle: &[MirStep<'a>]) -> Result<(), Mismatch> {
        let mut left: Vec<&MirStep> = bundle.iter().collect();
        for step in original {
            let Some(found) = left.iter().position(|it| self.unify_words(&step.words, &it.words))
            else {
                if left.iter().any(|it| self.unify_ignoring_never(&step.words, &it.words)) {
                    return Err(Mismatch::NeverFallback { step: step.line.to_owned() });
                }
                return Err(mismatch(Next::Steps(std::slice::from_ref(step)), Next::Steps(bundle)));
            };
            left.remove(found);
        }
        match left.first() {
            Some(&extra) => {
                Err(mismatch(Next::Steps(std::slice::from_ref(extra)), Next::Steps(original)))
            }
            None => Ok(()),
        }
    }

    /// Matches the ends of two blocks, and returns the pairs of blocks to compare next.
    fn exits(
        &mut self,
        original: &Exit<'a>,
        bundle: &Exit<'a>,
    ) -> Result<Vec<(usize, usize)>, Mismatch> {
        match (original, bundle) {
            (Exit::Switch { on, arms }, Exit::Switch { on: other_on, arms: others })
                if self.unify_words(&on.words, &other_on.words) =>
            {
                let target = |arms: &[Arm], value: &str| {
                    Some(arms.iter().find(|arm| arm.value == value).or(arms.last())?.target)
                };
                let values = arms.iter().chain(others).map(|arm| arm.value);
                Ok(values
                    .filter_map(|value| target(arms, value).zip(target(others, value)))
                    .collect())
            }
            (Exit::Return, Exit::Return)
            | (Exit::Diverge, Exit::Diverge)
            | (Exit::Unreachable, Exit::Unreachable)
            | (Exit::Goto(_), Exit::Goto(_)) => Ok(Vec::new()),
            _ => Err(mismatch(Next::Exit(original), Next::Exit(bundle))),
        }
    }

    /// Returns whether two steps or types mean the same. It records the pairs of locals and of
    /// promoted constants that it meets, even if the result is `false`.
    pub fn unify_words(&mut self, original: &[Word<'a>], bundle: &[Word<'a>]) -> bool {
        // rustc prints a constant in a type by its number if the type is from another crate, and by
        // its source otherwise. Generic arguments are then left out of the comparison.
        let is_numbered = |word: &Word| matches!(word, Word::Path(path) if path.iter().any(|it| it.starts_with("{constant#") || *it == "constant"));
        self.unify_one_by_one(original, bundle)
            || original.iter().any(is_numbered)
                && self.unify_one_by_one(&without_arguments(original), &without_arguments(bundle))
            || self.unify_ignoring_never(original, bundle) && !self.fallback.shows_in(bundle)
    }

    /// Unifies words of which some are `!`, with each `!` read as `()`.
    fn unify_ignoring_never(&mut self, original: &[Word<'a>], bundle: &[Word<'a>]) -> bool {
        original.iter().chain(bundle).any(|it| *it == Word::Sign('!'))
            && self.unify_one_by_one(&never::as_unit(original), &never::as_unit(bundle))
    }

    fn unify_one_by_one(&mut self, original: &[Word<'a>], bundle: &[Word<'a>]) -> bool {
        original.len() == bundle.len()
            && original.iter().zip(bundle).all(|pair| match pair {
                (Word::Local(one), Word::Local(other)) => self.unify_locals(*one, *other),
                (Word::Path(one), Word::Path(other)) => self.paths.same(self.krate, one, other),
                (Word::Opaque, Word::Path(name)) => name.len() == 1,
                (Word::Literal(one), Word::Literal(other)) => {
                    one == other || describes_place(other)
                }
                (Word::Promoted(one), Word::Promoted(other)) => {
                    self.promoted.push((*one, *other));
                    true
                }
                (one, other) => one == other,
            })
    }

    /// Pairs the two locals if neither has a partner yet. Returns whether they are partners.
    fn unify_locals(&mut self, original: usize, bundle: usize) -> bool {
        match (self.forward.get(&original), self.backward.get(&bundle)) {
            (None, None) => {
                self.forward.insert(original, bundle);
                self.backward.insert(bundle, original);
                true
            }
            (known, _) => known == Some(&bundle),
        }
    }
}

/// A position in a body.
struct Walker<'b, 'a> {
    body: &'b Body<'a>,
    block: usize,
    step: usize,
}

/// What a `Walker` finds at its position.
#[derive(Clone, Copy)]
enum Next<'b, 'a> {
    Steps(&'b [MirStep<'a>]),
    Exit(&'b Exit<'a>),
}

impl<'b, 'a> Walker<'b, 'a> {
    fn at(body: &'b Body<'a>, block: usize) -> Self {
        let mut walker = Walker { body, block, step: 0 };
        walker.follow_gotos();
        walker
    }

    fn position(&self) -> (usize, usize) {
        (self.block, self.step)
    }

    fn is_unreachable(&self) -> bool {
        self.body.blocks[self.block].is_unreachable()
    }

    /// Returns the block's exit, if the walker has passed all of the block's steps.
    fn exit(&self) -> Option<&'b Exit<'a>> {
        let block = &self.body.blocks[self.block];
        (self.step == block.steps.len()).then_some(&block.exit)
    }

    fn has_diverged(&self) -> bool {
        matches!(self.exit(), Some(Exit::Diverge))
    }

    /// Moves through a switch that has only one reachable arm. Returns whether it did so.
    fn take_only_arm(&mut self) -> bool {
        let arm = self.exit().and_then(|_| self.body.only_arm(self.block));
        arm.map(|block| *self = Walker::at(self.body, block)).is_some()
    }

    /// Returns the next step or run of commuting drops, and moves past it. At the end of a block,
    /// it returns the exit and does not move.
    fn advance(&mut self) -> Next<'b, 'a> {
        let block = &self.body.blocks[self.block];
        let rest = &block.steps[self.step..];
        if rest.is_empty() {
            return Next::Exit(&block.exit);
        }
        let count = rest.iter().take_while(|step| step.commutes()).count().max(1);
        self.step += count;
        self.follow_gotos();
        Next::Steps(&rest[..count])
    }

    /// Follows jumps until it reaches a step or another kind of exit. The number of jumps is
    /// bounded, so in an empty `loop {}` it stops at a `goto`.
    fn follow_gotos(&mut self) {
        for _ in &self.body.blocks {
            let block = &self.body.blocks[self.block];
            match block.exit {
                Exit::Goto(next) if self.step == block.steps.len() => {
                    (self.block, self.step) = (next, 0)
                }
                _ => return,
            }
        }
    }
}

/// Describes two things that do not match. If either is a drop, the mismatch is about that drop.
fn mismatch(original: Next, bundle: Next) -> Mismatch {
    for next in [original, bundle] {
        if let Next::Steps([MirStep { action: Action::Drop { ty, .. }, .. }, ..]) = next {
            return Mismatch::Drop { ty: ty.to_string() };
        }
    }
    let shown = |next: Next| match next {
        Next::Steps([step, ..]) => step.line.to_owned(),
        Next::Exit(Exit::Switch { .. }) => "switch".to_owned(),
        Next::Exit(Exit::Return) => "return".to_owned(),
        _ => "no return".to_owned(),
    };
    Mismatch::Step { original: shown(original), bundle: shown(bundle) }
}
