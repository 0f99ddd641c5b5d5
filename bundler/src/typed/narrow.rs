//! Decides more of the `cfg`s in third-party crates than shaking by names does. Everything that
//! code under an undecided `cfg` may reach must be kept, so fewer of them give a smaller bundle.

use std::collections::BTreeSet;

use crate::project::crates::{Crate, CrateId, Crates};
use crate::project::judge::{self, Judge};
use crate::syntax::cfg::Flags;
use crate::syntax::cursor::walk;
use crate::syntax::platforms::{Platform, Platforms};
use crate::syntax::tokens::TokenKind;

/// The flags that rustc sets by itself, other than those that start with `target_`.
const SET_BY_RUSTC: [&str; 7] = [
    "unix",
    "windows",
    "debug_assertions",
    "overflow_checks",
    "ub_checks",
    "panic",
    "relocation_model",
];

/// Marks the custom `cfg` flags of third-party crates, such as `loom`, as off unless Cargo sets
/// them. A flag that some judge sets stays undecided.
pub fn turn_off_custom_flags(crates: &mut Crates, judge: Option<&Judge>) {
    let of_judges = judge::flag_names(judge);
    for krate in crates.iter_mut().filter(|it| it.flags.platforms == Platforms::Common) {
        let mut names = BTreeSet::new();
        walk(krate.source.tokens(), &mut |cursor| {
            if cursor.is("cfg") || cursor.is("cfg_attr") {
                let group = if cursor.precedes("!") { cursor.next().next() } else { cursor.next() };
                walk(group.get().map_or(&[], |it| &it.inner), &mut |word| {
                    names.extend(word.of_kind(TokenKind::Ident).map(|it| it.name()));
                });
            }
        });
        names.retain(|name| !name.starts_with("target_") && !SET_BY_RUSTC.contains(name));
        names.retain(|name| !of_judges.contains(*name));
        krate.flags.decided.extend(names.into_iter().map(String::from));
    }
}

/// Restricts third-party crates to the platforms of the judges and of this machine. Returns whether
/// any crate was changed, in which case the crates must be read again.
pub fn restrict_platforms(crates: &mut Crates) -> bool {
    let Some(platforms) = Platform::of_judges_and_here() else { return false };
    let has_choices = |krate: &Crate| {
        krate.flags.platforms == Platforms::Common && krate.source.as_str().contains("target_")
    };
    let ids: Vec<CrateId> = crates.indices().filter(|&id| has_choices(&crates[id])).collect();
    for &id in &ids {
        let edges = crates.iter().flat_map(|it| &it.dependencies).filter(|it| it.target == id);
        let needed_on: Vec<&str> =
            edges.map(|it| it.platform.as_deref().unwrap_or("all()")).collect();
        let flags =
            Flags { platforms: Platforms::Listed(platforms.clone()), ..crates[id].flags.clone() };
        crates[id].flags = flags.assuming(&format!("any({})", needed_on.join(", ")));
    }
    !ids.is_empty()
}
