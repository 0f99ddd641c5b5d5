//! Removes from a body what no run of the program can observe, so that two bodies that behave the
//! same can be matched step by step.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Action, Block, Body, Exit, MirStep};
use super::drop_effects::Effect;
use super::drop_policy::DropFilter;
use super::words::{without_arguments, Word};

/// Removes the drops that only free memory, the messages of panics, and the values and branches
/// that only those needed. Drops that only release something are marked as commuting.
pub fn keep_observable<'a>(body: &mut Body<'a>, filter: &DropFilter<'_, 'a>) {
    for block in &mut body.blocks {
        block.steps.retain_mut(|step| {
            let Action::Drop { ty, commutes } = &mut step.action else { return true };
            let effect = filter.effect(ty);
            *commutes = effect == Effect::Releases;
            effect != Effect::Nothing
        });
    }
    loop {
        join_blocks(body);
        body.blocks.iter_mut().for_each(forget_panic_message);
        let lost_branches = remove_idle_branches(body);
        if !remove_unread_values(body) && !lost_branches {
            break;
        }
    }
    for block in &mut body.blocks {
        // Only a call can observe that a borrow or a lock was released. So between two calls, the
        // commuting drops are moved after the plain statements.
        let is_quiet = |step: &MirStep| step.action == Action::Compute || step.commutes();
        for stretch in block.steps.chunk_by_mut(|one, next| is_quiet(one) && is_quiet(next)) {
            stretch.sort_by_key(MirStep::commutes);
        }
    }
}

/// Reduces a body to its *outline*: the order of its calls, drops, operators, casts, constants and
/// branches. The outline does not say which variables a step uses.
pub fn keep_outline(body: &mut Body) {
    let steps = || body.steps();
    let moves: FxHashMap<usize, usize> = steps()
        .filter_map(|step| match step.words[..] {
            [Word::Local(to), Word::Sign('='), Word::Local(from)] => Some((to, from)),
            _ => None,
        })
        .collect();
    // Two dropped values of the same type are told apart by the step that made each. This follows
    // the moves back from a drop to the local that first held the value.
    let dropped = |step: &MirStep| match (step.action, &step.words[..]) {
        (Action::Drop { .. }, [_, _, Word::Local(local), _]) => {
            std::iter::successors(Some(*local), |it| moves.get(it).copied())
                .take(moves.len() + 1)
                .last()
        }
        _ => None,
    };
    let watched: FxHashSet<usize> = steps().filter_map(dropped).collect();
    for block in &mut body.blocks {
        for step in &mut block.steps {
            let made = assigned(step).filter(|it| watched.contains(it));
            let value = dropped(step).or(made);
            step.words = outline(step);
            step.words.extend(value.map(Word::Local));
        }
        block.steps.retain(|step| !step.words.is_empty());
        if let Exit::Switch { on, .. } = &mut block.exit {
            on.words.clear();
        }
    }
}

/// Returns the words of a step that belong in an outline. A plain move or copy has none.
fn outline<'a>(step: &MirStep<'a>) -> Vec<Word<'a>> {
    let value = step.words.splitn(2, |word| *word == Word::Sign('=')).last().unwrap_or_default();
    let mut kept = Vec::new();
    match step.action {
        Action::Drop { ty, .. } => kept.push(Word::Path(vec![super::types::name_of(ty)])),
        Action::Call => match callee(step) {
            // An array's `into_iter` is spelled differently in each edition.
            Some("iter" | "into_iter" | "into_iter_by_value") => kept.push(Word::Sign('*')),
            Some(_) => kept.extend_from_slice(before_arguments(value)),
            None => kept.push(Word::Sign('(')),
        },
        Action::Compute => {
            if let [operator @ Word::Path(_), Word::Sign('('), ..] = value {
                kept.push(operator.clone());
            }
            // A cast of a number reads `_1 as u8 (IntToInt)`.
            if let [.., Word::Path(keyword), ty, Word::Sign('('), Word::Path(_), Word::Sign(')')] =
                value
            {
                kept.extend((keyword[..] == ["as"]).then(|| ty.clone()));
            }
        }
    }
    for pair in value.windows(2) {
        if let [Word::Path(word), constant @ (Word::Literal(_) | Word::Path(_))] = pair {
            if word[..] == ["const"]
                && !step.line.contains("promoted[")
                && !step.line.contains("ZeroSized")
            {
                kept.push(constant.clone());
            }
        }
    }
    kept
}

/// Returns the words of a call before its argument list: the function, with its generic arguments.
pub fn before_arguments<'s, 'a>(call: &'s [Word<'a>]) -> &'s [Word<'a>] {
    let mut depth = 0;
    let opening = call.iter().rposition(|word| {
        depth += i32::from(*word == Word::Sign(')')) - i32::from(*word == Word::Sign('('));
        depth == 0
    });
    &call[..opening.unwrap_or(0)]
}

