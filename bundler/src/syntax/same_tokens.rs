//! Finds where a formatter changed more than the layout.

use super::cursor::Cursor;
use super::tokens::{Token, TokenKind};

/// Returns the outermost groups whose direct tokens differ between `before` and `after`, each as a
/// pair of the old and the new group. Returns `None` if the top-level tokens themselves differ.
pub fn changed_groups<'t, 'a>(
    before: &'t [Token<'a>],
    after: &'t [Token<'a>],
) -> Option<Vec<[&'t Token<'a>; 2]>> {
    let (before, after) = (meaningful(before), meaningful(after));
    if spelling(&before) != spelling(&after) {
        return None;
    }
    let groups = |tokens: Vec<&'t Token<'a>>| tokens.into_iter().filter(|it| it.is_group());
    let mut changed = Vec::new();
    for (before, after) in groups(before).zip(groups(after)) {
        changed
            .extend(changed_groups(&before.inner, &after.inner).unwrap_or(vec![[before, after]]));
    }
    Some(changed)
}

/// Returns the tokens to compare: all but commas, docs and imports, which a formatter may rewrite.
fn meaningful<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t Token<'a>> {
    let mut kept = Vec::new();
    let mut cursor = Cursor::first(tokens);
    while let Some(token) = cursor.get() {
        if let Some(doc) = cursor.attribute().filter(|it| it.name() == "doc") {
            cursor = cursor.skip_to(doc.range.end);
            continue;
        }
        if cursor.is("use") && !cursor.precedes("<") {
            cursor = cursor.find(|it| it.text == ";").unwrap_or(cursor);
        } else if token.kind != TokenKind::Doc && !cursor.is(",") {
            kept.push(token);
        }
        cursor = cursor.next();
    }
    kept
}

/// Joins the tokens into one string, so that `>>` equals `> >`. A group contributes only its
/// opening bracket.
fn spelling(tokens: &[&Token]) -> String {
    tokens.iter().map(|it| if it.is_group() { &it.text[..1] } else { it.text }).collect()
}
