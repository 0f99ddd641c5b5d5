//! Runs `cargo oj-judge` as a user would, each test in a project of its own.

mod bundle;
mod cleanup;
mod engine;
mod judges;
mod jury;
mod listen;
mod naming;
mod new;
mod project;
mod quick;
mod seeing;
mod stale;
mod stored;
mod stress;
#[path = "../support/mod.rs"]
mod support;
mod verdicts;
