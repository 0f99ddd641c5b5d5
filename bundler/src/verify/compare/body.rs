//! Parses the MIR of one item into a control-flow graph: basic blocks of steps.
//!
//! A *step* is a statement, a call or a drop. In MIR a call or a drop ends its block. Here it is
//! the block's last step, followed by a jump, so that blocks can be joined. Unwinding is left out.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::listing::{unreadable, Item};
use super::words::{self, Word};
use crate::base::error::Result;

/// The starts of MIR lines that do nothing when the program runs.
const MARKERS: [&str; 6] =
    ["Storage", "ConstEvalCounter", "nop", "PlaceMention", "BackwardIncompatibleDropHint", "//"];

/// The parsed MIR of a function, closure, constant or static.
#[derive(Clone)]
pub struct Body<'a> {
    /// The blocks, indexed by their number in MIR. Block 0 is the entry.
    pub blocks: Vec<Block<'a>>,
    /// The bodies of the constants that rustc has promoted (lifted) out of this body.
    pub promoted: Vec<Body<'a>>,
    /// The number of parameters. They are the locals from `_1` on, and `_0` is the return value.
    pub parameters: usize,
    types: Rc<Types<'a>>,
    /// The item's MIR as rustc printed it.
    pub text: &'a str,
}

/// Maps the name of each local, such as `_3`, to its type.
type Types<'a> = FxHashMap<&'a str, &'a str>;

#[derive(Clone)]
pub struct Block<'a> {
    pub steps: Vec<MirStep<'a>>,
    pub exit: Exit<'a>,
}

/// A statement, a call or a drop.
#[derive(Clone)]
pub struct MirStep<'a> {
    pub action: Action<'a>,
    /// The words that are compared.
    pub words: Vec<Word<'a>>,
    /// The step as rustc printed it.
    pub line: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action<'a> {
    /// A statement, such as an assignment. It calls nothing.
    Compute,
    /// A call, or any other terminator that may have an arbitrary effect, such as an `assert`.
    Call,
    /// A drop of a value of type `ty`. Drops that have `commutes` set may happen in any order.
    Drop { ty: &'a str, commutes: bool },
}

/// Where control goes after a block's last step.
#[derive(Clone)]
pub enum Exit<'a> {
    Goto(usize),
    /// A branch on a value. The last arm is MIR's `otherwise`.
    Switch {
        on: MirStep<'a>,
        arms: Vec<Arm<'a>>,
    },
    Return,
    /// The last step is a call that does not return.
    Diverge,
    Unreachable,
}

/// One arm of a switch: control goes to the block `target` if the tested value is `value`.
#[derive(Clone, Copy)]
pub struct Arm<'a> {
    pub value: &'a str,
    pub target: usize,
}

impl<'a> Body<'a> {
    pub fn read(item: &Item<'a>) -> Result<Body<'a>> {
        let promoted = item.promoted.iter().map(Body::read).collect::<Result<_>>()?;
        let mut parser = BodyParser { item, types: FxHashMap::default() };
        let parameters = parser.parameters();
        let blocks = parser.blocks().ok_or_else(|| unreadable(item.text))?;
        Ok(Body { blocks, promoted, parameters, types: Rc::new(parser.types), text: item.text })
    }

    pub fn steps(&self) -> impl Iterator<Item = &MirStep<'a>> {
        self.blocks.iter().flat_map(|block| &block.steps)
    }

    /// Returns the types of the body's locals.
    pub fn types(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.types.values().copied()
    }

