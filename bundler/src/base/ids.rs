//! Numbers with a type of their own. A crate's is here, as even the reader of macros needs it, for `$crate`.

/// index_vec's own default for the limit calls a function that Rust has deprecated.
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
    /// A place in the list of crates, in which the solution is first.
    pub struct CrateId
}

pub const SOLUTION: CrateId = CrateId::from_raw_unchecked(0);

/// One value for each crate.
pub type PerCrate<T> = index_vec::IndexVec<CrateId, T>;
