//! Bundles a Cargo project into one source file for an online judge, with only the code that it uses.
//!
//! The bundle behaves as `cargo run --release` does, or there is an error that says why not.
//!
//! ```no_run
//! let mut options = oj_bundler::Options::default();
//! options.project.package = Some("boj2447".into());
//! options.style.minify = true;
//! oj_bundler::bundle(&options)?.save("main.rs".as_ref())?;
//! # Ok::<(), oj_bundler::Error>(())
//! ```

#![warn(missing_docs)]

mod base;
mod emit;
mod front;
mod names;
mod output;
mod pipeline;
mod project;
mod shake;
mod syntax;
#[cfg(test)]
mod tests;
mod tools;
mod typed;
mod verify;

pub use base::error::Error;
pub use base::options::{Options, Project, Style};
pub use output::Bundle;
pub use project::judge::{Compare, Judge, Judges, Stack};

// For oj-judge, which edits users' files too.
#[doc(hidden)]
pub use base::files::write_atomically;

/// Parsing recurses as deep as the code nests. More would not fit under a usual `ulimit -v`.
const STACK_SIZE: usize = 256 << 20;

/// Bundles one binary. Unless told not to, it compiles the result and compares it with Cargo's build.
///
/// Status lines, warnings and the answer to [`Style::why`] go to stderr.
pub fn bundle(options: &Options) -> Result<Bundle, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, || pipeline::run(options));
        let thread =
            thread.map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
