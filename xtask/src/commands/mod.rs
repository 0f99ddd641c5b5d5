//! The commands that xtask adds to those of oj-judge. Each file has one command's flags and `run`.

pub mod bench;
pub mod view;
