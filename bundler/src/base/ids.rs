//! The number of a crate, which even the reader of macros needs, for `$crate`.

index_vec::define_index_type! {
    /// A place in the list of crates, in which the solution is first.
    pub struct CrateId = u32;
}

pub const SOLUTION: CrateId = CrateId::from_raw_unchecked(0);

/// One value for each crate.
pub type PerCrate<T> = index_vec::IndexVec<CrateId, T>;
