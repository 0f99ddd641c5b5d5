//! Splits a line of MIR into *words*, the tokens that the comparison matches. It leaves out what
//! may differ in a correct bundle, such as lifetimes and the places of closures.

use super::listing::Item;
use super::probe::{Probe, NAMED_POSITION, POSITION};
use crate::tools::rustc::STDIN;

/// A token of MIR.
#[derive(Clone, Debug, PartialEq)]
pub enum Word<'a> {
    /// A local, such as `_3`.
    Local(usize),
    /// Names joined by `::`, or a single name or keyword.
    Path(Vec<&'a str>),
    Literal(&'a str),
    /// A constant that rustc has promoted (lifted) out of the function, by its number.
    Promoted(usize),
    /// The type of a closure or of an `async` block. MIR names it by its place, which is left out.
    Closure,
    /// An `impl Trait` in a parameter's type. Its text is left out, since rustc prints the bounds
    /// as they were written, and the bundle may have a named type parameter instead.
    Opaque,
    /// A punctuation character.
    Sign(char),
}

/// Splits a line of `item` into words.
pub fn split<'a>(line: &'a str, item: &Item<'a>) -> Vec<Word<'a>> {
    split_in(line, item.text)
}

/// Splits a line into words. `item` is the whole MIR of the line's item, in which statics are
/// looked up.
pub fn split_in<'a>(line: &'a str, item: &'a str) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    let mut is_joined = false;
    while let Some(first) = rest.chars().next() {
        let length = if let Some(length) = literal_length(rest) {
            words.push(Word::Literal(&rest[..length]));
            length
        } else if ["{closure@", "[closure@", "{async ", "{coroutine@", "{static coroutine@"]
            .iter()
            .any(|it| rest.starts_with(it))
        {
            words.push(Word::Closure);
            bracketed_length(rest)
        } else if let Some(length) = opaque_length(rest) {
            words.push(Word::Opaque);
            length
        } else if first == '\'' {
            // Lifetimes have no effect on what a program does.
            let length = 1 + name_length(&rest[1..]);
            length + usize::from(rest[length..].starts_with(','))
        } else if first == '>' && words.last() == Some(&Word::Sign('<')) {
            // The brackets held only lifetimes. Remove them, and join the paths on either side.
            words.pop();
            is_joined = rest.starts_with(">::");
            1
        } else if is_name_part(first) {
            let is_continued = line[..line.len() - rest.len()].ends_with(">::");
            let length = name(rest, item, &mut words);
            if std::mem::take(&mut is_joined) {
                join_paths(&mut words);
            } else if is_continued {
                strip_enclosing_method(&mut words);
            }
            length
        } else {
            if first != ':' {
                words.push(Word::Sign(first));
            }
            first.len_utf8()
        };
        rest = rest[length..].trim_start();
    }
    words
}

/// Whether a literal in the bundle's MIR holds a line, a column, a module path or a file name. Such
/// a literal is expected to differ from the original's.
pub fn describes_place(literal: &str) -> bool {
    [POSITION, Probe::NAME, STDIN].iter().any(|it| literal.contains(it))
}

/// Adds the words for the name or path that `rest` starts with, and returns the bytes consumed.
fn name<'a>(rest: &'a str, item: &'a str, words: &mut Vec<Word<'a>>) -> usize {
    let (path, length) = path(rest);
    let (first, last, after) = (path[0], path[path.len() - 1], &rest[length..]);
    let number_after = |prefix| first.strip_prefix(prefix).and_then(|it| it.parse::<usize>().ok());
    if let (Some(number), 1) = (number_after("_"), path.len()) {
        words.push(Word::Local(number));
    } else if number_after("alloc").is_some() {
        words.extend(static_at(first, item).into_iter().flat_map(|it| split_in(it, item)));
    } else if last.starts_with(NAMED_POSITION) {
        words.push(Word::Literal(POSITION));
    } else if last == "promoted" && after.starts_with('[') {
        let number = bracketed_length(after);
        words.extend(after[1..number - 1].parse().ok().map(Word::Promoted));
        return length + number;
    } else if last == "DefId" || path.contains(&"Arguments") && after.starts_with("::<") {
        // Skip a `DefId`'s numbers, and the generic arguments of `Arguments`. The latter give the
        // length of a format string, which may contain a file name or a line number.
        return length + after.find(if last == "DefId" { ')' } else { '(' }).unwrap_or(0);
    } else if !is_noise(&path, after) {
        words.push(Word::Path(path));
    }
    length
}

/// Joins the last two words into one path, if both are paths.
fn join_paths(words: &mut Vec<Word>) {
    if let [.., Word::Path(start), Word::Path(end)] = &mut words[..] {
        start.append(end);
        words.pop();
    }
}

/// Returns the words that are outside all `<…>` and `[…]`.
pub fn without_arguments<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    let (mut kept, mut depth) = (Vec::new(), 0);
    for (at, word) in words.iter().enumerate() {
        match word {
            Word::Sign('<' | '[') => depth += 1,
            Word::Sign('>' | ']') if at > 0 && words[at - 1] != Word::Sign('-') => depth -= 1,
            _ if depth == 0 => kept.push(word.clone()),
            _ => {}
        }
    }
    kept
}

