use super::hygiene::Renamer;
use crate::{crates::Crate, edits::Edits, error::*, index::*, metadata::Workspace};
pub fn expand(
    index: &Index,
    _: &[&Site],
    _: &[Crate],
    _: &Workspace,
    _: &mut Renamer,
    _: &mut [Edits],
) -> Result<()> {
    if index.proc_calls.is_empty() {
        Ok(())
    } else {
        Err(Error::new("procedural macros cannot be bundled"))
    }
}
