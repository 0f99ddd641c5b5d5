//! Numbers that know what they number, so that one kind cannot index another kind's list.

/// An index into the list of crates, in which the solution is first.
pub type CrateId = usize;
pub const SOLUTION: CrateId = 0;
