//! Finds each module's file by rustc's rules, and inlines it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::flatten::{Flattener, Position, Within};
use crate::base::error::Result;
use crate::base::text::Text;
use crate::syntax::cfg::{Flag, Truth};
use crate::syntax::edits::Edits;
use crate::syntax::tokens::{list, range_of, Attribute, Cursor, Kind, Token};

/// The folder of each module that came from a file, by its path in the crate. A second pass, after
/// a macro is unfolded, sees those modules inline and could not tell otherwise.
pub type Folders = FxHashMap<String, Folder>;

/// Where the modules that a module declares are looked for.
#[derive(Clone)]
pub struct Folder {
    module: String,
    /// What `#[path]` is relative to.
    for_path_attribute: PathBuf,
    for_name: PathBuf,
}

impl Folder {
    pub fn of_root(file: &Path) -> Folder {
        Folder::at(String::new(), file.parent().unwrap_or(file))
    }

    fn at(module: String, folder: &Path) -> Folder {
        Folder { module, for_path_attribute: folder.to_owned(), for_name: folder.to_owned() }
    }

    pub fn beside(&self, file: &Path) -> Folder {
        Folder { module: self.module.clone(), ..Folder::of_root(file) }
    }
}

/// A `#[path]`, which may be inside a `cfg_attr`.
struct PathAttribute {
    file: String,
    /// The predicate, if it is left for the judge.
    condition: Option<Range<usize>>,
}

