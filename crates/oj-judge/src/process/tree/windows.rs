//! On Windows, a program's process tree is a Job Object. Parent ids are not followed, since Windows
//! reuses them.

use super::KILL_TIMEOUT;
use crate::process::platform::NEW_PROCESS_GROUP;
use crate::process::process_table::ProcessTable;
use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};
use sysinfo::{Pid, Process, ProcessesToUpdate};
use win32job::{ExtendedLimitInfo, Job};

/// Windows calls this flag `CREATE_SUSPENDED`.
const SUSPENDED: u32 = 0x4;
/// Windows calls this value `JobObjectBasicAccountingInformation`.
const BASIC_ACCOUNTING: i32 = 1;

/// Windows calls this struct `JOBOBJECT_BASIC_ACCOUNTING_INFORMATION`. Times are in units of
/// 100 ns.
#[derive(Default)]
#[repr(C)]
struct JobAccounting {
    user: u64,
    kernel: u64,
    unused: [u64; 4],
}

// The win32job crate lacks these functions, and its own query for CPU time does not work in Wine.
#[link(name = "kernel32")]
extern "system" {
    fn QueryInformationJobObject(
        job: isize,
        class: i32,
        _: &mut JobAccounting,
        bytes: u32,
        _: &mut u32,
    ) -> i32;
    fn TerminateJobObject(job: isize, exit_code: u32) -> i32;
}
#[link(name = "ntdll")]
extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

/// Windows kills the job's processes when this handle closes, even if the supervisor is killed.
pub struct ProcessTree(Job);

impl ProcessTree {
    /// Starts `command` in a new Job Object.
    pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        // Start it suspended, so that it is in the job before it can start a child.
        let mut child = command.creation_flags(NEW_PROCESS_GROUP | SUSPENDED).spawn()?;
        match assign_and_resume(&job, &child) {
            Ok(()) => Ok((child, Self(job))),
            Err(error) => child.kill().and(Err(error)),
        }
    }

    pub fn members<'a>(&self, table: &'a ProcessTable) -> Vec<&'a Process> {
        self.ids().iter().filter_map(|&id| table.processes().get(&Pid::from(id))).collect()
    }

    /// Returns the same as `members`, since an orphan stays in its job.
    pub fn with_orphans<'a>(&self, table: &'a ProcessTable, _: Option<&Self>) -> Vec<&'a Process> {
        self.members(table)
    }

    /// Returns the CPU time of all the job's processes, including those that have exited.
    pub fn cpu(&self) -> Option<Duration> {
        let (mut accounting, bytes) = (JobAccounting::default(), size_of::<JobAccounting>() as u32);
        // SAFETY: the handle is open, and `accounting` is `bytes` bytes long.
        let succeeded = unsafe {
            QueryInformationJobObject(
                self.0.handle(),
                BASIC_ACCOUNTING,
                &mut accounting,
                bytes,
                &mut 0,
            ) != 0
        };
        succeeded.then(|| Duration::from_nanos((accounting.user + accounting.kernel) * 100))
    }

    pub fn kill(&self, _: &[&Process]) {
        // SAFETY: the handle is open for as long as `self` lives.
        unsafe { TerminateJobObject(self.0.handle(), 1) };
    }

    fn ids(&self) -> Vec<usize> {
        self.0.query_process_id_list().unwrap_or_default()
    }
}

/// Refreshes the table's entries for the processes in `trees`.
pub fn refresh_trees(table: &mut ProcessTable, trees: &[&ProcessTree]) {
    let ids = Vec::from_iter(trees.iter().flat_map(|it| it.ids()).map(Pid::from));
    table.refresh(ProcessesToUpdate::Some(&ids));
}

/// Kills every process that is left in `trees`. Returns zero, because [`ProcessTree::cpu`] already
/// includes their CPU time.
pub fn kill_all(table: &mut ProcessTable, trees: &[&ProcessTree]) -> Duration {
    let deadline = Instant::now() + KILL_TIMEOUT;
    for tree in trees {
        tree.kill(&[]);
        // Wait for the processes to exit, since their files stay locked until then.
        while !tree.ids().is_empty() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }
    table.forget();
    Duration::ZERO
}

/// Adds a suspended process to the job, and resumes it.
fn assign_and_resume(job: &Job, child: &Child) -> io::Result<()> {
    job.assign_process(child.as_raw_handle() as isize)?;
    // SAFETY: the handle is open for as long as `child` lives.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("it cannot be resumed (status {status:#x})"))),
    }
}
