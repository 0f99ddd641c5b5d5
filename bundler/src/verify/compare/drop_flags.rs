//! Removes drop flags, the hidden booleans by which rustc tracks whether a value has been moved.
//!
//! Two bodies that drop the same values at the same times may still need different flags. Without
//! the flags, such bodies can be matched.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::body::{Block, Body, Exit, MirStep};
use super::words::Word;

/// If removing the flags would take more blocks than this, the body is left as it is.
const BLOCK_LIMIT: usize = 20_000;

/// Copies each block once for each state of the flags in which it can be reached. A test of a flag
/// then becomes a plain jump, and the assignments to flags are removed.
pub fn resolve(body: &mut Body) {
    let start = (0, flags_of(body));
    let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
    let mut states = vec![start];
    let mut blocks = Vec::new();
    while let Some((number, mut flags)) = states.get(blocks.len()).cloned() {
        if states.len() > BLOCK_LIMIT {
            return;
        }
        let Block { mut steps, mut exit } = body.blocks[number].clone();
        steps.retain(|step| {
            let set =
                assignment(step).and_then(|(local, value)| Some((flags.get_mut(&local)?, value)));
            set.map(|(flag, value)| *flag = value).is_none()
        });
        if let Exit::Switch { on, arms } = &exit {
            if let Some(&is_set) = tested_local(on).and_then(|local| flags.get(&local)) {
                let value = if is_set { "1" } else { "0" };
                let arm = arms.iter().find(|arm| arm.value == value).or(arms.last());
                exit = arm.map_or(Exit::Unreachable, |arm| Exit::Goto(arm.target));
            }
        }
        for target in exit.targets() {
            *target = *numbers.entry((*target, flags.clone())).or_insert_with_key(|state| {
                states.push(state.clone());
                states.len() - 1
            });
        }
        blocks.push(Block { steps, exit });
    }
    body.blocks = blocks;
}

/// Finds the flags: the locals that are only ever set to `true` or `false`, and tested. Each is
/// returned with the initial value `false`.
fn flags_of(body: &Body) -> BTreeMap<usize, bool> {
    let set = body.steps().filter_map(assignment).filter(|&(local, _)| local > body.parameters);
    let mut flags: BTreeMap<_, _> = set.map(|(local, _)| (local, false)).collect();
    let switches = body.blocks.iter().filter_map(|block| match &block.exit {
        Exit::Switch { on, .. } if tested_local(on).is_none() => Some(on),
        _ => None,
    });
    for step in body.steps().filter(|it| assignment(it).is_none()).chain(switches) {
        for word in &step.words {
            if let Word::Local(local) = word {
                flags.remove(local);
            }
        }
    }
    flags
}

/// Returns the local and the value, if the step is like `_3 = const true`.
fn assignment(step: &MirStep) -> Option<(usize, bool)> {
    match &step.words[..] {
        [Word::Local(local), Word::Sign('='), Word::Path(word), Word::Path(value)]
            if word[..] == ["const"] =>
        {
            Some((*local, value[0].parse().ok()?))
        }
        _ => None,
    }
}

/// Returns the local that a switch tests, if it is like `switchInt(_3)`.
fn tested_local(on: &MirStep) -> Option<usize> {
    match &on.words[..] {
        [Word::Path(word), _, Word::Local(local), _] if word[..] == ["switchInt"] => Some(*local),
        _ => None,
    }
}
