//! Decides whether a path in the original's MIR and a path in the bundle's MIR mean the same item.
//!
//! The bundle's paths are printed in full, because of the decoys in `probe.rs`. In the original, a
//! path to the crate's own item may lack its start, and a path to another crate's item may go
//! through any re-export that rustc picks.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::facts::{BundleFacts, CrateFacts};
use super::listing::{Listing, IMPL};
use super::{Probe, Renames};
use crate::project::crates::{CrateId, PerCrate, Role, SOLUTION};

/// The crates of the standard library.
pub const SYSROOT: [&str; 3] = ["std", "core", "alloc"];

/// What is needed to match the paths of one bundle with those of its original crates.
pub struct Paths<'a> {
    crates: &'a PerCrate<CrateFacts<'a>>,
    listings: &'a BTreeMap<CrateId, Listing<'a>>,
    /// The name of the bundle's module that holds the libraries.
    module: &'a str,
    /// The crate for the name of each library's module.
    libraries: FxHashMap<&'a str, CrateId>,
    renames: &'a Renames,
    probe: &'a Probe,
}

impl<'a> Paths<'a> {
    pub fn new(
        facts: &'a BundleFacts<'a>,
        probe: &'a Probe,
        renames: &'a Renames,
        listings: &'a BTreeMap<CrateId, Listing<'a>>,
    ) -> Self {
        let BundleFacts { crates, module, .. } = facts;
        let libraries =
            crates.iter_enumerated().filter_map(|(id, it)| Some((it.module?, id))).collect();
        Paths { crates, listings, module, libraries, renames, probe }
    }

    /// Returns the crate that an item of the bundle came from, and the item's path within that
    /// crate.
    pub fn home<'p>(&self, path: &'p [&'a str]) -> (CrateId, &'p [&'a str]) {
        match path {
            [module, name, rest @ ..]
                if *module == self.module && self.libraries.contains_key(name) =>
            {
                (self.libraries[name], rest)
            }
            _ => (SOLUTION, path),
        }
    }

    /// Whether rustc may have shortened this path of the bundle. That happens if its first name has
    /// no decoy, because the bundle never spells it, as when a macro from outside the bundle made
    /// it.
    pub fn may_be_short(&self, path: &[&str]) -> bool {
        !self.probe.names.contains(path[0]) && path[0] != IMPL
    }

    /// Whether a full path of the bundle leads into std or one of the judge's crates.
    pub fn is_outside(&self, path: &[&str]) -> bool {
        self.may_be_short(path) || self.is_provided(path[0])
    }

    /// Whether a type of this name implements `Drop` in one of the judge's crates.
    pub fn has_provided_destructor(&self, name: &str) -> bool {
        self.renames.provided.has_destructor(name)
    }

    /// Whether the two paths mean the same item. `original` is from the MIR of `krate`.
    pub fn same(&self, krate: CrateId, original: &[&'a str], bundle: &[&'a str]) -> bool {
        self.same_by_name(krate, original, bundle) || self.same_by_alias(original, bundle)
    }

    /// Whether the paths are two names for one item in the judge's crates.
    fn same_by_alias(&self, original: &[&'a str], bundle: &[&'a str]) -> bool {
        let may_be_same_item = |one, other| self.renames.provided.may_be_same_item(one, other);
        self.is_outside(bundle)
            && match (original, bundle) {
                ([.., owner, name], [.., other_owner, other]) if may_be_type(owner) => {
                    owner != other_owner && name == other && may_be_same_item(owner, other_owner)
                }
                ([.., name], [.., other]) => name != other && may_be_same_item(name, other),
                _ => false,
            }
    }

    /// Whether the paths mean the same item, allowing for shortening and for re-exports.
    fn same_by_name(&self, krate: CrateId, original: &[&'a str], bundle: &[&'a str]) -> bool {
        // rustc may print a trait through a re-export `as _`, which leaves no name to compare.
        if original == bundle
            || original.last() == Some(&"_")
            || self.may_be_short(bundle) && original.ends_with(bundle)
        {
            return true;
        }
        let (home, path) = self.home(bundle);
        let is_own_function = self.listings[&krate].has(original)
            && !original.last().is_some_and(|it| may_be_type(it));
        // The bounds of an `impl Trait` parameter are printed as they were written.
        let is_as_written = matches!(bundle[0], "crate" | "$crate" | "self" | "super");
        let is_in_sysroot = bundle.iter().any(|name| SYSROOT.contains(name));
        if home == krate && !is_as_written && !is_in_sysroot {
            return match is_own_function {
                true => self.listings[&krate].spelling(path) == Some(original),
                false => {
                    path.ends_with(original)
                        || self.is_provided(original[0]) && same_end(original, bundle)
                }
            };
        }
        if home == krate && path.ends_with(original) {
            return true;
        }
        if is_own_function && !is_as_written && original[0] != self.crates[home].name {
            return false;
        }
        if original.iter().rev().take(2).any(|name| self.renames.is_new_name(name)) {
            return true;
        }
        // Different items of std may end in the same name, as `std::fmt::Write` and
        // `std::io::Write` do.
        let are_two_of_std =
            is_in_sysroot && original[0] == bundle[0] && original.len() == bundle.len();
        same_end(original, bundle)
            && !are_two_of_std
            && !self.names_other_function(original, home, path)
    }

    /// Whether `original` is the exact path of a function in the crate `home`, and that function is
    /// not the one at `path`.
    fn names_other_function(&self, original: &[&'a str], home: CrateId, path: &[&'a str]) -> bool {
        let (name, rest) = (original[0], &original[1..]);
        let Some(listing) = self.listings.get(&home) else { return false };
        // rustc prints a function that is re-exported under a new name with the re-exporting module
        // and the old name.
        let is_renamed = rest.last().is_some_and(|it| self.renames.is_old_name(home, it));
        self.crates[home].name == name
            && !is_renamed
            && listing.has(rest)
            && listing.spelling(path).is_some_and(|it| it != rest)
    }

    /// Whether the judge provides a crate with this name.
    fn is_provided(&self, name: &str) -> bool {
        self.crates.iter().any(|krate| krate.role == Role::Provided && krate.name == name)
    }
}

/// Whether a name is spelled like a type. A crate's listing may have a constructor or a constant
/// with the same name as another crate's type, so such a name does not identify a function.
fn may_be_type(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && (name.len() == 1 || name.contains(char::is_lowercase))
}

/// Whether two paths end in the same name and, for a member, in the same type or trait before it.
fn same_end(original: &[&str], bundle: &[&str]) -> bool {
    match (original, bundle) {
        ([.., owner, name], [.., other_owner, other]) if owner.starts_with(char::is_uppercase) => {
            owner == other_owner && name == other
        }
        _ => original.last() == bundle.last(),
    }
}
