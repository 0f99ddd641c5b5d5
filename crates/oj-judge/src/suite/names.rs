//! Tells from a file's name alone whether it can be a test. docs/test-data.md has the same lists.

use super::listing::{has_ending, is_hidden};
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

/// The extensions of the backup and temporary files that editors and other tools leave.
const COPIES: &str = "bak orig swp tmp";

/// The extensions of code, documents, pictures and settings.
const NOTES: &str = "bat c cc cmd cpp cs css cxx db desc doc docx exe gif go h hint hpp hs html \
    identifier ini interaction jar java jpeg jpg js json kt lock log md pas pdf pl png properties \
    py pyc rb rs sh svg tex toml webp xml yaml yml";

/// Returns whether a file is hidden or is an editor's backup. Such a file is never a test, even if
/// another file would pair with it.
pub fn is_never_a_test(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    is_hidden(name) || has_ending(path, COPIES) || name.to_string_lossy().ends_with('~')
}

/// Returns whether a file is named like code, a document, a picture or settings. Such a file is a
/// test only if it pairs with another, as `task.in.c` does with `task.out.c`.
pub fn is_note(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_text = path.extension().is_none() || has_ending(path, "txt");
    let stems = ["readme", "license", "licence", "copying", "makefile", "notes"];
    has_ending(path, NOTES) || is_text && stems.contains(&&*stem)
}

/// Returns whether a path has `in`, `out` or a similar word as its folder's name or between dots.
/// If such a file has no partner, the partner is probably missing, so the user is told.
pub fn is_marked_as_test(path: &Path) -> bool {
    let is_mark = |part: &str| {
        ["in", "input", "out", "output", "ans"].iter().any(|it| part.eq_ignore_ascii_case(it))
    };
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    is_mark(&folder.to_string_lossy()) || stem.split('.').skip(1).any(is_mark)
}

/// Returns whether a file that pairs with nothing can be ignored without a warning.
pub fn needs_no_mention(path: &Path) -> bool {
    // A name with no digit and no extension is taken for a program, such as `checker`.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_program = !name.contains(|it: char| it == '.' || it.is_ascii_digit());
    is_never_a_test(path) || (is_note(path) || is_program) && !is_marked_as_test(path)
}

/// Converts a file name to text. A byte that is not UTF-8 is written like `%B0`, so that different
/// names stay different.
pub fn as_text(name: &OsStr) -> String {
    let mut text = String::new();
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            write!(text, "%{byte:02X}").expect("a string takes any text");
        }
    }
    text
}
