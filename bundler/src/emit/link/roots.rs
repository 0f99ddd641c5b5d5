//! Rewrites a library's `crate`, `$crate` and `pub(crate)` to refer to its module in the bundle.
//!
//! `crate::a` becomes `crate::libs::kit::a`, or the shorter `self::a` or `super::a` near the
//! library's root.

use std::collections::BTreeMap;

use super::crate_paths::CratePaths;
use crate::syntax::cursor::cursors;
use crate::syntax::edits::Edits;
use crate::syntax::macro_rules::crate_of;
use crate::syntax::tokens::{Token, TokenKind};

/// Where a token is within its library, which decides how it can refer to the library's root.
#[derive(Clone, Copy, PartialEq)]
enum Nesting {
    /// In ordinary code, this many modules below the library's root.
    Module(usize),
    /// In a macro's body or arguments, which may end up in any module.
    Macro,
    /// In the body of an exported macro, where a bare `crate` means the calling crate. Libraries'
    /// calls of such macros have been unfolded, so the caller is the solution and `crate` can stay.
    ExportedMacro,
}

/// What a library's root has become in the bundle.
pub struct LibraryRoot {
    /// The path of the library's module, such as `crate::libs::kit`.
    pub path: String,
    /// A map from each exported macro's old name to its new name.
    pub macros: BTreeMap<String, String>,
}

pub fn rewrite(tokens: &[Token], root: &LibraryRoot, edits: &mut Edits) {
    walk(tokens, Nesting::Module(0), root, edits);
}

/// Replaces each `$crate` placeholder by the path of its crate. Unfolding another crate's macro
/// leaves such a placeholder, for example `__oj_crate_3`.
pub fn rewrite_crate_placeholders(tokens: &[Token], crate_paths: &CratePaths, edits: &mut Edits) {
    crate::syntax::cursor::walk(tokens, &mut |cursor| {
        if let Some(krate) = crate_of(cursor.text()) {
            edits.replace(cursor.token().range(), crate_paths.path(krate));
        }
    });
}

fn walk(tokens: &[Token], nesting: Nesting, root: &LibraryRoot, edits: &mut Edits) {
    let path = root.path.as_str();
    for cursor in cursors(tokens) {
        let token = cursor.token();
        let is_crate_visibility = cursor.follows("pub")
            && token.kind == TokenKind::Parens
            && matches!(&token.inner[..], [only] if only.text == "crate");
        if is_crate_visibility {
            // An unchanged `pub(crate)` would open the item to the whole bundle, which could change
            // which method is called and what a glob imports.
            match nesting {
                Nesting::Module(0) => {
                    edits.replace(cursor.previous().token().start..token.end(), " ")
                }
                Nesting::Module(1) => edits.replace(token.range(), "(super)"),
                Nesting::ExportedMacro => {}
                _ => edits.replace(token.range(), format!("(in {path})")),
            }
        } else if token.text == "crate" {
            let is_path = !cursor.follows("extern") && !cursor.precedes("=");
            let name = cursor.next().next();
            let is_call = cursor.follows("$") && cursor.precedes("::") && name.precedes("!");
            if let (true, Some(export)) = (is_call, root.macros.get(name.text())) {
                edits.replace(name.token().range(), export);
            } else if cursor.follows("$") || is_path && nesting != Nesting::ExportedMacro {
                let relative = match nesting {
                    _ if !cursor.precedes("::") || cursor.follows("in") => path,
                    Nesting::Module(0) => "self",
                    Nesting::Module(1) => "super",
                    Nesting::Module(2) => "super::super",
                    _ => path,
                };
                edits.replace(token.range(), relative);
            }
        } else if token.is_group() && !(cursor.is_stringified()) {
            let inner = match nesting {
                Nesting::ExportedMacro => nesting,
                _ if cursor.definition_of_group().is_some_and(|it| it.is_exported()) => {
                    Nesting::ExportedMacro
                }
                _ if cursor.is_macro_group() => Nesting::Macro,
                Nesting::Module(depth) if cursor.is_module_body() => Nesting::Module(depth + 1),
                _ => nesting,
            };
            walk(&token.inner, inner, root, edits);
        }
    }
}