/// Returns the name of the function that a step calls.
pub fn callee<'a>(call: &MirStep<'a>) -> Option<&'a str> {
    let outside = without_arguments(before_arguments(&call.words));
    outside.iter().rev().find_map(|word| match word {
        Word::Path(path) => path.last().copied(),
        _ => None,
    })
}

/// Replaces a panic at the end of a block, and the steps that build its message, with one fixed
/// step. Each edition builds the message in its own way, and `assert!` quotes the bundle's source.
fn forget_panic_message(block: &mut Block) {
    let is_panic = |name: &str| {
        ["panic", "assert_failed", "unreachable_display"].iter().any(|it| name.contains(it))
    };
    let last = block.steps.last().and_then(callee);
    if !matches!(block.exit, Exit::Diverge) || !last.is_some_and(is_panic) {
        return;
    }
    let builds_message = |step: &mut MirStep| {
        step.action == Action::Compute
            || ["Argument::<", "Arguments::<"].iter().any(|it| step.line.contains(it))
    };
    block.steps.pop();
    while block.steps.pop_if(builds_message).is_some() {}
    block.steps.push(MirStep {
        action: Action::Call,
        words: vec![Word::Sign('!')],
        line: "panic!",
    });
}

/// Merges each block into its predecessor if a `goto` is the only way to reach it, and empties the
/// blocks that cannot be reached.
fn join_blocks(body: &mut Body) {
    let mut entries = vec![0; body.blocks.len()];
    entries[0] = 2;
    let (mut order, mut queue) = (Vec::new(), vec![0]);
    while let Some(number) = queue.pop() {
        order.push(number);
        for &mut target in body.blocks[number].exit.targets() {
            entries[target] += 1;
            if entries[target] == 1 {
                queue.push(target);
            }
        }
    }
    let empty = || Block { steps: Vec::new(), exit: Exit::Unreachable };
    for number in (0..entries.len()).filter(|&number| entries[number] == 0) {
        body.blocks[number] = empty();
    }
    for number in order {
        while let Exit::Goto(next) = body.blocks[number].exit {
            if entries[next] != 1 {
                break;
            }
            let next = std::mem::replace(&mut body.blocks[next], empty());
            body.blocks[number].steps.extend(next.steps);
            body.blocks[number].exit = next.exit;
        }
    }
}

/// Turns each switch whose arms all lead to the same block into a jump. Returns whether any
/// changed.
fn remove_idle_branches(body: &mut Body) -> bool {
    let mut found = false;
    for number in 0..body.blocks.len() {
        let Exit::Switch { arms, .. } = &body.blocks[number].exit else { continue };
        // A switch with one reachable arm stays, since the other body may not know that the
        // remaining arms are never taken.
        if body.only_arm(number).is_some() {
            continue;
        }
        let ends = arms.iter().map(|arm| first_with_work(body, arm.target));
        let mut ends: Vec<usize> = ends.filter(|&end| !body.blocks[end].is_unreachable()).collect();
        ends.dedup();
        if let [only] = ends[..] {
            body.blocks[number].exit = Exit::Goto(only);
            found = true;
        }
    }
    found
}

/// Follows empty blocks from block `number`, and returns the first that does or decides anything.
fn first_with_work(body: &Body, mut number: usize) -> usize {
    for _ in &body.blocks {
        match &body.blocks[number] {
            Block { steps, exit: Exit::Goto(next) } if steps.is_empty() => number = *next,
            Block { steps, .. } => match body.only_arm(number) {
                Some(next) if steps.is_empty() => number = next,
                _ => break,
            },
        }
    }
    number
}

/// Returns the local that a step assigns to.
fn assigned(step: &MirStep) -> Option<usize> {
    match step.words[..] {
        [Word::Local(local), Word::Sign('='), ..] => Some(local),
        _ => None,
    }
}

/// Removes assignments to locals that nothing reads. Returns whether there were any.
fn remove_unread_values(body: &mut Body) -> bool {
    let mut read = FxHashSet::from_iter([0]);
    for block in &body.blocks {
        let switch = if let Exit::Switch { on, .. } = &block.exit { Some(on) } else { None };
        for step in block.steps.iter().chain(switch) {
            for word in &step.words[usize::from(assigned(step).is_some())..] {
                if let Word::Local(local) = word {
                    read.insert(*local);
                }
            }
        }
    }
    let mut found = false;
    for block in &mut body.blocks {
        let before = block.steps.len();
        block.steps.retain(|step| {
            step.action != Action::Compute || assigned(step).is_none_or(|it| read.contains(&it))
        });
        found |= block.steps.len() < before;
    }
    found
}
