//! Remembers which environment variables a piece of work has read.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The variables that were read, each with its value, or `None` if it was not set.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Environment(RefCell<BTreeMap<String, Option<String>>>);

impl Environment {
    /// Reads a variable of this process, and notes it.
    pub fn read(&self, name: &str) -> Option<String> {
        let value = std::env::var(name).ok();
        self.0.borrow_mut().insert(name.to_owned(), value.clone());
        value
    }

    /// Reads again each variable that an earlier run noted. Returns whether all are unchanged.
    pub fn adopt(&self, earlier: &Environment) -> bool {
        earlier.0.borrow().iter().all(|(name, value)| self.read(name) == *value)
    }
}
