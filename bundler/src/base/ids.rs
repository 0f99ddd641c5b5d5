//! Typed indices. `CrateId` is defined here, and not with the crates in `project`, because the
//! macro expander in `syntax` needs it for `$crate`.

/// Defines a `u32` newtype for indexing an `IndexVec`. `MAX_INDEX` is spelled out because
/// index_vec's default for it calls a function that Rust has deprecated.
macro_rules! id_type {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident) => {
        index_vec::define_index_type! {
            $(#[$doc])*
            $visibility struct $name = u32;
            MAX_INDEX = u32::MAX as usize;
        }
    };
}
pub(crate) use id_type;

id_type! {
    /// An index into the list of crates.
    pub struct CrateId
}

/// The binary crate that is being bundled. It is always first in the list of crates.
pub const SOLUTION: CrateId = CrateId::from_raw_unchecked(0);

/// A vector with one value for each crate, indexed by `CrateId`.
pub type PerCrate<T> = index_vec::IndexVec<CrateId, T>;
