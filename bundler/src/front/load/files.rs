//! Reads source files and included files, with the same rules as rustc.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::paths::spelled;
use crate::base::text::Text;
use crate::front::Host;

pub struct Files<'a> {
    pub host: &'a dyn Host,
}

impl Files<'_> {
    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        if !self.host.exists(path) {
            return Err(Error::compile(format!(
                "cannot read {}: there is no such file",
                spelled(path)
            )));
        }
        self.host.read(path)
    }

    pub fn string(&self, path: &Path) -> Result<String> {
        String::from_utf8(self.bytes(path)?).map_err(|fault| {
            let valid = &fault.as_bytes()[..fault.utf8_error().valid_up_to()];
            let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
            Error::compile(format!("{}:{line} is not UTF-8", spelled(path)))
                .help("save the file as UTF-8")
        })
    }

    /// Reads a Rust source file. Removes a byte-order mark and a `#!` line, and turns CRLF into LF.
    pub fn source(&self, path: &Path) -> Result<Text> {
        let text = self.string(path)?.replace("\r\n", "\n");
        let mut text = text.strip_prefix('\u{feff}').unwrap_or(&text);
        if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            text = &text[text.find('\n').unwrap_or(text.len())..];
        }
        Ok(Text::of_file(path, text.to_owned()))
    }
}
