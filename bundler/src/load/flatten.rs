//! Walks one file's tokens: settles `cfg`, and hands modules and includes on to be inlined.

use std::path::PathBuf;

use super::files::Files;
use super::modules::{Folder, Folders};
use crate::cfg::Truth;
use crate::crates::{Crate, Role};
use crate::edits::Edits;
use crate::error::{Error, Result};
use crate::lexer::{lex, NESTING_LIMIT};
use crate::text::Text;
use crate::tokens::{
    contains, cursors, list, range_of, walk, Attribute, Call, Cursor, Kind, Token,
};

pub struct Flattener<'a> {
    pub krate: &'a Crate,
    pub files: &'a mut Files,
    pub folders: &'a mut Folders,
    pub is_second_pass: bool,
    /// The files that are being inlined, outermost first.
    open: Vec<PathBuf>,
    /// The crate's macros whose arguments must stay as written: those that match on the parts of a
    /// `cfg`, and those that only share a name with one of std's.
    left_alone: Vec<String>,
}

/// Where in a crate some tokens are.
#[derive(Clone)]
pub struct Position<'a> {
    pub text: &'a Text,
    pub folder: &'a Folder,
    pub within: Within,
    /// Whether the `cfg`s around it hold. Where that is open, a missing file is no error yet.
    pub compiled: Truth,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Within {
    Code,
    MacroArguments,
    /// Files and variables here are those of the place that calls the macro.
    MacroBody,
}

impl<'a> Flattener<'a> {
    pub fn new(krate: &'a Crate, files: &'a mut Files, folders: &'a mut Folders) -> Self {
        Flattener {
            krate,
            files,
            is_second_pass: !folders.is_empty(),
            folders,
            open: Vec::new(),
            left_alone: Vec::new(),
        }
    }

    pub fn root(mut self, text: &Text) -> Result<Text> {
        let folder = Folder::of_root(&self.krate.root_file);
        self.open.push(canonical(&self.krate.root_file));
        self.flatten(&Position {
            text,
            folder: &folder,
            within: Within::Code,
            compiled: Truth::Yes,
        })
    }

    /// Reads a file that the token at `at` asks for, and inlines what that file asks for in turn.
    pub fn file(
        &mut self,
        path: &std::path::Path,
        folder: &Folder,
        from: &Position,
        at: usize,
    ) -> Result<Text> {
        let identity = canonical(path);
        if self.open.contains(&identity) {
            return Err(from.text.error(at, format!("{} includes itself", path.display())));
        }
        if self.open.len() == NESTING_LIMIT {
            return Err(from
                .text
                .error(at, format!("files nest deeper than the limit of {NESTING_LIMIT}")));
        }
        let text = self.files.source(path).map_err(|cause| from.text.error(at, cause))?;
        self.open.push(identity);
        let flat = self.flatten(&Position { text: &text, folder, ..*from });
        self.open.pop();
        flat
    }

    fn flatten(&mut self, position: &Position) -> Result<Text> {
        let mut edits = Edits::default();
        self.tokens(&lex(position.text)?, position, &mut edits)?;
        Ok(edits.apply(position.text))
    }

    pub fn tokens(&mut self, tokens: &[Token], outer: &Position, edits: &mut Edits) -> Result<()> {
        let mut outer = outer.clone();
        let mut here = outer.clone();
        let mut cursor = Cursor { tokens, at: 0 };
        while let Some(token) = cursor.get(0) {
            let mut width = 1;
            if let Some(attribute) = cursor.attribute() {
                width = attribute.width();
                let truth = self.attribute(&attribute, &here, edits)?;
                if attribute.is_inner && truth == Truth::No && here.within == Within::Code {
                    edits.delete(attribute.range.end..tokens[tokens.len() - 1].end());
                    return Ok(());
                }
                // An attribute's reach is not known exactly without parsing, so `No` is not passed on.
                if truth != Truth::Yes {
                    here.compiled = Truth::Open;
                    outer.compiled = if attribute.is_inner { Truth::Open } else { outer.compiled };
                }
            } else if token.kind == Kind::Doc
                && here.within == Within::Code
                && self.krate.role == Role::ThirdParty
            {
                // They are never printed, and would be half of what there is to parse.
                edits.replace(token.range(), " ");
            } else if let Some(definition) = cursor.definition() {
                width = if cursor.text(2) == "$" { 5 } else { 4 };
                self.definition(cursor, &definition, &here, edits)?;
            } else if let Some(call) = cursor.call() {
                width = 3;
                self.call(cursor, &call, &here, edits)?;
            } else if token.text == "mod"
                && here.within != Within::MacroBody
                && self.module(cursor, &here, edits)?
            {
                width = 3;
            } else {
                self.tokens(&token.inner, &here, edits)?;
            }
            cursor.at += width;
            if cursor.text(-1) == ";" || cursor.of_kind(-1, Kind::Braces).is_some() {
                here = outer.clone();
            }
        }
        Ok(())
    }