/// Shortens a final `Type::<T>::method::Inner` to `Inner`, as rustc does if that name is unique.
fn strip_enclosing_method(words: &mut Vec<Word>) {
    let inner = match &words[..] {
        [.., Word::Sign('>'), Word::Path(path)] if path.len() > 1 && !path[1].starts_with('{') => {
            path[1..].to_vec()
        }
        _ => return,
    };
    words.pop();
    let mut depth = 0;
    let mut is_of_trait = false;
    while let Some(word) = words.pop() {
        match word {
            Word::Sign('>') if words.last() != Some(&Word::Sign('-')) => depth += 1,
            Word::Sign('<') => depth -= 1,
            Word::Path(path) if depth == 1 => is_of_trait |= path == ["as"] || path == ["impl"],
            _ => {}
        }
        if depth == 0 {
            break;
        }
    }
    if !is_of_trait {
        words.pop();
    }
    words.push(Word::Path(inner));
}

/// The words that say how an operand is passed.
const MODES: [&str; 4] = ["copy", "move", "deref_copy", "no_retag"];

/// Returns the place that an operand such as `move _3` reads, or `None` for any other value.
pub fn place_read(value: &str) -> Option<&str> {
    let rest = MODES.iter().find_map(|mode| value.strip_prefix(mode)?.strip_prefix(' '))?;
    Some(place_read(rest).unwrap_or(rest))
}

/// Whether a name is left out of the comparison: it says how an operand is passed, labels a field,
/// or is the module of an impl. `after` is the text that follows the name.
fn is_noise(path: &[&str], after: &str) -> bool {
    let is_mode = matches!(path, [name] if MODES.contains(name)) && after.starts_with(' ');
    is_mode || after.starts_with(": ") || is_module_of_impl(after)
}

/// Whether `after` starts like `::<impl Type>::name`, so that the path before it is the impl's
/// module. An impl at a crate's root has no such module in the original, but has one in the bundle.
fn is_module_of_impl(after: &str) -> bool {
    let Some(header) = after.strip_prefix("::").filter(|it| it.starts_with("<impl ")) else {
        return false;
    };
    header[bracketed_length(header)..].starts_with("::")
}

/// Returns the path of the static that an allocation such as `alloc3` holds, if it holds a static.
fn static_at<'a>(allocation: &str, item: &'a str) -> Option<&'a str> {
    let (_, dump) = item.split_once(&format!("\n{allocation} ("))?;
    let name = dump.trim_start_matches("extern ").strip_prefix("static: ")?.lines().next()?;
    Some(name.split_once(", size: ").map_or(name.trim_end_matches(')'), |(name, _)| name))
}

/// Returns the segments of the path that `rest` starts with, and the path's length in bytes.
pub fn path(rest: &str) -> (Vec<&str>, usize) {
    let (mut names, mut at) = (Vec::new(), 0);
    loop {
        let here = &rest[at..];
        // A segment may be in braces, as in `main::{closure#0}`.
        let length = if here.starts_with('{') { bracketed_length(here) } else { name_length(here) };
        names.push(here[..length].strip_prefix("r#").unwrap_or(&here[..length]));
        at += length;
        match rest[at..].strip_prefix("::") {
            Some(more) if more.starts_with(|c| c == '{' || is_name_part(c)) => at += 2,
            _ => return (names, at),
        }
    }
}

/// Returns the length of the number, string or character literal that `rest` starts with, if any.
pub fn literal_length(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let open = match bytes {
        [b'0'..=b'9', ..] => return Some(name_length(rest)),
        [b'b', b'"', ..] => 1,
        [b'"', ..] | [b'\'', b'\\', ..] => 0,
        [b'\'', ..] if rest.chars().nth(2) == Some('\'') => 0,
        _ => return None,
    };
    let mut at = open + 1;
    while *bytes.get(at)? != bytes[open] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// Returns the length of the `impl Trait` that `rest` starts with, if any. The `impl Type` in
/// `<impl Type>::name` does not count.
fn opaque_length(rest: &str) -> Option<usize> {
    let (mut at, bytes) = ("impl ".len(), rest.strip_prefix("impl ").map(|_| rest.as_bytes())?);
    while at < rest.len() && !bytes[at..].starts_with(b" as ") {
        at += match bytes[at] {
            b'(' | b'[' | b'<' | b'{' => bracketed_length(&rest[at..]),
            b'-' => "->".len(),
            b',' | b';' | b')' | b']' | b'>' | b'}' => break,
            _ => 1,
        };
    }
    rest.get(at..).filter(|after| !after.starts_with(">::")).map(|_| at)
}

fn name_length(rest: &str) -> usize {
    let raw = if rest.starts_with("r#") { 2 } else { 0 };
    rest[raw..].find(|c| !is_name_part(c)).map_or(rest.len(), |length| raw + length)
}

pub fn is_name_part(c: char) -> bool {
    c == '_' || c == '$' || c.is_alphanumeric()
}

/// Returns the length of the bracketed group that `rest` starts with, including both brackets.
pub fn bracketed_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let close = match bytes[0] {
        b'{' => b'}',
        b'[' => b']',
        b'(' => b')',
        _ => b'>',
    };
    let mut depth = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        if byte == bytes[0] {
            depth += 1;
        } else if byte == close && !rest[..=at].ends_with("->") {
            depth -= 1;
        }
        if depth == 0 {
            return at + 1;
        }
    }
    rest.len()
}
