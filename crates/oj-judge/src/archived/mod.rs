//! Runs the programs that the testcase.ac archive has for a problem: correct solutions, input
//! generators and a validator.
//!
//! Some tests have no answer file, or exist only as a generator and a seed. [`complete`] takes such
//! tests and returns them with inputs and answers. Building the programs is slow, so each is built
//! only when first needed, and what it prints is cached.
//!
//! `candidates.rs` runs the programs of one role, and tries the next if one does not build or
//! fails. `stress` uses it too. `completion.rs` works out what each test needs, and has the cache.

mod candidates;
mod completion;

pub use candidates::{Attempt, Candidates};
pub use completion::{complete, identity, CacheMode, Completed};
