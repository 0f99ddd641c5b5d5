//! Walks two bodies side by side. Their blocks and locals may have other numbers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Action, Arm, Body, Exit, MirStep};
use super::never::{self, Fallback};
use super::paths::Paths;
use super::words::{describes_place, without_arguments, Word};
use crate::project::crates::CrateId;

/// The first thing that differs, in rustc's words.
pub enum Mismatch {
    /// No original has this name and these types. `original` is that of a namesake.
    Signature {
        original: Option<String>,
        bundle: String,
    },
    /// A variable, or a call of a function, with this name has other types.
    Type {
        name: String,
        original: String,
        bundle: String,
    },
    /// A value of this type is dropped at another time.
    Drop {
        ty: String,
    },
    /// This step has `!` on one side and `()` on the other, and may tell them apart.
    Fallback {
        step: String,
    },
    Step {
        original: String,
        bundle: String,
    },
}

#[derive(Clone)]
pub struct Lockstep<'p, 'a> {
    paths: &'p Paths<'a>,
    fallback: &'p Fallback<'a>,
    krate: CrateId,
    /// The bundle's local for each of the original's, and the reverse.
    forward: FxHashMap<usize, usize>,
    backward: FxHashMap<usize, usize>,
    /// The pairs of promoted constants that were used at the same place.
    promoted: Vec<(usize, usize)>,
}

impl<'p, 'a> Lockstep<'p, 'a> {
    /// For an item of `krate`.
    pub fn new(paths: &'p Paths<'a>, fallback: &'p Fallback<'a>, krate: CrateId) -> Self {
        let (forward, backward) = Default::default();
        Lockstep { paths, fallback, krate, forward, backward, promoted: Vec::new() }
    }

    pub fn run(mut self, original: &Body<'a>, bundle: &Body<'a>) -> Result<(), Mismatch> {
        for local in 0..=original.parameters {
            self.same_local(local, local);
        }
        let mut seen = FxHashSet::default();
        let mut queue = vec![(Walker::at(original, 0), Walker::at(bundle, 0))];
        while let Some((mut ours, mut theirs)) = queue.pop() {
            // Each stretch is compared once, which also ends a loop.
            while seen.insert((ours.position(), theirs.position())) {
                if !self.are_at_one_switch(&ours, &theirs)
                    && (ours.take_only_arm() || theirs.take_only_arm())
                {
                    continue;
                }
                match (ours.advance(), theirs.advance()) {
                    // Perhaps only one side knows that the call does not return.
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

    fn are_at_one_switch(&self, ours: &Walker<'_, 'a>, theirs: &Walker<'_, 'a>) -> bool {
        match (ours.exit(), theirs.exit()) {
            (Some(Exit::Switch { on, .. }), Some(Exit::Switch { on: other, .. })) => {
                let is_choice = |it: &Walker| it.body.only_arm(it.block).is_none();
                is_choice(ours) && is_choice(theirs)
                    || self.clone().same_words(&on.words, &other.words)
            }
            _ => false,
        }
    }

    /// Each side is one step, or drops that may come in any order.
    fn steps(&mut self, original: &[MirStep<'a>], bundle: &[MirStep<'a>]) -> Result<(), Mismatch> {
        let mut left: Vec<&MirStep> = bundle.iter().collect();
        for step in original {
            let Some(found) = left.iter().position(|it| self.same_words(&step.words, &it.words))
            else {
                if left.iter().any(|it| self.same_but_for_never(&step.words, &it.words)) {
                    return Err(Mismatch::Fallback { step: step.line.to_owned() });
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

    /// The pairs of blocks where the two go on.
    fn exits(
        &mut self,
        original: &Exit<'a>,
        bundle: &Exit<'a>,
    ) -> Result<Vec<(usize, usize)>, Mismatch> {
        match (original, bundle) {
            (Exit::Switch { on, arms }, Exit::Switch { on: other_on, arms: others })
                if self.same_words(&on.words, &other_on.words) =>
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

    pub fn same_words(&mut self, original: &[Word<'a>], bundle: &[Word<'a>]) -> bool {
        // rustc prints a constant in another crate's type by its number, and in its own by its source.
        let is_numbered = |word: &Word| matches!(word, Word::Path(path) if path.iter().any(|it| it.starts_with("{constant#") || *it == "constant"));
        self.same_one_by_one(original, bundle)
            || original.iter().any(is_numbered)
                && self.same_one_by_one(&without_arguments(original), &without_arguments(bundle))
            || self.same_but_for_never(original, bundle) && !self.fallback.shows_in(bundle)
    }

    fn same_but_for_never(&mut self, original: &[Word<'a>], bundle: &[Word<'a>]) -> bool {
        original.iter().chain(bundle).any(|it| *it == Word::Sign('!'))
            && self.same_one_by_one(&never::as_unit(original), &never::as_unit(bundle))
    }

    fn same_one_by_one(&mut self, original: &[Word<'a>], bundle: &[Word<'a>]) -> bool {
        original.len() == bundle.len()
            && original.iter().zip(bundle).all(|pair| match pair {
                (Word::Local(one), Word::Local(other)) => self.same_local(*one, *other),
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

    fn same_local(&mut self, original: usize, bundle: usize) -> bool {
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

    /// The end of the block, if no step comes before it.
    fn exit(&self) -> Option<&'b Exit<'a>> {
        let block = &self.body.blocks[self.block];
        (self.step == block.steps.len()).then_some(&block.exit)
    }

    fn has_diverged(&self) -> bool {
        matches!(self.exit(), Some(Exit::Diverge))
    }

    /// Goes through a switch that has no choice. Returns whether it was at one.
    fn take_only_arm(&mut self) -> bool {
        let arm = self.exit().and_then(|_| self.body.only_arm(self.block));
        arm.map(|block| *self = Walker::at(self.body, block)).is_some()
    }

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

    /// In an empty `loop {}`, it stays at a `goto`.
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
