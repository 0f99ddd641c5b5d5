//! Reads one item's MIR as blocks of steps.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::listing::{unreadable, Item};
use super::words::{self, Word};
use crate::base::error::Result;

/// Statements that do nothing when the program runs.
const MARKERS: [&str; 6] =
    ["Storage", "ConstEvalCounter", "nop", "PlaceMention", "BackwardIncompatibleDropHint", "//"];

#[derive(Clone)]
pub struct Body<'a> {
    /// By number. The first is the entry.
    pub blocks: Vec<Block<'a>>,
    pub promoted: Vec<Body<'a>>,
    /// The locals from 1 to this are the parameters, and 0 is the result.
    pub parameters: usize,
    types: Rc<Types<'a>>,
    pub text: &'a str,
}

/// The type of each local, by its name.
type Types<'a> = FxHashMap<&'a str, &'a str>;

#[derive(Clone)]
pub struct Block<'a> {
    pub steps: Vec<MirStep<'a>>,
    pub exit: Exit<'a>,
}

#[derive(Clone)]
pub struct MirStep<'a> {
    pub action: Action<'a>,
    pub words: Vec<Word<'a>>,
    /// As rustc wrote it.
    pub line: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action<'a> {
    Compute,
    /// A call, or anything else that ends a block and may have any effect.
    Call,
    /// Of a value of this type. One that `commutes` may swap places with others that do.
    Drop {
        ty: &'a str,
        commutes: bool,
    },
}

#[derive(Clone)]
pub enum Exit<'a> {
    Goto(usize),
    /// The last arm is `otherwise`.
    Switch {
        on: MirStep<'a>,
        arms: Vec<Arm<'a>>,
    },
    Return,
    /// After a call that does not return.
    Diverge,
    Unreachable,
}

#[derive(Clone, Copy)]
pub struct Arm<'a> {
    pub value: &'a str,
    pub target: usize,
}

impl<'a> Body<'a> {
    pub fn read(item: &Item<'a>) -> Result<Body<'a>> {
        let promoted = item.promoted.iter().map(Body::read).collect::<Result<_>>()?;
        let mut reader = Reader { item, types: FxHashMap::default() };
        let parameters = reader.parameters();
        let blocks = reader.blocks().ok_or_else(|| unreadable(item.text))?;
        Ok(Body { blocks, promoted, parameters, types: Rc::new(reader.types), text: item.text })
    }

    pub fn steps(&self) -> impl Iterator<Item = &MirStep<'a>> {
        self.blocks.iter().flat_map(|block| &block.steps)
    }

    /// Those of its locals.
    pub fn types(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.types.values().copied()
    }

    /// The number and the type of each local.
    pub fn locals(&self) -> Vec<(usize, Vec<Word<'a>>)> {
        let local =
            |(name, ty): (&&str, &&'a str)| Some((name[1..].parse().ok()?, self.words_of(ty)));
        self.types.iter().filter_map(local).collect()
    }

    /// Splits a part of its text into words.
    pub fn words_of(&self, part: &'a str) -> Vec<Word<'a>> {
        words::split_in(part, self.text)
    }

    pub fn type_of(&self, place: &'a str) -> &'a str {
        type_of(place, &self.types)
    }

    /// Where the block's switch leads, if all its other arms are for values that cannot exist.
    pub fn only_arm(&self, block: usize) -> Option<usize> {
        let Exit::Switch { arms, .. } = &self.blocks[block].exit else { return None };
        let mut possible = arms.iter().filter(|arm| !self.blocks[arm.target].is_unreachable());
        possible.next().filter(|_| possible.next().is_none()).map(|arm| arm.target)
    }

    /// Edition 2021 changed what a closure captures.
    pub fn has_closure(&self) -> bool {
        ["closure@", "{async ", "{coroutine"].iter().any(|it| self.text.contains(it))
    }

    /// How many calls of `into_iter` and of its stand-ins it has, each spelled as for some edition.
    pub fn iterator_calls(&self) -> [usize; 2] {
        ["::into_iter(", "::iter("].map(|call| self.text.matches(call).count())
    }

    /// Whether the bundler moves some locals to drop them in an older edition's order.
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
    pub fn targets(&mut self) -> Vec<&mut usize> {
        match self {
            Exit::Goto(target) => vec![target],
            Exit::Switch { arms, .. } => arms.iter_mut().map(|arm| &mut arm.target).collect(),
            Exit::Return | Exit::Diverge | Exit::Unreachable => Vec::new(),
        }
    }
}

struct Reader<'i, 'a> {
    item: &'i Item<'a>,
    types: Types<'a>,
}

impl<'a> Reader<'_, 'a> {
    /// Notes their types, and returns their number.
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
                // Reading an enum's variant counts as a part of the switch on it.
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
                // Unwinding is left out, since only a panic takes that way.
                let next = arms.iter().find(|arm| arm.value != "unwind");
                next.map_or(Exit::Diverge, |arm| Exit::Goto(arm.target))
            }
        };
        Some(Block { steps, exit })
    }

    fn action(&self, head: &'a str) -> Action<'a> {
        let Some(place) = head.strip_prefix("drop(") else { return Action::Call };
        // A pointer is not dropped, so this is what it points to.
        let ty = type_of(place, &self.types);
        let ty = ["&mut ", "*mut ", "*const "].iter().fold(ty, |ty, it| ty.trim_start_matches(it));
        Action::Drop { ty, commutes: false }
    }

    fn step(&self, action: Action<'a>, line: &'a str) -> MirStep<'a> {
        let line = line.trim_end_matches(';');
        MirStep { action, words: words::split(line, self.item), line }
    }
}

/// The type of the last field that a place such as `(*(_1.0: &u8))` names, or else of its local.
fn type_of<'a>(place: &'a str, types: &Types<'a>) -> &'a str {
    // The place of a closure has a colon too, but no type starts with a digit.
    let mut after_colons = place.rmatch_indices(": ").map(|(at, _)| &place[at + 2..]);
    after_colons.find(|it| !it.starts_with(char::is_numeric)).unwrap_or_else(|| {
        let local = place.trim_start_matches(['(', '*']).split([')', '[', ' ']).next();
        local.and_then(|it| types.get(it)).copied().unwrap_or_default()
    })
}

/// Reads `[0: bb1, otherwise: bb2]`.
fn arms(list: &str) -> Vec<Arm<'_>> {
    let arms = list.trim_matches(['[', ']']).split(", ").filter_map(|arm| arm.split_once(": "));
    arms.filter_map(|(value, target)| Some(Arm { value, target: block_number(target)? })).collect()
}

fn block_number(name: &str) -> Option<usize> {
    name.strip_prefix("bb")?.parse().ok()
}