    /// Returns whether the code under the attribute is compiled.
    fn attribute(
        &mut self,
        attribute: &Attribute,
        here: &Position,
        edits: &mut Edits,
    ) -> Result<Truth> {
        match (attribute.name(), attribute.meta) {
            ("cfg", [_, group]) => {
                let truth = self.predicate(group, edits);
                if truth == Truth::Yes && here.within == Within::Code {
                    edits.delete(here.text.with_its_line(attribute.range.clone()));
                }
                Ok(truth)
            }
            ("cfg_attr", [name, group]) if here.within == Within::Code => {
                self.meta(attribute.meta, here, edits)?;
                let parts: Vec<_> = list(&group.inner).collect();
                match (self.predicate(group, edits), &parts[..]) {
                    (Truth::Open, _) => {}
                    (Truth::No, _) | (_, [] | [_]) => {
                        edits.delete(here.text.with_its_line(attribute.range.clone()));
                        return Ok(Truth::Yes);
                    }
                    (Truth::Yes, [_, parts @ ..]) => {
                        let opening = &here.text.as_str()[attribute.range.start..name.start];
                        let mut gap = name.start..name.start;
                        for (index, part) in parts.iter().map(|part| range_of(part)).enumerate() {
                            let joint =
                                if index == 0 { String::new() } else { format!("] {opening}") };
                            edits.replace(gap.start..part.start, joint);
                            gap = part.end..group.end();
                        }
                        edits.delete(gap);
                    }
                }
                Ok(Truth::Open)
            }
            ("test" | "bench", [_]) => Ok(Truth::No),
            ("doc", [_, _, value, ..])
                if value.kind == Kind::Ident && here.within == Within::Code =>
            {
                // Docs that a macro makes, often a whole README, are of no use to a judge.
                edits.delete(attribute.range.clone());
                Ok(Truth::Yes)
            }
            _ => {
                self.meta(attribute.meta, here, edits)?;
                Ok(if attribute.name() == "cfg_attr" { Truth::Open } else { Truth::Yes })
            }
        }
    }

    fn meta(&mut self, meta: &[Token], here: &Position, edits: &mut Edits) -> Result<()> {
        match meta {
            [name, group] if name.text == "cfg" => drop(self.predicate(group, edits)),
            [name, group] if name.text == "cfg_attr" => {
                if self.predicate(group, edits) != Truth::No {
                    let here = Position { compiled: Truth::Open, ..*here };
                    list(&group.inner)
                        .skip(1)
                        .try_for_each(|part| self.meta(part, &here, edits))?;
                }
            }
            [name, _, value, ..] if name.text == "doc" && value.text == "include_str" => {
                edits.replace(value.start..meta[meta.len() - 1].end(), "\"\"");
            }
            _ => self.tokens(meta, here, edits)?,
        }
        Ok(())
    }

    /// Settles the first predicate in a group.
    fn predicate(&self, group: &Token, edits: &mut Edits) -> Truth {
        list(&group.inner).next().map_or(Truth::Open, |first| self.krate.flags.settle(first, edits))
    }

    fn definition(
        &mut self,
        cursor: Cursor,
        definition: &Call,
        here: &Position,
        edits: &mut Edits,
    ) -> Result<()> {
        let takes_apart = |cursor: Cursor| cursor.text(0) == "cfg" && cursor.text(1).contains('=');
        let is_namesake =
            definition.name == "cfg" || super::include::MACROS.contains(&definition.name);
        if is_namesake
            || definition.matchers().any(|matcher| contains(&matcher.inner, &takes_apart))
        {
            self.left_alone.push(definition.name.to_owned());
        }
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

    fn call(
        &mut self,
        cursor: Cursor,
        call: &Call,
        here: &Position,
        edits: &mut Edits,
    ) -> Result<()> {
        let within = if here.within == Within::Code { Within::MacroArguments } else { here.within };
        let inside = Position { within, ..*here };
        match call.name {
            "stringify" => Ok(()),
            name if self.left_alone.iter().any(|it| it == name) => Ok(()),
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

impl Position<'_> {
    /// Fails at once, or in code that may never be compiled, leaves the failure to the compiler.
    pub fn fail(&self, error: Error, reason: &str) -> Result<String> {
        match self.compiled {
            Truth::Yes => Err(error),
            _ => Ok(format!("compile_error!({reason:?})")),
        }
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

fn canonical(path: &std::path::Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
