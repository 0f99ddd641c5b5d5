//! Runs the commands as a user would, each test in a scratch copy of the workspace.

mod bundle;
mod input;
mod judge;
mod new;
mod scratch;
mod solutions;
#[path = "../../../crates/oj-judge/tests/support/mod.rs"]
mod support;
mod template;
mod view;