impl Flattener<'_> {
    /// Handles the `mod` at the cursor. Returns false if the tokens are not a module after all.
    pub fn module(&mut self, cursor: Cursor, here: &Position, edits: &mut Edits) -> Result<bool> {
        let (Some(name), Some(body)) = (cursor.of_kind(1, Kind::Ident), cursor.get(2)) else {
            return Ok(false);
        };
        if body.text != ";" && body.kind != Kind::Braces {
            return Ok(false);
        }
        let visibility =
            if cursor.text(-1) == "pub" { 1 } else { 2 * isize::from(cursor.text(-2) == "pub") };
        let head = cursor.moved(-visibility);
        let mut attributes = head.attributes_before();
        attributes.reverse();
        let is_off = |attribute: &Attribute| match attribute.meta {
            [cfg, group] if cfg.text == "cfg" => {
                self.krate.flags.evaluate(&group.inner) == Truth::No
            }
            _ => false,
        };
        if attributes.iter().any(is_off) {
            edits.replace(body.range(), "{}");
            return Ok(true);
        }
        let mut paths = Vec::new();
        for attribute in &attributes {
            let found = self.path_attributes(attribute.meta, None, &mut paths);
            match found {
                Some(whole) if whole == range_of(attribute.meta) => {
                    edits.delete(here.text.with_its_line(attribute.range.clone()))
                }
                Some(part) => edits.replace(part, "allow()"),
                None => {}
            }
        }
        let module = format!("{}::{}", here.folder.module, name.name());
        if body.kind == Kind::Braces {
            let inline = match paths.first() {
                Some(path) => here.folder.for_path_attribute.join(&path.file),
                None => here.folder.for_name.join(name.name()),
            };
            let folder = self.folders.get(&module).filter(|_| self.is_second_pass).cloned();
            let folder = folder.unwrap_or_else(|| Folder::at(module.clone(), &inline));
            self.folders.insert(module, folder.clone());
            self.tokens(&body.inner, &Position { folder: &folder, ..*here }, edits)?;
            return Ok(true);
        }

        // The judge picks among the files, so each gets a copy of the declaration.
        let source = here.text.as_str();
        let start = attributes
            .first()
            .map_or(head.token().start, |first| here.text.with_its_line(first.range.clone()).start);
        let mut settled = Edits::default();
        let mut earlier: Vec<String> = Vec::new();
        let mut copies = Text::default();
        for path in paths.iter().take_while(|path| path.condition.is_some()) {
            let condition = path.condition.clone().unwrap_or_default();
            settled.append(edits.clone());
            let condition = settled.apply_within(here.text, condition).as_str().to_owned();
            copies
                .push_str(&format!("#[cfg(all({condition}, not(any({}))))] ", earlier.join(", ")));
            copies.push(&settled.apply_within(here.text, start..body.start));
            let open = Position { compiled: Truth::Open, ..*here };
            copies.push(&self.body(name, &module, Some(&path.file), &open)?);
            copies.push_str("\n");
            earlier.push(condition);
        }
        let mut here = here.clone();
        if !earlier.is_empty() {
            copies.push_str(&format!("#[cfg(not(any({})))] ", earlier.join(", ")));
            edits.insert(start, copies);
            here.compiled = Truth::Open;
        }
        let fixed =
            paths.iter().find(|path| path.condition.is_none()).map(|path| path.file.as_str());
        let gap = if source[..body.start].ends_with(' ') { "" } else { " " };
        let mut inlined = Text::from(gap);
        inlined.push(&self.body(name, &module, fixed, &here)?);
        edits.replace(body.range(), inlined);
        Ok(true)
    }

    /// Collects the `path`s in an attribute, and returns the range that can go with them.
    fn path_attributes(
        &self,
        meta: &[Token],
        condition: Option<Range<usize>>,
        paths: &mut Vec<PathAttribute>,
    ) -> Option<Range<usize>> {
        if let Some(Flag { value: Some(file), .. }) =
            Flag::parse(meta).filter(|flag| flag.name == "path")
        {
            paths.push(PathAttribute { file, condition });
            return Some(range_of(meta));
        }
        let [name, group] = meta else { return None };
        let parts: Vec<&[Token]> = list(&group.inner).collect();
        let (predicate, parts) = parts.split_first().filter(|_| name.text == "cfg_attr")?;
        let condition = match self.krate.flags.evaluate(predicate) {
            Truth::No => return None,
            Truth::Yes => condition,
            Truth::Open => Some(range_of(predicate)),
        };
        let found =
            parts.iter().find_map(|part| self.path_attributes(part, condition.clone(), paths))?;
        Some(if parts.len() == 1 { range_of(meta) } else { found })
    }

    /// The module's file, in braces.
    fn body(
        &mut self,
        name: &Token,
        module: &str,
        path: Option<&str>,
        here: &Position,
    ) -> Result<Text> {
        let by_name = here.folder.for_name.join(name.name());
        let candidates = match path {
            Some(path) => vec![here.folder.for_path_attribute.join(path)],
            None => vec![
                here.folder.for_name.join(format!("{}.rs", name.name())),
                by_name.join("mod.rs"),
            ],
        };
        let shown = |joint| {
            candidates.iter().map(|it| it.display().to_string()).collect::<Vec<_>>().join(joint)
        };
        let found: Vec<&PathBuf> = candidates.iter().filter(|file| file.exists()).collect();
        let file = match found[..] {
            [file] => file,
            [] => {
                let reason = format!("file not found for module `{}`", name.name());
                let error =
                    here.text.error(name.start, &reason).help(format!("create {}", shown(" or ")));
                return Ok(format!("{{ {}; }}", here.fail(error, &reason)?).into());
            }
            _ => {
                let message = format!("module `{}` has two files: {}", name.name(), shown(" and "));
                return Err(here.text.error(name.start, message));
            }
        };
        let mut folder = Folder::at(module.to_owned(), file.parent().unwrap_or(file));
        if path.is_none() {
            folder.for_name = by_name;
        }
        let mut body = Text::from("{\n");
        body.push(&self.file(
            file,
            &folder,
            &Position { within: Within::Code, ..*here },
            name.start,
        )?);
        body.push_str(if body.as_str().ends_with('\n') { "}" } else { "\n}" });
        self.folders.insert(module.to_owned(), folder);
        Ok(body)
    }
}
