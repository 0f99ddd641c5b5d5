//! Gives `crate`, `$crate` and `pub(crate)` the library's new place.

use std::collections::BTreeMap;

use super::places::Places;
use crate::syntax::edits::Edits;
use crate::syntax::macro_rules::crate_of;
use crate::syntax::tokens::{cursors, Kind, Token};

#[derive(Clone, Copy, PartialEq)]
enum Within {
    /// This many modules below the library's root.
    Module(usize),
    Macro,
    /// A bare `crate` here is the caller's. Calls from libraries were unfolded, so that is the solution.
    ExportedMacro,
}

pub struct Root {
    pub path: String,
    /// The exported macros' new names, by their old ones.
    pub macros: BTreeMap<String, String>,
}

pub fn rewrite(tokens: &[Token], root: &Root, edits: &mut Edits) {
    walk(tokens, Within::Module(0), root, edits);
}

/// An unfolded macro of another crate leaves a stand-in for its `$crate`.
pub fn rewrite_stand_ins(tokens: &[Token], places: &Places, edits: &mut Edits) {
    crate::syntax::tokens::walk(tokens, &mut |cursor| {
        if let Some(krate) = crate_of(cursor.text(0)) {
            edits.replace(cursor.token().range(), places.path(krate));
        }
    });
}

fn walk(tokens: &[Token], within: Within, root: &Root, edits: &mut Edits) {
    let path = root.path.as_str();
    for cursor in cursors(tokens) {
        let token = cursor.token();
        let is_crate_visibility = cursor.text(-1) == "pub"
            && token.kind == Kind::Parens
            && matches!(&token.inner[..], [only] if only.text == "crate");
        if is_crate_visibility {
            // Left as it is, it would change which method is called and what a glob imports.
            match within {
                Within::Module(0) => {
                    edits.replace(cursor.moved(-1).token().start..token.end(), " ")
                }
                Within::Module(1) => edits.replace(token.range(), "(super)"),
                Within::ExportedMacro => {}
                _ => edits.replace(token.range(), format!("(in {path})")),
            }
        } else if token.text == "crate" {
            let is_path = cursor.text(-1) != "extern" && cursor.text(1) != "=";
            let export = root
                .macros
                .get(cursor.text(2))
                .filter(|_| cursor.text(1) == "::" && cursor.text(3) == "!");
            if let (Some(name), "$") = (export, cursor.text(-1)) {
                edits.replace(cursor.moved(2).token().range(), name);
            } else if cursor.text(-1) == "$" || is_path && within != Within::ExportedMacro {
                let relative = match within {
                    _ if cursor.text(1) != "::" || cursor.text(-1) == "in" => path,
                    Within::Module(0) => "self",
                    Within::Module(1) => "super",
                    Within::Module(2) => "super::super",
                    _ => path,
                };
                edits.replace(token.range(), relative);
            }
        } else if token.is_group() && !(cursor.text(-2) == "stringify" && cursor.text(-1) == "!") {
            let inner = match within {
                Within::ExportedMacro => within,
                _ if cursor.definition_of_group().is_some_and(|it| it.is_exported()) => {
                    Within::ExportedMacro
                }
                _ if cursor.is_macro_group() => Within::Macro,
                Within::Module(depth) if cursor.text(-2) == "mod" => Within::Module(depth + 1),
                _ => within,
            };
            walk(&token.inner, inner, root, edits);
        }
    }
}
