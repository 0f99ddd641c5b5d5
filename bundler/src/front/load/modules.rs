//! Replaces `mod name;` by `mod name { … }` with the contents of the module's file.
//!
//! If a `cfg_attr` chooses the file by a condition that only the judge can decide, the module is
//! repeated once for each file, each copy under its own `#[cfg]`.

use std::ops::Range;

use super::flatten::{Context, Flattener, Region};
use super::folder::ModuleDeclaration;
use crate::base::error::Result;
use crate::base::paths::spelled;
use crate::base::text::Text;
use crate::syntax::cfg::{Flag, Truth};
use crate::syntax::conditions::Meta;
use crate::syntax::edits::Edits;
use crate::syntax::shapes::{Attribute, Module};
use crate::syntax::tokens::{range_of, Token, TokenKind};

/// A `#[path]`, which may be inside a `cfg_attr`.
struct PathAttribute {
    file: String,
    /// The byte range of the `cfg_attr` predicate, if only the judge can decide it.
    condition: Option<Range<usize>>,
    /// The part of the attribute to remove once the file is inlined.
    to_remove: Range<usize>,
}

/// One possible body of a module, chosen by a `#[path]` whose condition only the judge can decide.
struct Variant<'a> {
    path: &'a PathAttribute,
    body: Text,
}

impl Flattener<'_, '_> {
    /// Inlines and flattens a module. A module whose `cfg` is false gets an empty body.
    pub fn module(&mut self, module: &Module, here: Context, edits: &mut Edits) -> Result<()> {
        let mut attributes = module.head.attributes_before();
        attributes.reverse();
        if attributes.iter().any(|attribute| self.switches_off(attribute)) {
            edits.replace(module.body.range(), "{}");
            return Ok(());
        }
        let paths = self.take_paths(&attributes, here, edits);
        let undecided = paths.iter().take_while(|path| path.condition.is_some()).count();
        let (undecided, fixed) = paths.split_at(undecided);
        let is_inline = module.body.kind == TokenKind::Braces;
        if is_inline && undecided.is_empty() {
            return self.inline_module(module, fixed.first(), here, edits);
        }

        let here = if undecided.is_empty() { here } else { here.undecided() };
        let mut variants = Vec::new();
        for path in undecided {
            variants.push(Variant { path, body: self.body(module, Some(path), here)? });
        }
        let body = self.body(module, fixed.first(), here)?;
        // The path of an inline module matters only to the files that it declares.
        let differs = |variant: &Variant| !is_inline || variant.body.as_str() != body.as_str();
        if variants.iter().any(differs) {
            let start = here.text.with_its_line(attributes[0].range.clone()).start;
            let declaration = edits.apply_within(here.text, start..module.body.start)?;
            edits.insert(start, copies(&declaration, &variants, here, edits)?);
        }
        let is_spaced = here.text.as_str()[..module.body.start].ends_with(' ');
        let mut inlined = Text::from(if is_spaced || is_inline { "" } else { " " });
        inlined.push(&body);
        edits.replace(module.body.range(), inlined);
        Ok(())
    }

    /// Returns whether the attribute is a `cfg` that is known to be false.
    fn switches_off(&self, attribute: &Attribute) -> bool {
        match Meta::read(attribute.meta) {
            Meta::Cfg { predicate } => self.krate.flags.evaluate(predicate) == Truth::No,
            _ => false,
        }
    }

    /// Returns the `#[path]` attributes that may apply, and removes them from the text.
    fn take_paths(
        &self,
        attributes: &[Attribute],
        here: Context,
        edits: &mut Edits,
    ) -> Vec<PathAttribute> {
        let mut paths = Vec::new();
        for attribute in attributes {
            let Some(path) = self.path_attribute(attribute.meta.iter().collect()) else { continue };
            if path.to_remove == range_of(attribute.meta) {
                edits.delete(here.text.with_its_line(attribute.range.clone()));
            } else {
                edits.replace(path.to_remove.clone(), "allow()");
            }
            paths.push(path);
        }
        paths
    }

