//! Lists the macros that a procedural macro crate defines.

use crate::cfg::Truth;
use crate::crates::Crate;
use crate::error::{Error, Result};
use crate::lexer::lex;
use crate::tokens::{cursors, list, Attribute, Cursor};

#[derive(Clone)]
pub struct ProcMacro {
    /// What users call it.
    pub name: String,
    pub function: String,
    pub is_attribute: bool,
    /// The attributes that a derive lets its input have.
    pub helpers: Vec<String>,
}

pub fn macros(krate: &Crate) -> Result<Vec<ProcMacro>> {
    let Some(text) = &krate.text else { return Ok(Vec::new()) };
    let tokens = lex(text)?;
    let is_compiled = |cursor: &Cursor| {
        let name = cursor.find(|token| matches!(token.text, "pub" | "fn"));
        let attributes = Cursor { at: name.unwrap_or(cursor.at), ..*cursor }.attributes_before();
        !attributes.iter().any(|it| matches!(it.meta, [cfg, group] if cfg.text == "cfg" && krate.flags.evaluate(&group.inner) == Truth::No))
    };
    let entry_points = cursors(&tokens).filter_map(|cursor| Some((cursor, entry_point(cursor)?.1)));
    let found: Vec<_> =
        entry_points.filter(|(cursor, _)| is_compiled(cursor)).map(|(_, found)| found).collect();
    if found.is_empty() && cursors(&tokens).any(|cursor| cursor.call().is_some()) {
        let name = &krate.package.name;
        return Err(Error::new(format!("`{name}` declares its procedural macros through another macro, which cannot be bundled"))
            .help("write out what its macros make, or use `--judge` with a judge that provides the crate"));
    }
    Ok(found)
}

/// The macro whose `#[proc_macro…]` attribute is here.
pub fn entry_point<'t, 'a>(cursor: Cursor<'t, 'a>) -> Option<(Attribute<'t, 'a>, ProcMacro)> {
    let attribute = cursor.attribute().filter(|it| {
        matches!(it.name(), "proc_macro" | "proc_macro_attribute" | "proc_macro_derive")
    })?;
    let function = cursor.tokens.get(cursor.find(|token| token.text == "fn")? + 1)?;
    let mut options = attribute.meta.get(1).into_iter().flat_map(|group| list(&group.inner));
    let name = options.next().map_or(function, |first| &first[0]).name().to_owned();
    let helpers = options
        .flat_map(|option| option.last())
        .flat_map(|group| list(&group.inner))
        .map(|it| it[0].name().to_owned());
    let is_attribute = attribute.name() == "proc_macro_attribute";
    let found = ProcMacro {
        name,
        function: function.text.to_owned(),
        is_attribute,
        helpers: helpers.collect(),
    };
    Some((attribute, found))
}
