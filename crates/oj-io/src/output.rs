use std::cell::RefCell;
use std::io::{stdout, BufWriter, ErrorKind, IsTerminal, Result, Write};
use std::process::ExitCode;

/// Runs `solve` on buffered standard output. Reports any error but a closed pipe.
///
/// ```
/// oj_io::run(|out| {
///     // The buffer is flushed before this crate waits for input, before an error is
///     // reported, and at the end. A terminal gets each write at once.
///     write!(out, "first, ")?;
///     // `println!` and std's `stdin` know nothing of the buffer, so flush before them.
///     out.flush()?;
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

// The buffer is not a field, so that a reader can flush it while `solve` holds the writer.
pub(crate) struct Output;

thread_local! {
    static BUFFER: RefCell<BufWriter<Box<dyn Write>>> = {
        let size = if stdout().is_terminal() { 0 } else { 1 << 16 };
        BufWriter::with_capacity(size, raw_stdout()).into()
    };
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        // Named with its trait, so that a bundle need not keep other methods called `write`.
        BUFFER.with_borrow_mut(|out| Write::write(out, bytes))
    }

    // The default, a loop round `write`, is measurably slower for short lines.
    fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        BUFFER.with_borrow_mut(|out| out.write_all(bytes))
    }

    fn flush(&mut self) -> Result<()> {
        BUFFER.with_borrow_mut(Write::flush)
    }
}

// Avoids `Stdout`, which splits each write at its last newline.
fn raw_stdout() -> Box<dyn Write> {
    #[cfg(unix)]
    if let Ok(fd) = std::os::fd::AsFd::as_fd(&stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(fd));
    }
    Box::new(stdout())
}
