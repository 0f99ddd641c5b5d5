//! Reads a type of MIR as the list of what a value of it may own.

use super::words::{bracketed_length, is_name_part, literal_length, path};

pub const SCALARS: [&str; 16] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize",
];
/// The other words in a type that name nothing that can be dropped.
const PLAIN: [&str; 5] = ["str", "true", "false", "const", "_"];
/// How a type starts that only points to something.
const POINTERS: [&str; 6] = ["&", "*", "fn(", "for<", "unsafe ", "extern "];

#[derive(Debug, PartialEq)]
pub enum Part<'a> {
    /// A struct, an enum or a type parameter. Its arguments follow as parts of their own.
    Path(Vec<&'a str>),
    /// By the file's name, the line and the column.
    Closure(&'a str),
    /// `dyn Trait`, by the trait's name.
    Object(&'a str),
    /// A parameter's `impl Trait`.
    Opaque,
    /// The `Item` of `<I as Iterator>::Item`.
    Associated(&'a str),
    /// Such as an `async` block.
    Other,
}

/// `ty` may also be a list of types.
pub fn parts(ty: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut at = 0;
    while let Some(first) = ty[at..].chars().next() {
        let rest = &ty[at..];
        at += if POINTERS.iter().any(|it| rest.starts_with(it)) {
            first_length(rest)
        } else if let Some(bounds) = rest.strip_prefix("dyn ") {
            let binder = if bounds.starts_with("for<") { bounds.find("> ") } else { None };
            let (names, _) = path(&bounds[binder.map_or(0, |end| end + 2)..]);
            parts.extend(names.last().map(|name| Part::Object(name)));
            first_length(rest)
        } else if rest.starts_with("impl ") {
            parts.push(Part::Opaque);
            first_length(rest)
        } else if first == '{' || rest.starts_with("[closure@") {
            let length = bracketed_length(rest);
            parts.push(closure_place(&rest[..length]).map_or(Part::Other, Part::Closure));
            length
        } else if let Some(length) = literal_length(rest) {
            length
        } else if let Some(name) = rest.strip_prefix("as ").or(rest.strip_prefix('\'')) {
            // Neither a trait nor a lifetime is owned.
            rest.len() - name.len() + path(name).1
        } else if is_name_part(first) {
            let (names, length) = path(rest);
            if ty[..at].ends_with(">::") {
                parts.push(Part::Associated(names[names.len() - 1]));
            } else if !SCALARS.contains(&names[0]) && !PLAIN.contains(&names[0]) {
                parts.push(Part::Path(names));
            }
            length
        } else {
            first.len_utf8()
        };
    }
    parts
}

/// The length of the first type or operand of a list.
pub fn first_length(list: &str) -> usize {
    let mut at = 0;
    while let Some(first) = list[at..].chars().next() {
        let rest = &list[at..];
        at += match first {
            '(' | '[' | '<' | '{' => bracketed_length(rest),
            ',' | ';' | ')' | ']' | '>' | '}' => break,
            _ if rest.starts_with("->") => 2,
            _ => literal_length(rest).unwrap_or(first.len_utf8()),
        };
    }
    at
}

/// `lib.rs:1:2` for `{closure@src/lib.rs:1:2: 3:4}`. Each crate has its own way to the file.
fn closure_place(ty: &str) -> Option<&str> {
    let (start, _end) = ty[1..].strip_prefix("closure@")?.rsplit_once(": ")?;
    start.rsplit(['/', '\\']).next()
}

/// `Vec` for `std::vec::Vec<u8>`.
pub fn name_of(ty: &str) -> &str {
    let path = ty.trim_start_matches(['{', '[', '(', '<']);
    let path = path.split(['<', ')', '@', ';', ',', ' ']).next().unwrap_or(ty);
    path.rsplit("::").next().unwrap_or(path)
}
