//! Runs the right solutions, generators and validator of a problem's folder in testcase.ac.
//!
//! Each is built when it is first needed. If one does not build, or fails, the next of its role
//! is tried.

mod candidates;
mod completion;

pub use candidates::{Attempt, Candidates};
pub use completion::{complete, identity, Completed, Effort};
