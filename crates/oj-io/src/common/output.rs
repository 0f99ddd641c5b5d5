/// Runs `solve`, and reports errors.
///
/// ```
/// use oj_io::println;
///
/// oj_io::run(|out| {
///     // Both go to one buffer, from any thread. It is flushed before this crate waits for
///     // input, before an error is reported, and at the end.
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

/// Ends the program with this status, after it flushes what any thread has written.
pub fn exit(code: i32) -> ! {
    match Output.flush() {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("error: {error}");
            std::process::exit(1)
        }
        _ => std::process::exit(code),
    }
}

/// Buffered standard output.
///
/// ```
/// use std::io::{Result, Write};
///
/// fn greet(out: &mut impl Write) -> Result<()> {
///     writeln!(out, "hello")
/// }
///
/// // It holds nothing, so name it wherever you need a writer.
/// oj_io::run(|_| greet(&mut oj_io::Output));
/// ```
pub struct Output;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(vec![]);

impl Write for Output {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        thread_local!(static AT_EXIT: AtExit = const { AtExit });
        let mut buffer = BUFFER.lock().unwrap();
        // While its thread ends, nothing would flush later.
        if buffer.len() + bytes.len() < 1 << 16 && AT_EXIT.try_with(|_| ()).is_ok() {
            // Named with its trait, so that a bundle need not keep other methods called `write`.
            return Write::write(&mut *buffer, bytes);
        }
        drop(buffer);
        self.flush()?;
        // `write` would split a block at its last newline, and whole pages are faster.
        stdout().write_vectored(&[IoSlice::new(bytes)])
    }

    fn flush(&mut self) -> Result<()> {
        stdout().write_all(&take(&mut *BUFFER.lock().unwrap()))?;
        stdout().flush()
    }
}

/// Flushes at a panic or an exit.
struct AtExit;

impl Drop for AtExit {
    fn drop(&mut self) {
        let _ = Output.flush();
    }
}

/// ```
/// // As std's, but it writes to `Output`.
/// oj_io::print!("{} ", 1);
/// ```
#[macro_export]
macro_rules! print {
    ($($t:tt)*) => {
        std::io::Write::write_fmt(&mut $crate::Output, format_args!($($t)*)).unwrap()
    };
}

/// ```
/// // As std's, but it writes to `Output`.
/// oj_io::println!("{}", 1);
/// ```
#[macro_export]
macro_rules! println {
    ($($($t:tt)+)?) => {{
        $($crate::print!($($t)+);)?
        $crate::print!("\n")
    }};
}
