//! The part of the environment that can change what a program does.
//!
//! The whole of it would not do as a key, since it differs from one terminal to the next.

use std::collections::{BTreeMap, HashSet};
use std::env;
use std::ffi::OsString;

pub type Variables = BTreeMap<OsString, OsString>;

/// How the variables start that interpreters read by themselves, as `PYTHONPATH` does.
const OF_INTERPRETERS: [&str; 6] = ["PYTHON", "NODE_", "JAVA_", "CLASSPATH", "PERL", "RUBY"];

/// The variables whose names are words of this code.
pub fn named_in(code: &str) -> Variables {
    let words: HashSet<_> = code.split(|it: char| it != '_' && !it.is_alphanumeric()).collect();
    // A shell sets `_` anew for each command.
    those(|name| name != "_" && words.contains(name))
}

pub fn of_interpreters() -> Variables {
    those(|name| OF_INTERPRETERS.iter().any(|start| name.starts_with(start)))
}

fn those(is_wanted: impl Fn(&str) -> bool) -> Variables {
    env::vars_os().filter(|(name, _)| name.to_str().is_some_and(&is_wanted)).collect()
}
