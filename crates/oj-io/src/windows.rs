//! Sends the output at `process::exit` on Windows, where that does not run `atexit` functions.
//!
//! Windows does run the exiting thread's callbacks for fiber-local storage. So each thread gets
//! such a callback as it starts. The three calls to Windows take no pointer to data.

use crate::output::BUFFER;
use std::io::Write;
use std::sync::{Mutex, OnceLock};

#[link(name = "ntdll")]
extern "system" {
    fn RtlDllShutdownInProgress() -> u8;
    fn FlsAlloc(callback: extern "system" fn(usize)) -> u32;
    fn FlsSetValue(slot: u32, value: usize) -> i32;
}

/// Windows calls each function in this section when a thread starts or ends.
#[used]
#[link_section = ".CRT$XLB"]
static THREAD_HOOK: extern "system" fn(usize, u32, usize) = on_thread;

extern "system" fn on_thread(_: usize, reason: u32, _: usize) {
    static SLOT: OnceLock<u32> = OnceLock::new();
    // 1 is the start of the first thread, and 2 of any other.
    if let 1 | 2 = reason {
        unsafe { FlsSetValue(*SLOT.get_or_init(|| FlsAlloc(at_thread_end)), 1) };
    }
}

extern "system" fn at_thread_end(_: usize) {
    // A thread that ends by itself must not flush: an exit could kill it halfway.
    if unsafe { RtlDllShutdownInProgress() } == 0 {
        return;
    }
    // The other threads have been killed by now, and one of them may hold the lock for ever.
    if let Some(Ok(mut buffer)) = BUFFER.get().map(Mutex::try_lock) {
        _ = buffer.flush();
    }
}
