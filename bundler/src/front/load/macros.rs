//! Flattens the inside of `macro_rules` definitions and macro calls.
//!
//! A macro's arguments are only tokens, and changing them can change which rule matches. So the
//! macro's matchers decide how much may be changed in its calls.

use super::flatten::{Context, Flattener, Region};
use super::include::BuiltinMacro;
use crate::base::error::Result;
use crate::syntax::cfg::Truth;
use crate::syntax::conditions::{self, Branch};
use crate::syntax::cursor::{contains, walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::shapes::Call;
use crate::syntax::tokens::{list, range_of, Token};

/// How a macro treats its arguments, as far as its definition shows.
#[derive(Clone, Copy, PartialEq)]
pub enum ArgumentKind {
    /// The macro takes whole items (`$name:item`), so a module can be inlined in its arguments.
    Items,
    /// The arguments must not be changed: the macro matches on the parts of a `cfg`, or it has the
    /// name of a built-in macro such as `env!`. They are flattened after the call is written out.
    AsWritten,
    /// Any other macro, including one whose definition has not been seen.
    Other,
}

impl ArgumentKind {
    fn of(definition: &Call) -> ArgumentKind {
        let matches = |accept: fn(Cursor) -> bool| {
            definition.matchers().any(|matcher| contains(&matcher.inner, &accept))
        };
        let shadows_builtin =
            definition.name == "cfg" || BuiltinMacro::named(definition.name).is_some();
        let takes_cfg_apart = matches(|it| it.is("cfg") && it.next().text().contains('='));
        let takes_items = definition.specifiers().iter().any(|it| it.text == "item");
        if shadows_builtin || takes_cfg_apart {
            ArgumentKind::AsWritten
        } else if takes_items && !matches(|it| it.is("mod")) {
            ArgumentKind::Items
        } else {
            ArgumentKind::Other
        }
    }
}

impl Flattener<'_, '_> {
    /// Records how a `macro_rules` macro treats its arguments, and flattens its body unless it is
    /// exported.
    pub fn definition(
        &mut self,
        cursor: Cursor,
        definition: &Call,
        here: Context,
        edits: &mut Edits,
    ) -> Result<()> {
        self.macros.insert(definition.name.to_owned(), ArgumentKind::of(definition));
        // The `cfg`s in an exported macro are evaluated with the calling crate's flags, so they
        // cannot be evaluated here.
        if cursor.is_exported() {
            qualify_inner_macros(cursor, definition, edits);
            return Ok(());
        }
        let body = Context { region: Region::MacroBody, ..here };
        for transcriber in definition.transcribers() {
            self.tokens(&transcriber.inner, body, edits)?;
        }
        Ok(())
    }

    /// Flattens the arguments of a macro call, or replaces the call if it is a `BuiltinMacro`.
    pub fn call(
        &mut self,
        cursor: Cursor,
        call: &Call,
        here: Context,
        edits: &mut Edits,
    ) -> Result<()> {
        let arguments = match call.name {
            "cfg_if" | "cfg_select" => ArgumentKind::Items,
            name => self.macros.get(name).copied().unwrap_or(ArgumentKind::Other),
        };
        let region = match (here.region, arguments) {
            (_, ArgumentKind::AsWritten) => return Ok(()),
            (Region::Code | Region::ItemArguments, ArgumentKind::Items) => Region::ItemArguments,
            (Region::MacroBody, _) => Region::MacroBody,
            _ => Region::OtherArguments,
        };
        let (tokens, inside) = (&call.arguments.inner, Context { region, ..here });
        match call.name {
            "stringify" => return Ok(()),
            "cfg" => {
                if let Some(predicate) = list(tokens).next() {
                    self.krate.flags.settle(predicate, edits);
                }
                return Ok(());
            }
            "cfg_if" | "cfg_select" => {
                if let Some(branches) =
                    conditions::cfg_if(tokens).or_else(|| conditions::cfg_select(tokens))
                {
                    return self.branches(tokens, branches, inside, edits);
                }
            }
            _ => {}
        }
        if region != Region::MacroBody && self.replace_builtin(cursor, call, here, edits)? {
            return Ok(());
        }
        self.tokens(tokens, inside, edits)
    }

    /// Flattens the branches of a `cfg_if!` or `cfg_select!`. A branch that is never taken is
    /// emptied, because the files that it refers to need not exist.
    fn branches(
        &mut self,
        arguments: &[Token],
        branches: Vec<Branch<&Token>>,
        here: Context,
        edits: &mut Edits,
    ) -> Result<()> {
        let mut is_decided = false;
        for Branch { predicates, body } in branches {
            let truths = predicates.into_iter().map(|it| self.krate.flags.settle(it, edits));
            let truth = truths.fold(Truth::Yes, Truth::and);
            if let Some(first) = body.first().and_then(|it| Cursor::at_byte(arguments, it.start)) {
                let (body, is_in_braces) = (&first.tokens[first.at..][..body.len()], first.at == 0);
                if is_decided || truth == Truth::No {
                    edits.replace(range_of(body), if is_in_braces { "" } else { "{}" });
                } else {
                    self.tokens(body, here.undecided(), edits)?;
                }
            }
            is_decided |= truth == Truth::Yes;
        }
        Ok(())
    }
}

/// Removes `local_inner_macros` from a `#[macro_export]`, and does what that option does: puts
/// `$crate::` before each macro call in the body that has no path.
fn qualify_inner_macros(cursor: Cursor, definition: &Call, edits: &mut Edits) {
    let is_option = |token: &&Token| token.text == "(local_inner_macros)";
    let attributes = cursor.attributes_before();
    let Some(option) = attributes.iter().find_map(|it| it.meta.last().filter(is_option)) else {
        return;
    };
    edits.delete(option.range());
    for transcriber in definition.transcribers() {
        walk(&transcriber.inner, &mut |cursor| {
            let has_no_path = cursor.call().is_some_and(|call| call.start == cursor.token().start);
            if has_no_path {
                edits.insert(cursor.token().start, "$crate::");
            }
        });
    }
}