    /// Returns the number and the type of each local.
    pub fn locals(&self) -> Vec<(usize, Vec<Word<'a>>)> {
        let local =
            |(name, ty): (&&str, &&'a str)| Some((name[1..].parse().ok()?, self.words_of(ty)));
        self.types.iter().filter_map(local).collect()
    }

    /// Splits a part of the body's text into words.
    pub fn words_of(&self, part: &'a str) -> Vec<Word<'a>> {
        words::split_in(part, self.text)
    }

    pub fn type_of(&self, place: &'a str) -> &'a str {
        type_of(place, &self.types)
    }

    /// If the block ends in a switch with only one reachable arm, returns that arm's target.
    pub fn only_arm(&self, block: usize) -> Option<usize> {
        let Exit::Switch { arms, .. } = &self.blocks[block].exit else { return None };
        let mut possible = arms.iter().filter(|arm| !self.blocks[arm.target].is_unreachable());
        possible.next().filter(|_| possible.next().is_none()).map(|arm| arm.target)
    }

    /// Whether the body has a closure or an `async` block. Edition 2021 changed what those capture.
    pub fn has_closure(&self) -> bool {
        ["closure@", "{async ", "{coroutine"].iter().any(|it| self.text.contains(it))
    }

    /// Counts the calls of `into_iter` and the calls of `iter`. An array's `into_iter` depends on
    /// the edition, so the bundler may have replaced it.
    pub fn iterator_calls(&self) -> [usize; 2] {
        ["::into_iter(", "::iter("].map(|call| self.text.matches(call).count())
    }

    /// Whether the bundler has rewritten the tail expression, to keep another edition's order of
    /// drops.
    pub fn has_moved_locals(&self) -> bool {
        self.text.contains("debug __tail ")
    }
}

impl Block<'_> {
    pub fn is_unreachable(&self) -> bool {
        self.steps.is_empty() && matches!(self.exit, Exit::Unreachable)
    }
}

impl MirStep<'_> {
    /// Returns the step without its leading `_1 =`, if it has one.
    pub fn without_result(&self) -> Self {
        match &self.words[..] {
            [Word::Local(_), Word::Sign('='), call @ ..] => {
                MirStep { words: call.to_vec(), ..*self }
            }
            _ => self.clone(),
        }
    }

    pub fn commutes(&self) -> bool {
        matches!(self.action, Action::Drop { commutes: true, .. })
    }
}

impl Exit<'_> {
    /// Returns the numbers of the blocks that may come next, so that a caller can read or change
    /// them.
    pub fn targets(&mut self) -> Vec<&mut usize> {
        match self {
            Exit::Goto(target) => vec![target],
            Exit::Switch { arms, .. } => arms.iter_mut().map(|arm| &mut arm.target).collect(),
            Exit::Return | Exit::Diverge | Exit::Unreachable => Vec::new(),
        }
    }
}

struct BodyParser<'i, 'a> {
    item: &'i Item<'a>,
    types: Types<'a>,
}

