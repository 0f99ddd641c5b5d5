//! Helpers for tests that run the commands. xtask's tests use them too.

#![allow(dead_code, unused_imports)]

mod folder;
mod listener;
mod running;

pub use folder::{names, Folder};
pub use listener::{assert_reply, problem, problem_with, Listener};
pub use running::{run, spawn, until, without_hanging, Killed, Run};
