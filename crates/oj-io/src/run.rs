//! Output for a program that wants errors as values.

use crate::output::{buffer, print_text};
use std::io::{ErrorKind, IoSlice, Result, Write};
use std::process::ExitCode;

/// Runs `solve` with the buffered output. If it fails, prints the error and returns a failure.
///
/// A closed pipe is not a failure, so `solution | head` ends quietly.
///
/// ```
/// use oj_io::println;
///
/// oj_io::run(|out| {
///     // Both go to one buffer, in this order.
///     write!(out, "first, ")?;
///     println!("second");
///     Ok(())
/// });
/// ```
pub fn run(solve: fn(&mut dyn Write) -> Result<()>) -> ExitCode {
    let solved = solve(&mut Output);
    match Output.flush().and(solved) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Ends the program with this status. Unlike `process::exit`, it reports output that cannot be sent.
pub fn exit(code: i32) -> ! {
    match Output.flush() {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("error: {error}");
            std::process::exit(1)
        }
        _ => std::process::exit(code),
    }
}

/// A writer to the buffer that `print!` uses. It holds nothing, so name it wherever you need one.
///
/// ```
/// use std::io::{Result, Write};
///
/// fn greet(out: &mut impl Write) -> Result<()> {
///     writeln!(out, "hello")
/// }
///
/// greet(&mut oj_io::Output)?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        // A large block goes straight to `Stdout`, whose `write` would split it at its last newline.
        buffer().write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_fmt(&mut self, text: std::fmt::Arguments) -> Result<()> {
        print_text(text, "")
    }

    fn flush(&mut self) -> Result<()> {
        buffer().flush()
    }
}
