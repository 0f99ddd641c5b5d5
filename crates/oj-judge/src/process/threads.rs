//! Reads the states of a process's threads from Linux's `/proc`.

use std::fs;

/// Counts the threads of a process that are running, or waiting for a processor or the disk.
pub fn awake(pid: u32) -> usize {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let records = threads.filter_map(|thread| fs::read(thread.path().join("stat")).ok());
    records.filter(|record| matches!(state(record), Some(b'R' | b'D'))).count()
}

/// Returns the state letter of a `stat` file. It follows the thread's name, which is in parentheses
/// and may itself contain any bytes.
fn state(record: &[u8]) -> Option<u8> {
    record.get(record.iter().rposition(|&byte| byte == b')')? + 2).copied()
}
