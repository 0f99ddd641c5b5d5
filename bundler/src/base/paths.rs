//! Formats paths for messages, and rejects file names that Windows reserves for devices.

use std::path::{Path, MAIN_SEPARATOR_STR};

use crate::base::error::{Error, Result};

/// Formats a path for a message, with only the platform's own separator and without Windows' `\\?\`
/// prefix.
pub fn spelled(path: &Path) -> String {
    dunce::simplified(path).to_string_lossy().replace('/', MAIN_SEPARATOR_STR)
}

/// Returns whether Windows treats a file of this name as a device. The extension is ignored, since
/// some versions of Windows treat `nul.txt` as a device too.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split(['.', ':']).next().unwrap_or_default().trim_end().to_ascii_lowercase();
    match stem.strip_prefix("com").or(stem.strip_prefix("lpt")) {
        Some(port) => port.parse::<char>().is_ok_and(|it| "0123456789¹²³".contains(it)),
        None => ["con", "conin$", "conout$", "prn", "aux", "nul"].contains(&&*stem),
    }
}

/// Fails if a part of `path` that does not exist yet has the name of a Windows device. This holds
/// on every platform, since a project may be moved to Windows.
pub fn check_new_path(path: &Path) -> Result<()> {
    // On Windows a device seems to exist, so every part of the path is checked there.
    let new = path.ancestors().take_while(|it| cfg!(windows) || !it.exists());
    new.filter_map(|it| it.file_name()?.to_str()).try_for_each(check_new_name)
}

/// Fails if `name`, which a new file or folder is to be given, is the name of a Windows device.
pub fn check_new_name(name: &str) -> Result<()> {
    if is_device_name(name) {
        let message = format!("{name} is the name of a device on Windows, where it holds no file");
        return Err(Error::new(message).help("choose another name"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_known_in_any_case_and_with_any_ending() {
        for name in ["nul", "NUL.in", "Con .tar.gz", "aux:", "com1", "LPT9.rs", "com¹", "conout$"]
        {
            assert!(is_device_name(name), "{name}");
        }
        for name in ["null", "a.nul", "com", "com10", "contest", "", "별"] {
            assert!(!is_device_name(name), "{name}");
        }
    }

    #[test]
    fn a_path_has_one_kind_of_slash() {
        let whole = std::env::temp_dir().canonicalize().unwrap();
        assert!(!spelled(&whole).contains('?'));
        let expected = if cfg!(windows) { r"a\b\c.rs" } else { "a/b/c.rs" };
        assert_eq!(spelled(&Path::new("a").join("b/c.rs")), expected);
    }
}
