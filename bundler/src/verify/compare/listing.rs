//! Splits a *listing*, the text that `rustc --emit=mir` writes for one crate, into items.

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};

/// The path segment that replaces `<impl at file:1:2: 3:4>`, whose place differs in a bundle.
pub const IMPL: &str = "<impl>";

/// The items in the MIR of one crate.
pub struct Listing<'a> {
    pub items: Vec<Item<'a>>,
    /// The indexes in `items` for each printed path. Members of different impls may share a path.
    by_path: FxHashMap<Vec<&'a str>, Vec<usize>>,
}

/// A function, closure, constant or static.
pub struct Item<'a> {
    pub path: Vec<&'a str>,
    /// Where the innermost impl that contains the item starts.
    pub impl_at: Option<SourcePosition<'a>>,
    /// The rest of the item's first line: a function's parameters and return type, or a value's
    /// type.
    pub signature: &'a str,
    /// The item's whole MIR, with the dumps of memory allocations that follow it.
    pub text: &'a str,
    /// The constants that rustc has promoted (lifted) out of the item, in order.
    pub promoted: Vec<Item<'a>>,
}

/// A position in a source file, as MIR prints it. Lines and columns count from 1.
#[derive(Clone, Copy, PartialEq)]
pub struct SourcePosition<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
}

impl<'a> Listing<'a> {
    pub fn read(mir: &'a str) -> Result<Listing<'a>> {
        let mut listing = Listing { items: Vec::new(), by_path: FxHashMap::default() };
        let starts = item_starts(mir);
        if starts.is_empty() && !mir.starts_with("//") {
            return Err(Error::new("rustc's MIR is empty"));
        }
        let ends = starts.iter().skip(1).copied().chain([mir.len()]);
        for (start, end) in starts.iter().copied().zip(ends) {
            // A `const fn` is printed twice. The copy for compile-time evaluation is skipped.
            if mir[..start].ends_with("// MIR FOR CTFE\n") {
                continue;
            }
            let text = &mir[start..end];
            let item = Item::read(text).ok_or_else(|| unreadable(text))?;
            let is_promoted = item.path.iter().any(|it| it.starts_with("promoted["));
            match listing.items.last_mut() {
                Some(owner) if is_promoted => owner.promoted.push(item),
                _ => {
                    listing.by_path.entry(item.path.clone()).or_default().push(listing.items.len());
                    listing.items.push(item);
                }
            }
        }
        Ok(listing)
    }

    pub fn has(&self, path: &[&'a str]) -> bool {
        self.by_path.contains_key(path)
    }

    /// Returns how this listing spells the item with this full path. rustc leaves out the start of
    /// a path if the rest is unique.
    pub fn spelling<'p>(&self, path: &'p [&'a str]) -> Option<&'p [&'a str]> {
        (0..path.len()).map(|start| &path[start..]).find(|rest| self.has(rest))
    }

    pub fn ending_with(&self, path: &[&'a str]) -> Vec<&Item<'a>> {
        self.items.iter().filter(|item| item.path.ends_with(path)).collect()
    }

    /// Returns the items that this full path may mean.
    pub fn named(&self, path: &[&'a str]) -> Vec<&Item<'a>> {
        // A type and a value may share a name and each contain an anonymous constant. rustc may
        // shorten only one of the two paths, so every spelling is tried.
        let most =
            if path.last().is_some_and(|it| it.starts_with("{constant")) { usize::MAX } else { 1 };
        let spellings =
            (0..path.len()).filter_map(|start| self.by_path.get(&path[start..])).take(most);
        spellings.flatten().map(|&number| &self.items[number]).collect()
    }
}

/// Returns the error for an item whose MIR cannot be parsed.
pub fn unreadable(text: &str) -> Error {
    Error::new(format!(
        "rustc's MIR has a form that is not known: {:.100}",
        text.lines().next().unwrap_or_default()
    ))
}

/// Returns the byte offset of each item. An item starts at an unindented line that is not a closing
/// brace, a comment or a part of a memory dump.
fn item_starts(mir: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut at = 0;
    for line in mir.split_inclusive('\n') {
        let is_dump = line.strip_prefix("alloc").is_some_and(|it| it.starts_with(char::is_numeric));
        if !matches!(line.as_bytes()[0], b' ' | b'\r' | b'\n' | b'}' | b'/' | b'|') && !is_dump {
            starts.push(at);
        }
        at += line.len();
    }
    starts
}

impl<'a> Item<'a> {
    /// Returns the item's name, or for a closure the name of the item that contains it.
    pub fn name(&self) -> &'a str {
        self.path.iter().rfind(|&&name| name != IMPL && !name.starts_with('{')).unwrap_or(&"")
    }

    fn read(text: &'a str) -> Option<Item<'a>> {
        let line = text.lines().next()?;
        let keywords = ["fn ", "const ", "static mut ", "static "];
        let mut rest = keywords.iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
        let (mut path, mut impl_at) = (Vec::new(), None);
        loop {
            if let Some(inside) = rest.strip_prefix("<impl at ") {
                let (span, after) = inside.split_once(">::")?;
                path.push(IMPL);
                (impl_at, rest) = (SourcePosition::read(span), after);
                continue;
            }
            let (name, after) = rest.split_at(rest.find([':', '(', ' '])?);
            path.push(name.strip_prefix("r#").unwrap_or(name));
            // Older compilers write `promoted[0] in main`.
            match after.strip_prefix("::").or(after.strip_prefix(" in ")) {
                Some(more) => rest = more,
                None if after.ends_with(['{', ';']) => {
                    let signature =
                        after.split(" = const ").next()?.trim_end_matches([' ', '=', '{']);
                    return Some(Item { path, impl_at, signature, text, promoted: Vec::new() });
                }
                None => return None,
            }
        }
    }
}

impl<'a> SourcePosition<'a> {
    /// Parses the start position of a span such as `file:1:2: 3:4`.
    fn read(span: &'a str) -> Option<SourcePosition<'a>> {
        let (start, _end) = span.rsplit_once(": ")?;
        let (rest, column) = start.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(SourcePosition { file, line: line.parse().ok()?, column: column.parse().ok()? })
    }
}
