//! Runs `cargo oj-judge` as a user would, each test in a project of its own.

#[cfg(unix)]
mod archives;
mod bundle;
mod busy;
#[cfg(unix)]
mod checkers;
mod choosing;
mod cleanup;
mod clicks;
mod completions;
mod contest;
#[cfg(unix)]
mod early;
mod engine;
mod files;
mod finding;
#[cfg(unix)]
mod full_disk;
mod gate;
mod init;
mod judges;
mod jury;
mod kept;
mod killed;
mod listen;
mod many;
mod naming;
mod new;
mod packages;
mod plain_folders;
mod project;
mod quick;
mod quiet;
mod run;
mod seeing;
mod settings;
mod short_names;
mod stale;
mod stored;
mod stress;
mod stress_init;
mod submit;
#[path = "../support/mod.rs"]
mod support;
mod unchanged;
mod verdicts;
mod verifying;
