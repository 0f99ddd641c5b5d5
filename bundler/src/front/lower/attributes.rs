//! `#[unsafe(…)]`, `#[expect]` and `reason = "…"`, also inside a `cfg_attr`.

use crate::syntax::cursor::cursors;
use crate::syntax::edits::Edits;
use crate::syntax::tokens::{list, Token};

pub fn drop_unsafe(meta: &[Token], edits: &mut Edits) {
    for (word, group) in with_arguments(meta) {
        if word.text == "unsafe" {
            edits.delete(word.start..group.start + 1);
            edits.delete(group.end() - 1..group.end());
        }
    }
}

pub fn plain_lint_level(meta: &[Token], edits: &mut Edits) {
    for (level, lints) in with_arguments(meta) {
        match level.text {
            "expect" => edits.replace(level.range(), "allow"),
            "allow" | "warn" | "deny" | "forbid" => {}
            _ => continue,
        }
        // It is always the last in the list.
        if let Some(reason) = cursors(&lints.inner).find(|it| it.is("reason") && it.precedes("=")) {
            let comma = reason.previous().get().unwrap_or(reason.token());
            edits.delete(comma.start..lints.inside().end);
        }
    }
}

/// Each `name(…)` that the attribute may apply.
fn with_arguments<'t, 'a>(meta: &'t [Token<'a>]) -> Vec<(&'t Token<'a>, &'t Token<'a>)> {
    match meta {
        [name, group] if name.text == "cfg_attr" => {
            list(&group.inner).skip(1).flat_map(with_arguments).collect()
        }
        [name, group] if group.is_group() => vec![(name, group)],
        _ => Vec::new(),
    }
}
