//! The names on each side of an `as` in the original's imports. rustc may print an item by either.

use rustc_hash::FxHashSet;

use crate::project::crates::Crates;
use crate::syntax::cursor::walk;

#[derive(Default)]
pub struct Renames {
    pub old: FxHashSet<String>,
    pub new: FxHashSet<String>,
}

impl Renames {
    /// The crates have to be whole, since rustc also prints a name that nothing uses.
    pub fn find(crates: &Crates) -> Renames {
        let mut renames = Renames::default();
        for krate in crates {
            walk(krate.source.tokens(), &mut |keyword| {
                if !keyword.is("use") {
                    return;
                }
                let end = keyword.find(|it| it.text == ";").map_or(keyword.at, |end| end.at);
                walk(&keyword.tokens[keyword.at..end], &mut |it| {
                    let name = || it.token().name().to_owned();
                    renames.old.extend(it.precedes("as").then(name));
                    renames.new.extend(it.follows("as").then(name));
                });
            });
        }
        renames
    }
}
