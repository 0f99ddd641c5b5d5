//! The walk over a crate's tokens that flattens it. Each attribute, macro and module that it meets
//! is handled by a method in the neighbouring file of that name.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::files::Files;
use super::folder::{ModuleFolder, ModuleFolders};
use super::macros::ArgumentKind;
use crate::base::error::{Error, Result};
use crate::base::paths::spelled;
use crate::base::text::Text;
use crate::project::crates::{Crate, Role};
use crate::syntax::cfg::Truth;
use crate::syntax::cursor::Cursor;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::{lex, NESTING_LIMIT};
use crate::syntax::source::Source;
use crate::syntax::tokens::{range_of, Token, TokenKind};

/// Makes one pass over one crate. Its methods record their changes in an `Edits` list.
pub struct Flattener<'a, 'host> {
    pub krate: &'a Crate,
    pub files: &'a mut Files<'host>,
    pub folders: &'a mut ModuleFolders,
    /// Whether the crate was flattened before, so that its inline modules may have come from files.
    pub is_second_pass: bool,
    /// The files that are being inlined, outermost first.
    file_stack: Vec<PathBuf>,
    /// What each macro that has been defined so far does with its arguments.
    pub macros: FxHashMap<String, ArgumentKind>,
}

/// Describes the surroundings of the tokens that are being walked.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The text that the tokens' byte ranges refer to.
    pub text: &'a Text,
    pub folder: &'a ModuleFolder,
    pub region: Region,
    /// Whether the enclosing `cfg`s hold. If only the judge can tell, a missing file is not yet an
    /// error.
    pub compiled: Truth,
}

/// Whether tokens are ordinary code or part of a macro, which limits how they may be changed.
#[derive(Clone, Copy, PartialEq)]
pub enum Region {
    /// Code outside any macro.
    Code,
    /// The arguments of a macro that takes whole items, so that a module can be inlined among them.
    ItemArguments,
    /// The arguments of any other macro. Modules are not inlined here.
    OtherArguments,
    /// The body of a `macro_rules` definition. `include!` and `env!` are not replaced here, because
    /// their files and variables depend on where the macro is called.
    MacroBody,
}

impl<'a, 'host> Flattener<'a, 'host> {
    pub fn new(
        krate: &'a Crate,
        files: &'a mut Files<'host>,
        folders: &'a mut ModuleFolders,
    ) -> Self {
        let (file_stack, macros) = (vec![canonical(&krate.root_file)], FxHashMap::default());
        Flattener { krate, files, is_second_pass: !folders.is_empty(), folders, file_stack, macros }
    }

    /// Returns the flattened source of the whole crate.
    pub fn root(mut self) -> Result<Source> {
        let (source, folder) = (&self.krate.source, &ModuleFolder::of_root(&self.krate.root_file));
        let top =
            Context { text: source.text(), folder, region: Region::Code, compiled: Truth::Yes };
        let mut edits = Edits::default();
        self.tokens(source.tokens(), top, &mut edits)?;
        source.edited(&edits)
    }

    /// Reads the file at `path` and returns it flattened. `from` and the byte offset `at` locate
    /// the `mod` or `include!` that refers to it.
    pub fn file(
        &mut self,
        path: &Path,
        folder: &ModuleFolder,
        from: Context,
        at: usize,
    ) -> Result<Text> {
        let identity = canonical(path);
        if self.file_stack.contains(&identity) {
            return Err(from.text.compile_error(at, format!("{} includes itself", spelled(path))));
        }
        if self.file_stack.len() == NESTING_LIMIT {
            let message = format!("files nest deeper than the limit of {NESTING_LIMIT}");
            return Err(from.text.refusal(at, message));
        }
        let text = self.files.source(path).map_err(|cause| cause.at(from.text.place(at)))?;
        let (tokens, mut edits) = (lex(&text)?, Edits::default());
        self.file_stack.push(identity);
        let walked = self.tokens(&tokens, Context { text: &text, folder, ..from }, &mut edits);
        self.file_stack.pop();
        walked?;
        edits.apply(&text)
    }

    /// Flattens a sequence of sibling tokens, and the groups among them.
    pub fn tokens(
        &mut self,
        tokens: &[Token],
        mut outer: Context,
        edits: &mut Edits,
    ) -> Result<()> {
        // `here` differs from `outer` while an attribute of the current item is in force.
        let mut here = outer;
        let mut cursor = Cursor::first(tokens);
        while cursor.get().is_some() {
            let Some(attribute) = cursor.attribute() else {
                cursor = cursor.skip_to(self.piece(cursor, here, edits)?);
                if cursor.previous().ends_item() {
                    here = outer;
                }
                continue;
            };
            let compiled = self.attribute(&attribute, here, edits)?;
            if attribute.is_inner && compiled == Truth::No && here.region == Region::Code {
                edits.delete(attribute.range.end..range_of(tokens).end);
                return Ok(());
            }
            // Without parsing, we cannot tell exactly where an attribute's item ends. So even after
            // a false `cfg`, the tokens that follow count as undecided, not as switched off.
            if compiled != Truth::Yes {
                here = here.undecided();
                if attribute.is_inner {
                    outer = outer.undecided();
                }
            }
            cursor = cursor.skip_to(attribute.range.end);
        }
        Ok(())
    }

    /// Handles the macro, module or single token at the cursor, and returns its end offset.
    fn piece(&mut self, cursor: Cursor, here: Context, edits: &mut Edits) -> Result<usize> {
        let token = cursor.token();
        if token.is_group() {
            self.tokens(&token.inner, here, edits)?;
        } else if token.kind == TokenKind::Doc {
            // A third-party crate's doc comments never reach the bundle. Dropping them now halves
            // the text that later stages parse.
            if here.region == Region::Code && self.krate.role == Role::ThirdParty {
                edits.replace(token.range(), " ");
            }
        } else if let Some(definition) = cursor.definition() {
            self.definition(cursor, &definition, here, edits)?;
            return Ok(definition.arguments.end());
        } else if let Some(call) = cursor.call() {
            self.call(cursor, &call, here, edits)?;
            return Ok(call.arguments.end());
        } else if let Some(module) = cursor.module() {
            if matches!(here.region, Region::Code | Region::ItemArguments) {
                self.module(&module, here, edits)?;
                return Ok(module.body.end());
            }
        }
        Ok(token.end())
    }
}

impl Context<'_> {
    /// Returns this context for code under a `cfg` that may or may not hold.
    pub fn undecided(self) -> Self {
        Context { compiled: Truth::Open, ..self }
    }

    /// Returns `error` if the code is certainly compiled. Otherwise returns a `compile_error!` call
    /// to put in the code's place, which fails only if the judge does compile it.
    pub fn fail_or_defer(self, error: Error, reason: &str) -> Result<String> {
        match self.compiled {
            Truth::Yes => Err(error),
            _ => Ok(format!("compile_error!({reason:?})")),
        }
    }
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
