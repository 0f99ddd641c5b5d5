//! Decides how far loading may reach into macro definitions and calls.

use super::flatten::{Flattener, Position, Within};
use crate::base::error::Result;
use crate::syntax::cfg::Truth;
use crate::syntax::edits::Edits;
use crate::syntax::tokens::{contains, cursors, list, walk, Call, Cursor, Kind, Token};

#[derive(Clone, Copy, PartialEq)]
pub enum Arguments {
    /// It takes `$name:item`s.
    Items,
    /// It matches on the parts of a `cfg`, or only shares a name with one of std's macros.
    /// What its arguments need is done once it is expanded.
    AsWritten,
    Other,
}

impl Arguments {
    fn of(definition: &Call) -> Arguments {
        let matches = |accept: &dyn Fn(Cursor) -> bool| {
            definition.matchers().any(|it| contains(&it.inner, &accept))
        };
        let is_namesake =
            definition.name == "cfg" || super::include::MACROS.contains(&definition.name);
        if is_namesake || matches(&|it| it.text(0) == "cfg" && it.text(1).contains('=')) {
            Arguments::AsWritten
        } else if matches(&|it| it.text(-1) == ":" && it.text(0) == "item")
            && !matches(&|it| it.text(0) == "mod")
        {
            Arguments::Items
        } else {
            Arguments::Other
        }
    }
}

impl Flattener<'_> {
    pub fn definition(
        &mut self,
        cursor: Cursor,
        definition: &Call,
        here: &Position,
        edits: &mut Edits,
    ) -> Result<()> {
        self.macros.insert(definition.name.to_owned(), Arguments::of(definition));
        // An exported macro's `cfg`s are those of the crate that calls it.
        if cursor.is_exported() {
            qualify_inner_macros(cursor, definition, edits);
            return Ok(());
        }
        let body = Position { within: Within::MacroBody, ..*here };
        for transcriber in definition.transcribers() {
            self.tokens(&transcriber.inner, &body, edits)?;
        }
        Ok(())
    }

    pub fn call(
        &mut self,
        cursor: Cursor,
        call: &Call,
        here: &Position,
        edits: &mut Edits,
    ) -> Result<()> {
        let arguments = if call.name == "cfg_if" {
            Some(&Arguments::Items)
        } else {
            self.macros.get(call.name)
        };
        let within = match (here.within, arguments) {
            (_, Some(Arguments::AsWritten)) => return Ok(()),
            (Within::Code | Within::ItemArguments, Some(Arguments::Items)) => Within::ItemArguments,
            (Within::MacroBody, _) => Within::MacroBody,
            _ => Within::OtherArguments,
        };
        let inside = Position { within, ..*here };
        match call.name {
            "stringify" => Ok(()),

            "cfg" => {
                self.predicate(call.arguments, edits);
                Ok(())
            }
            "cfg_if" => self.cfg_if(&call.arguments.inner, &inside, edits),
            _ if within != Within::MacroBody && self.include(cursor, call, here, edits)? => Ok(()),
            _ => self.tokens(&call.arguments.inner, &inside, edits),
        }
    }

    /// Empties the branches that are never taken, since their files need not exist.
    fn cfg_if(&mut self, tokens: &[Token], here: &Position, edits: &mut Edits) -> Result<()> {
        let (mut is_decided, mut truth) = (false, Truth::Yes);
        for cursor in cursors(tokens) {
            if let Some(attribute) = cursor.attribute() {
                // Some versions take several predicates, which must all hold.
                let predicates = attribute.meta.iter().flat_map(|group| list(&group.inner));
                truth = predicates
                    .map(|it| self.krate.flags.settle(it, edits))
                    .fold(Truth::Yes, Truth::and);
            } else if let Some(branch) = cursor.of_kind(0, Kind::Braces) {
                if is_decided || truth == Truth::No {
                    edits.delete(branch.inside());
                } else {
                    self.tokens(
                        &branch.inner,
                        &Position { compiled: Truth::Open, ..*here },
                        edits,
                    )?;
                }
                is_decided |= truth == Truth::Yes;
                truth = Truth::Yes;
            }
        }
        Ok(())
    }
}

/// Spells out what `#[macro_export(local_inner_macros)]` means.
fn qualify_inner_macros(cursor: Cursor, definition: &Call, edits: &mut Edits) {
    let is_option = |token: &&Token| token.text == "(local_inner_macros)";
    let attributes = cursor.attributes_before();
    let Some(option) = attributes.iter().find_map(|it| it.meta.last().filter(is_option)) else {
        return;
    };
    edits.delete(option.range());
    for transcriber in definition.transcribers() {
        walk(&transcriber.inner, &mut |cursor| {
            if cursor.call().is_some_and(|call| call.start == cursor.token().start) {
                edits.insert(cursor.token().start, "$crate::");
            }
        });
    }
}
