//! Gives `crate`, `$crate` and `pub(crate)` the library's new place.

use crate::edits::Edits;
use crate::tokens::{cursors, Kind, Token};

#[derive(Clone, Copy, PartialEq)]
enum Within {
    /// This many modules below the library's root.
    Module(usize),
    Macro,
    /// A bare `crate` here is the caller's. Calls from libraries were unfolded, so that is the solution.
    ExportedMacro,
}

pub fn rewrite(tokens: &[Token], path: &str, edits: &mut Edits) {
    walk(tokens, Within::Module(0), path, edits);
}

fn walk(tokens: &[Token], within: Within, path: &str, edits: &mut Edits) {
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
            if cursor.text(-1) == "$" || is_path && within != Within::ExportedMacro {
                edits.replace(token.range(), path);
            }
        } else if token.is_group() && !(cursor.text(-2) == "stringify" && cursor.text(-1) == "!") {
            let definition = cursor.moved(-3);
            let inner = match within {
                Within::ExportedMacro => within,
                _ if cursor.at >= 3
                    && definition.definition().is_some()
                    && definition.is_exported() =>
                {
                    Within::ExportedMacro
                }
                _ if cursor.text(-3) == "macro_rules"
                    || cursor.at >= 2 && cursor.moved(-2).call().is_some() =>
                {
                    Within::Macro
                }
                Within::Module(depth) if cursor.text(-2) == "mod" => Within::Module(depth + 1),
                _ => within,
            };
            walk(&token.inner, inner, path, edits);
        }
    }
}