    /// Reads an attribute as a `#[path]`, looking inside `cfg_attr`. Returns `None` for any other
    /// attribute, or if the condition is false.
    fn path_attribute(&self, meta: Vec<&Token>) -> Option<PathAttribute> {
        let whole = range_of(&meta);
        let Meta::CfgAttr { predicate, attributes } = Meta::read(meta.iter().copied()) else {
            let flag = Flag::parse(meta).filter(|flag| flag.name == "path")?;
            return Some(PathAttribute { file: flag.value?, condition: None, to_remove: whole });
        };
        let is_alone = attributes.len() == 1;
        let mut path = attributes.into_iter().find_map(|inner| self.path_attribute(inner))?;
        match self.krate.flags.evaluate(predicate.iter().copied()) {
            Truth::No => return None,
            Truth::Yes => {}
            Truth::Open => path.condition = path.condition.or(Some(range_of(&predicate))),
        }
        if is_alone {
            path.to_remove = whole;
        }
        Some(path)
    }

    /// Flattens the body of a module that is already in braces.
    fn inline_module(
        &mut self,
        module: &Module,
        path: Option<&PathAttribute>,
        here: Context,
        edits: &mut Edits,
    ) -> Result<()> {
        let mut folder = here.folder.of_inline(declared(module, path));
        match self.folders.get(&folder.module) {
            Some(known) if self.is_second_pass => folder = known.clone(),
            _ => drop(self.folders.insert(folder.module.clone(), folder.clone())),
        }
        self.tokens(&module.body.inner, Context { folder: &folder, ..here }, edits)
    }

    /// Returns the module's flattened code in braces, reading its file if it has one.
    fn body(
        &mut self,
        module: &Module,
        path: Option<&PathAttribute>,
        here: Context,
    ) -> Result<Text> {
        if module.body.kind == TokenKind::Braces {
            let mut edits = Edits::default();
            self.inline_module(module, path, here, &mut edits)?;
            return edits.apply_within(here.text, module.body.range());
        }
        let (child, at) = (declared(module, path), module.name.start);
        let candidates = here.folder.candidates(child);
        let shown: Vec<String> = candidates.iter().map(|it| spelled(it)).collect();
        let found: Vec<_> = candidates.iter().filter(|it| self.files.host.exists(it)).collect();
        let file = match found[..] {
            [file] => file,
            [] => {
                let reason = format!("file not found for module `{}`", child.name);
                let error = here.text.compile_error(at, &reason);
                let error = error.help(format!("create {}", shown.join(" or ")));
                return Ok(format!("{{ {}; }}", here.fail_or_defer(error, &reason)?).into());
            }
            _ => {
                let message =
                    format!("module `{}` has two files: {}", child.name, shown.join(" and "));
                return Err(here.text.compile_error(at, message));
            }
        };
        let folder = here.folder.of_file(child, file);
        let mut body = Text::from("{\n");
        body.push(&self.file(file, &folder, Context { region: Region::Code, ..here }, at)?);
        body.push_str(if body.as_str().ends_with('\n') { "}" } else { "\n}" });
        self.folders.insert(folder.module.clone(), folder);
        Ok(body)
    }
}

/// Returns a copy of the module for each variant, each under a `cfg` that lets the judge pick it.
/// The text ends with a `cfg` for the original declaration, which applies if no variant does.
fn copies(declaration: &Text, variants: &[Variant], here: Context, edits: &Edits) -> Result<Text> {
    let mut earlier: Vec<String> = Vec::new();
    let mut copies = Text::default();
    for Variant { path, body } in variants {
        let condition = path.condition.clone().unwrap_or_default();
        let condition = edits.apply_within(here.text, condition)?.into_string();
        copies.push_str(&format!("#[cfg(all({condition}, not(any({}))))] ", earlier.join(", ")));
        copies.push(declaration);
        copies.push(body);
        copies.push_str("\n");
        earlier.push(condition);
    }
    copies.push_str(&format!("#[cfg(not(any({})))] ", earlier.join(", ")));
    Ok(copies)
}

fn declared<'a>(module: &Module<'_, 'a>, path: Option<&'a PathAttribute>) -> ModuleDeclaration<'a> {
    ModuleDeclaration { name: module.name.name(), path: path.map(|path| path.file.as_str()) }
}
