//! Tree shaking by names: marks what is live, and deletes the rest.

pub mod mark;
pub mod sweep;
