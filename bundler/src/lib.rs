//! Bundles a Cargo project into one source file for an online judge.
