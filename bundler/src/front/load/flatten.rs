//! Walks one file's tokens: and hands on each attribute, macro and module.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::files::Files;
use super::macros::Arguments;
use super::modules::{Folder, Folders};
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::project::crates::{Crate, Role};
use crate::syntax::cfg::Truth;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::{lex, NESTING_LIMIT};
use crate::syntax::tokens::{Cursor, Kind, Token};

pub struct Flattener<'a> {
    pub krate: &'a Crate,
    pub files: &'a mut Files,
    pub folders: &'a mut Folders,
    pub is_second_pass: bool,
    /// The files that are being inlined, outermost first.
    open: Vec<PathBuf>,
    /// What each macro that has been defined so far does with its arguments.
    pub macros: FxHashMap<String, Arguments>,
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
    /// The arguments of a macro that takes whole items, so that a module can be inlined among them.
    ItemArguments,
    OtherArguments,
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
            macros: FxHashMap::default(),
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
                && matches!(here.within, Within::Code | Within::ItemArguments)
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

fn canonical(path: &std::path::Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
