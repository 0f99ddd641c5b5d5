//! Describes lines of MIR in words that make sense to a user who has never seen MIR.

use std::fmt;

use super::words::{bracketed_length, literal_length, place_read};

/// What one step does, for a message. `constants` lists the constants that the step uses.
pub enum StepSummary {
    Call { function: String, constants: String },
    Compute { constants: String },
    Branch,
    Return,
    Stop,
}

impl StepSummary {
    /// Summarises a line of MIR, or a word such as "switch" by which a `Mismatch` names a block's
    /// exit.
    pub fn of(step: &str) -> StepSummary {
        let value = value_of(step);
        let constants = constants_in(value);
        match (value, function_of(value)) {
            ("switch", _) => StepSummary::Branch,
            ("return", _) => StepSummary::Return,
            ("no return" | "panic!", _) => StepSummary::Stop,
            (_, Some(function)) => StepSummary::Call { function: tidy(function), constants },
            (_, None) => StepSummary::Compute { constants },
        }
    }

    pub fn constants(&self) -> &str {
        match self {
            StepSummary::Call { constants, .. } | StepSummary::Compute { constants } => constants,
            StepSummary::Branch | StepSummary::Return | StepSummary::Stop => "",
        }
    }
}

impl fmt::Display for StepSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            StepSummary::Call { function, .. } => write!(f, "calls `{function}`"),
            StepSummary::Compute { .. } => write!(f, "computes a value"),
            StepSummary::Branch => write!(f, "tests a condition"),
            StepSummary::Return => write!(f, "returns"),
            StepSummary::Stop => write!(f, "goes no further"),
        }
    }
}

/// Returns a step without the place that it assigns to: `f(_2)` for `_1 = f(_2)`.
pub fn value_of(step: &str) -> &str {
    match step.split_once(" = ") {
        Some((place, value)) if place.starts_with(['_', '(']) => value,
        _ => step,
    }
}

/// Rewrites a MIR signature as a Rust type: `fn(u8) -> u8` for `(_1: u8) -> u8`, and `u8` for a
/// constant's `: u8`.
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

/// Whether two paths end in the same name. Modules are ignored, since the bundle's paths have more.
pub fn read_alike(one: &str, other: &str) -> bool {
    let name = |path: &'_ str| path.split("::<").next()?.rsplit("::").next().map(str::to_owned);
    name(one) == name(other)
}

/// Returns the path of the function that `value` calls. Returns `None` for anything but a call,
/// including MIR's operators such as `Add(…)`.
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

/// Lists the constants in `value`, each in backticks, and integers without their type suffix.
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

/// Replaces each `{closure@file:1:2: 3:4}` in the text with `{closure}`.
pub fn tidy(mut text: &str) -> String {
    let mut tidied = String::new();
    while let Some(start) = text.find("{closure@") {
        tidied = tidied + &text[..start] + "{closure}";
        text = &text[start + bracketed_length(&text[start..])..];
    }
    tidied + text
}
