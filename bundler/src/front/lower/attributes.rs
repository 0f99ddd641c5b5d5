//! Lowers newer forms of attributes, also inside a `cfg_attr`.
//!
//! ```text
//! #[unsafe(no_mangle)]                  =>  #[no_mangle]
//! #[expect(unused, reason = "later")]   =>  #[allow(unused)]
//! ```

use crate::syntax::cursor::cursors;
use crate::syntax::edits::Edits;
use crate::syntax::tokens::{list, Token};

/// Removes the `unsafe(…)` wrapper from an attribute.
pub fn drop_unsafe(meta: &[Token], edits: &mut Edits) {
    for (word, group) in with_arguments(meta) {
        if word.text == "unsafe" {
            edits.delete(word.start..group.start + 1);
            edits.delete(group.end() - 1..group.end());
        }
    }
}

/// Replaces `expect` by `allow`, and removes the `reason` from any lint level.
pub fn plain_lint_level(meta: &[Token], edits: &mut Edits) {
    for (level, lints) in with_arguments(meta) {
        match level.text {
            "expect" => edits.replace(level.range(), "allow"),
            "allow" | "warn" | "deny" | "forbid" => {}
            _ => continue,
        }
        // rustc requires `reason` to come last, so delete to the end of the list.
        if let Some(reason) = cursors(&lints.inner).find(|it| it.is("reason") && it.precedes("=")) {
            let comma = reason.previous().get().unwrap_or(reason.token());
            edits.delete(comma.start..lints.inside().end);
        }
    }
}

/// Returns the name and the arguments of an attribute of the form `name(…)`, or of each such
/// attribute inside a `cfg_attr`.
fn with_arguments<'t, 'a>(meta: &'t [Token<'a>]) -> Vec<(&'t Token<'a>, &'t Token<'a>)> {
    match meta {
        [name, group] if name.text == "cfg_attr" => {
            list(&group.inner).skip(1).flat_map(with_arguments).collect()
        }
        [name, group] if group.is_group() => vec![(name, group)],
        _ => Vec::new(),
    }
}
