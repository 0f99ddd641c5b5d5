//! The named files that some problems use instead of standard input and output.

use anyhow::{ensure, Error, Result};
use oj_bundler::paths::is_device_name;
use serde::{Deserialize, Serialize};

/// The files that a solution must read and write. `None` means the standard stream.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Files {
    pub input: Option<FileName>,
    pub output: Option<FileName>,
}

/// A file name that refers to a regular file in the current folder on every platform.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(String);

impl Files {
    pub fn are_used(&self) -> bool {
        self.names().next().is_some()
    }

    pub fn names(&self) -> impl Iterator<Item = &FileName> {
        self.input.iter().chain(&self.output)
    }
}

impl FileName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for FileName {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_.+ ".contains(it))
            && (1..=200).contains(&name.len())
            && !name.ends_with(['.', ' ']);
        ensure!(
            is_plain && !is_device_name(&name),
            "{name:?} is not a plain file name, such as input.txt"
        );
        Ok(Self(name))
    }
}
