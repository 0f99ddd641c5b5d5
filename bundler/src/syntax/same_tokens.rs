//! Finds where a formatter changed more than the layout.

use super::cursor::Cursor;
use super::tokens::{Token, TokenKind};

/// The outermost groups whose own tokens differ, each as it was and as it is. `None` if the two
/// lists themselves differ.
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

/// All but commas, docs and imports, which a formatter may respell.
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

/// One string, since `>>` may have been `> >`. A group gives only its first bracket.
fn spelling(tokens: &[&Token]) -> String {
    tokens.iter().map(|it| if it.is_group() { &it.text[..1] } else { it.text }).collect()
}
