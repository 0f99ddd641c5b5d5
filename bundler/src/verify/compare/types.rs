//! Splits a type, as MIR prints it, into the parts that a value of that type may own. For example,
//! `Vec<(u8, &Loud, Row)>` has the parts `Vec` and `Row`.

use super::words::{bracketed_length, is_name_part, literal_length, path};

pub const SCALARS: [&str; 16] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize",
];
/// The words in a type, other than `SCALARS`, that name nothing that can be dropped.
const PLAIN: [&str; 5] = ["str", "true", "false", "const", "_"];
/// The prefixes of references, raw pointers and function pointers, which own nothing.
const POINTERS: [&str; 6] = ["&", "*", "fn(", "for<", "unsafe ", "extern "];

/// Something in a type that a value may own.
#[derive(Debug, PartialEq)]
pub enum TypePart<'a> {
    /// A struct, an enum or a type parameter. Its generic arguments follow as separate parts.
    Path(Vec<&'a str>),
    /// A closure, identified by its file name, line and column.
    Closure(&'a str),
    /// A `dyn Trait`, identified by the trait's name.
    Object(&'a str),
    /// An `impl Trait` in a parameter's type.
    Opaque,
    /// An associated type, such as the `Item` of `<I as Iterator>::Item`.
    Associated(&'a str),
    /// Any other type with no name, such as the type of an `async` block.
    Other,
}

/// Returns the parts of a type, or of a list of types, in the order of the text.
pub fn parts(ty: &str) -> Vec<TypePart<'_>> {
    let mut parts = Vec::new();
    let mut at = 0;
    while let Some(first) = ty[at..].chars().next() {
        let rest = &ty[at..];
        at += if POINTERS.iter().any(|it| rest.starts_with(it)) {
            first_length(rest)
        } else if let Some(bounds) = rest.strip_prefix("dyn ") {
            let binder = if bounds.starts_with("for<") { bounds.find("> ") } else { None };
            let (names, _) = path(&bounds[binder.map_or(0, |end| end + 2)..]);
            parts.extend(names.last().map(|name| TypePart::Object(name)));
            first_length(rest)
        } else if rest.starts_with("impl ") {
            parts.push(TypePart::Opaque);
            first_length(rest)
        } else if first == '{' || rest.starts_with("[closure@") {
            let length = bracketed_length(rest);
            parts.push(closure_place(&rest[..length]).map_or(TypePart::Other, TypePart::Closure));
            length
        } else if let Some(length) = literal_length(rest) {
            length
        } else if let Some(name) = rest.strip_prefix("as ").or(rest.strip_prefix('\'')) {
            // Neither a trait nor a lifetime is owned.
            rest.len() - name.len() + path(name).1
        } else if is_name_part(first) {
            let (names, length) = path(rest);
            if ty[..at].ends_with(">::") {
                parts.push(TypePart::Associated(names[names.len() - 1]));
            } else if !SCALARS.contains(&names[0]) && !PLAIN.contains(&names[0]) {
                parts.push(TypePart::Path(names));
            }
            length
        } else {
            first.len_utf8()
        };
    }
    parts
}

/// Returns the length in bytes of the first type or operand in a list.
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

/// Returns `lib.rs:1:2` for `{closure@src/lib.rs:1:2: 3:4}`. The folders are left out, since each
/// crate's MIR spells the path to a file differently.
fn closure_place(ty: &str) -> Option<&str> {
    let (start, _end) = ty[1..].strip_prefix("closure@")?.rsplit_once(": ")?;
    start.rsplit(['/', '\\']).next()
}

/// Returns a type's last name, such as `Vec` for `std::vec::Vec<u8>`.
pub fn name_of(ty: &str) -> &str {
    let path = ty.trim_start_matches(['{', '[', '(', '<']);
    let path = path.split(['<', ')', '@', ';', ',', ' ']).next().unwrap_or(ty);
    path.rsplit("::").next().unwrap_or(path)
}