impl<'a> BodyParser<'_, 'a> {
    /// Records the types of the parameters, and returns how many there are.
    fn parameters(&mut self) -> usize {
        let Some(mut rest) = self.item.signature.strip_prefix('(') else { return 0 };
        while let Some((name, after)) = rest.split_once(": ").filter(|it| it.0.starts_with('_')) {
            let next = format!(", _{}: ", self.types.len() + 2);
            let length = after.find(&next).or(after.rfind(") -> ")).unwrap_or(after.len());
            self.types.insert(name, &after[..length]);
            rest = after[length..].trim_start_matches(", ");
        }
        self.types.len()
    }

    /// Parses the blocks and records the types of the locals. Returns `None` if the MIR has an
    /// unknown form.
    fn blocks(&mut self) -> Option<Vec<Block<'a>>> {
        let mut lines = self.item.text.lines();
        // A simple constant has its value on its first line.
        if let Some((_, value)) = lines.next()?.split_once(" = const ") {
            let mut step = self.step(Action::Compute, value);
            step.words.splice(..0, [Word::Local(0), Word::Sign('='), Word::Path(vec!["const"])]);
            return Some(vec![Block { steps: vec![step], exit: Exit::Return }]);
        }
        let mut blocks = Vec::new();
        loop {
            let line = lines.next()?;
            if line == "}" {
                break;
            }
            let line = line.trim_start();
            if let Some(declaration) = line.strip_prefix("let ") {
                let (name, ty) = declaration.trim_start_matches("mut ").split_once(": ")?;
                self.types.insert(name, ty.trim_end_matches(';'));
            } else if line.starts_with("bb") {
                let inside = lines.by_ref().map(str::trim).take_while(|line| *line != "}");
                let inside: Vec<&str> = inside
                    .filter(|line| {
                        !line.is_empty() && !MARKERS.iter().any(|it| line.starts_with(it))
                    })
                    .collect();
                blocks.push(match line.contains("(cleanup)") {
                    true => Block { steps: Vec::new(), exit: Exit::Unreachable },
                    false => self.block(&inside)?,
                });
            }
        }
        let count = blocks.len();
        let is_whole = blocks.iter_mut().flat_map(|it| it.exit.targets()).all(|it| *it < count);
        (is_whole && count > 0).then_some(blocks)
    }

    /// Parses the lines of one block, of which the last is its terminator.
    fn block(&self, lines: &[&'a str]) -> Option<Block<'a>> {
        let (last, statements) = lines.split_last()?;
        let mut steps: Vec<_> =
            statements.iter().map(|it| self.step(Action::Compute, it)).collect();
        let last = last.strip_suffix(';')?;
        let (head, targets) = match last.rsplit_once(" -> ") {
            Some((head, targets))
                if ["[", "bb", "unwind"].iter().any(|it| targets.starts_with(it)) =>
            {
                (head, targets)
            }
            _ => (last, ""),
        };
        let arms = arms(targets);
        let exit = match head {
            "return" => Exit::Return,
            "unreachable" => Exit::Unreachable,
            "goto" => Exit::Goto(block_number(targets)?),
            _ if head.starts_with("switchInt(") => {
                // Reading an enum's discriminant is treated as a part of the switch on it.
                let local = head.trim_end_matches(')').rsplit([' ', '(']).next()?;
                let reading = format!("{local} = discriminant(");
                let on = match steps.pop_if(|it| it.line.starts_with(&reading)) {
                    Some(step) => step.without_result(),
                    None => self.step(Action::Compute, head),
                };
                Exit::Switch { on, arms }
            }
            _ => {
                steps.push(self.step(self.action(head), head));
                // The unwind edge is left out, since only a panic takes it.
                let next = arms.iter().find(|arm| arm.value != "unwind");
                next.map_or(Exit::Diverge, |arm| Exit::Goto(arm.target))
            }
        };
        Some(Block { steps, exit })
    }

    fn action(&self, head: &'a str) -> Action<'a> {
        let Some(place) = head.strip_prefix("drop(") else { return Action::Call };
        // A pointer has no drop, so a drop through a pointer drops the value that it points to.
        let ty = type_of(place, &self.types);
        let ty = ["&mut ", "*mut ", "*const "].iter().fold(ty, |ty, it| ty.trim_start_matches(it));
        Action::Drop { ty, commutes: false }
    }

    fn step(&self, action: Action<'a>, line: &'a str) -> MirStep<'a> {
        let line = line.trim_end_matches(';');
        MirStep { action, words: words::split(line, self.item), line }
    }
}

/// Returns the type of the last field that a place such as `(*(_1.0: &u8))` names. If the place
/// names no field, returns the type of its local.
fn type_of<'a>(place: &'a str, types: &Types<'a>) -> &'a str {
    // A closure's type, `{closure@a.rs:1:2: 3:4}`, has a `: ` too, but no type starts with a digit.
    let mut after_colons = place.rmatch_indices(": ").map(|(at, _)| &place[at + 2..]);
    after_colons.find(|it| !it.starts_with(char::is_numeric)).unwrap_or_else(|| {
        let local = place.trim_start_matches(['(', '*']).split([')', '[', ' ']).next();
        local.and_then(|it| types.get(it)).copied().unwrap_or_default()
    })
}

/// Parses a list of targets such as `[0: bb1, otherwise: bb2]`.
fn arms(list: &str) -> Vec<Arm<'_>> {
    let arms = list.trim_matches(['[', ']']).split(", ").filter_map(|arm| arm.split_once(": "));
    arms.filter_map(|(value, target)| Some(Arm { value, target: block_number(target)? })).collect()
}

fn block_number(name: &str) -> Option<usize> {
    name.strip_prefix("bb")?.parse().ok()
}
