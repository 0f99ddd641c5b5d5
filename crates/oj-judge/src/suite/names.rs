//! What a file's name alone says about whether it is a test. docs/test-data.md has the same lists.

use super::listing::{has_ending, is_hidden};
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

/// The endings of the copies that editors and other tools leave.
const COPIES: &str = "bak orig swp tmp";

/// The endings of code, documents, pictures and settings.
const NOTES: &str = "bat c cc cmd cpp cs css cxx db desc doc docx exe gif go h hint hpp hs html \
    identifier ini interaction jar java jpeg jpg js json kt lock log md pas pdf pl png properties \
    py pyc rb rs sh svg tex toml webp xml yaml yml";

/// Whether a file is hidden or is an editor's copy. Such a file is not a test even if it has a partner.
pub fn is_never_a_test(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    is_hidden(name) || has_ending(path, COPIES) || name.to_string_lossy().ends_with('~')
}

/// Whether a file is named like code, a document, a picture or settings. It is a test only if it
/// pairs with another file, as `task.in.c` does with `task.out.c`.
pub fn is_note(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_text = path.extension().is_none() || has_ending(path, "txt");
    let stems = ["readme", "license", "licence", "copying", "makefile", "notes"];
    has_ending(path, NOTES) || is_text && stems.contains(&&*stem)
}

/// Whether a path has `in`, `out` or the like as a whole folder or between dots. If such a note has
/// no partner, the partner is probably missing, so the user is told.
pub fn is_marked_as_test(path: &Path) -> bool {
    let is_mark = |part: &str| {
        ["in", "input", "out", "output", "ans"].iter().any(|it| part.eq_ignore_ascii_case(it))
    };
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    is_mark(&folder.to_string_lossy()) || stem.split('.').skip(1).any(is_mark)
}

/// Whether a file that pairs with nothing is passed over without a word.
pub fn needs_no_mention(path: &Path) -> bool {
    // With no number and no ending, it is a program such as `checker`.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_program = !name.contains(|it: char| it == '.' || it.is_ascii_digit());
    is_never_a_test(path) || (is_note(path) || is_program) && !is_marked_as_test(path)
}

/// A name as text. A byte that is not UTF-8 becomes `%B0` or the like, so that names stay distinct.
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
