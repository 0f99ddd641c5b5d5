//! The one buffer in front of standard output, and the macros that print to it.

use std::cell::Cell;
use std::fmt::{self, Arguments};
use std::io::{stdout, BufWriter, ErrorKind, Result, Stdout, Write};
use std::sync::{Mutex, MutexGuard, OnceLock};

/// Like std's `print!`, but buffered.
#[macro_export]
macro_rules! print {
    ($($t:tt)*) => { $crate::print_text(format_args!($($t)*), "").unwrap() };
}

/// Like std's `println!`, but buffered.
#[macro_export]
macro_rules! println {
    () => { $crate::println!("") };
    ($($t:tt)*) => { $crate::print_text(format_args!($($t)*), "\n").unwrap() };
}

/// Prints `text` and then `end` as one piece, so that no other thread can print in between.
#[inline(always)]
pub fn print_text(text: Arguments, end: &str) -> Result<()> {
    // The text is formatted before the buffer is locked, since a `Display` may print too. Each
    // thread reuses one allocation for that, which is gone while the thread ends.
    thread_local!(static LINE: Cell<String> = const { Cell::new(String::new()) });
    let mut line = LINE.try_with(Cell::take).unwrap_or_default();
    line.clear();
    fmt::write(&mut line, text).map_err(|_| ErrorKind::Other)?;
    line.push_str(end);
    let result = buffer().write_all(line.as_bytes());
    _ = LINE.try_with(|cell| cell.set(line));
    result
}

pub(crate) static BUFFER: OnceLock<Mutex<BufWriter<Stdout>>> = OnceLock::new();

/// Locks the buffer. The first call creates it, and arranges for it to be sent when the program ends.
#[inline(always)]
pub(crate) fn buffer() -> MutexGuard<'static, BufWriter<Stdout>> {
    let create = || {
        // Safe Rust cannot run code at `process::exit`. The `drop` of a thread-local does not do
        // it, since another thread may end the program. C's `atexit` only stores the function.
        unsafe { atexit(flush_at_exit) };
        Mutex::new(BufWriter::with_capacity(1 << 16, stdout()))
    };
    BUFFER.get_or_init(create).lock().unwrap()
}

extern "C" {
    fn atexit(callback: extern "C" fn()) -> i32;
}

extern "C" fn flush_at_exit() {
    _ = buffer().flush();
}
