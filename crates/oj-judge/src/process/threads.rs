//! Whether threads are asleep, where the system tells it of each one, as Linux does.

use std::fs;

/// How many of a process's threads run, or wait for a processor or the disk.
pub fn awake(pid: u32) -> usize {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let records = threads.filter_map(|thread| fs::read(thread.path().join("stat")).ok());
    records.filter(|record| matches!(state(record), Some(b'R' | b'D'))).count()
}

/// The letter after the thread's name, which is in brackets and may have any bytes.
fn state(record: &[u8]) -> Option<u8> {
    record.get(record.iter().rposition(|&byte| byte == b')')? + 2).copied()
}
