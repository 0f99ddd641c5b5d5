//! Runs the commands as a user would, each test in a scratch copy of the workspace.

mod bundle;
mod input;
mod judge;
mod listen;
mod new;
mod scratch;
mod solutions;
mod view;
