//! Puts lines of MIR into words that mean something to the author of the code.

use std::fmt;

use super::words::{bracketed_length, literal_length, place_read};

/// What one step does. `constants` lists those that it uses.
pub enum Doing {
    Call { function: String, constants: String },
    Compute { constants: String },
    Branch,
    Return,
    Stop,
}

impl Doing {
    pub fn of(step: &str) -> Doing {
        let value = value_of(step);
        let constants = constants_in(value);
        match (value, function_of(value)) {
            ("switch", _) => Doing::Branch,
            ("return", _) => Doing::Return,
            ("no return" | "panic!", _) => Doing::Stop,
            (_, Some(function)) => Doing::Call { function: tidy(function), constants },
            (_, None) => Doing::Compute { constants },
        }
    }

    pub fn constants(&self) -> &str {
        match self {
            Doing::Call { constants, .. } | Doing::Compute { constants } => constants,
            Doing::Branch | Doing::Return | Doing::Stop => "",
        }
    }
}

impl fmt::Display for Doing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Doing::Call { function, .. } => write!(f, "calls `{function}`"),
            Doing::Compute { .. } => write!(f, "computes a value"),
            Doing::Branch => write!(f, "tests a condition"),
            Doing::Return => write!(f, "returns"),
            Doing::Stop => write!(f, "goes no further"),
        }
    }
}

/// A step without the local that it assigns to.
pub fn value_of(step: &str) -> &str {
    match step.split_once(" = ") {
        Some((place, value)) if place.starts_with(['_', '(']) => value,
        _ => step,
    }
}

/// `fn(u8) -> u8` for `(_1: u8) -> u8`, and `u8` for a constant's `: u8`.
pub fn signature(mir: &str) -> String {
    if let Some(ty) = mir.strip_prefix(": ") {
        return tidy(ty);
    }
    let mut text = format!("fn{}", tidy(mir));
    for number in 1..=mir.matches(": ").count() {
        text = text.replacen(&format!("_{number}: "), "", 1);
    }
    text
}

/// Whether the two paths end in one name. The bundle's have more modules in them.
pub fn read_alike(one: &str, other: &str) -> bool {
    let name = |path: &'_ str| path.split("::<").next()?.rsplit("::").next().map(str::to_owned);
    name(one) == name(other)
}

/// The path before a call's arguments. MIR's operators, such as `Add(…)`, have none.
pub fn function_of(value: &str) -> Option<&str> {
    let is_operand =
        place_read(value).is_some() || value.starts_with("const ") || value.starts_with(['&', '[']);
    let mut at = 0;
    while !value[at..].starts_with('(') {
        at += match value[at..].chars().next()? {
            '<' | '{' => bracketed_length(&value[at..]),
            other => other.len_utf8(),
        };
    }
    let path = &value[..at];
    let is_function = path.contains("::") || path.starts_with(char::is_lowercase);
    (is_function && !is_operand && !matches!(path, "assert" | "discriminant")).then_some(path)
}

fn constants_in(value: &str) -> String {
    let mut constants = Vec::new();
    for rest in value.split("const ").skip(1) {
        let sign = usize::from(rest.starts_with('-'));
        let length = match literal_length(&rest[sign..]) {
            Some(_) if rest[sign..].starts_with(char::is_numeric) => rest.find('_'),
            Some(length) => Some(sign + length),
            None => None,
        };
        let constant = &rest[..length.or(rest.find([',', ')', ' '])).unwrap_or(rest.len())];
        if !constant.contains("promoted[") && !matches!(constant, "ZeroSized:" | "(") {
            constants.push(format!("`{}`", tidy(constant)));
        }
    }
    constants.join(", ")
}

/// Without the places of closures.
pub fn tidy(mut text: &str) -> String {
    let mut tidied = String::new();
    while let Some(start) = text.find("{closure@") {
        tidied = tidied + &text[..start] + "{closure}";
        text = &text[start + bracketed_length(&text[start..])..];
    }
    tidied + text
}
