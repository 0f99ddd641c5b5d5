//! Remembers which environment variables a piece of work has read.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A record of the variables that were read. Each has its value, or `None` if it was not set.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Environment(RefCell<BTreeMap<String, Option<String>>>);

impl Environment {
    /// Reads an environment variable of this process, and records its value.
    pub fn read(&self, name: &str) -> Option<String> {
        let value = std::env::var(name).ok();
        self.0.borrow_mut().insert(name.to_owned(), value.clone());
        value
    }

    /// Reads and records here each variable that an earlier run read, stopping at the first that
    /// differs. Returns whether all are unchanged.
    pub fn adopt(&self, earlier: &Environment) -> bool {
        earlier.0.borrow().iter().all(|(name, value)| self.read(name) == *value)
    }
}
