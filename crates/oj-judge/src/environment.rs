//! Selects the environment variables that may change what a program does, for use in cache keys.
//!
//! The whole environment would make a poor key, since it differs from one terminal to the next.

use std::collections::{BTreeMap, HashSet};
use std::env;
use std::ffi::OsString;

pub type Variables = BTreeMap<OsString, OsString>;

/// Prefixes of the variables that interpreters read on their own, such as `PYTHONPATH`.
const OF_INTERPRETERS: [&str; 6] = ["PYTHON", "NODE_", "JAVA_", "CLASSPATH", "PERL", "RUBY"];

/// Returns the variables whose names occur as words in `code`.
pub fn named_in(code: &str) -> Variables {
    let words: HashSet<_> = code.split(|it: char| it != '_' && !it.is_alphanumeric()).collect();
    // A shell changes `_` for every command, and nearly all code has that word.
    matching(|name| name != "_" && words.contains(name))
}

/// Returns the variables that an interpreter may read even if no script names them.
pub fn of_interpreters() -> Variables {
    matching(|name| OF_INTERPRETERS.iter().any(|start| name.starts_with(start)))
}

fn matching(is_wanted: impl Fn(&str) -> bool) -> Variables {
    env::vars_os().filter(|(name, _)| name.to_str().is_some_and(&is_wanted)).collect()
}
