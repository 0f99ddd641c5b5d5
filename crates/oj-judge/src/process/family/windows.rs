//! A family is a Job Object. Parents' ids are never followed, since Windows reuses them.

use super::PATIENCE;
use crate::process::census::Census;
use crate::process::platform::NEW_PROCESS_GROUP;
use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};
use sysinfo::{Pid, Process, ProcessesToUpdate};
use win32job::{ExtendedLimitInfo, Job};

const SUSPENDED: u32 = 0x4;
const BASIC_ACCOUNTING: i32 = 1;

/// `JOBOBJECT_BASIC_ACCOUNTING_INFORMATION`. Times are in units of 100 ns.
#[derive(Default)]
#[repr(C)]
struct Account {
    user: u64,
    kernel: u64,
    unused: [u64; 4],
}

// win32job has none of these. Its own query of the time is one that Wine lacks.
#[link(name = "kernel32")]
extern "system" {
    fn QueryInformationJobObject(
        job: isize,
        class: i32,
        _: &mut Account,
        bytes: u32,
        _: &mut u32,
    ) -> i32;
    fn TerminateJobObject(job: isize, exit_code: u32) -> i32;
}
#[link(name = "ntdll")]
extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

/// Its members end when it is dropped, and so also if the supervisor is killed.
pub struct Family(Job);

impl Family {
    pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        // It must be in the job before it can start a child.
        let mut child = command.creation_flags(NEW_PROCESS_GROUP | SUSPENDED).spawn()?;
        match admit(&job, &child) {
            Ok(()) => Ok((child, Self(job))),
            Err(error) => child.kill().and(Err(error)),
        }
    }

    pub fn members<'a>(&self, census: &'a Census) -> Vec<&'a Process> {
        self.ids().iter().filter_map(|&id| census.processes().get(&Pid::from(id))).collect()
    }

    /// An orphan stays in its job.
    pub fn with_orphans<'a>(&self, census: &'a Census, _: Option<&Self>) -> Vec<&'a Process> {
        self.members(census)
    }

    /// The time of all its members, those that have ended too.
    pub fn cpu(&self) -> Option<Duration> {
        let (mut account, bytes) = (Account::default(), size_of::<Account>() as u32);
        // SAFETY: the handle is open, and `account` has as many bytes as are named.
        let is_told = unsafe {
            QueryInformationJobObject(
                self.0.handle(),
                BASIC_ACCOUNTING,
                &mut account,
                bytes,
                &mut 0,
            ) != 0
        };
        is_told.then(|| Duration::from_nanos((account.user + account.kernel) * 100))
    }

    pub fn kill(&self, _: &[&Process]) {
        // SAFETY: the handle is open for as long as `self` lives.
        unsafe { TerminateJobObject(self.0.handle(), 1) };
    }

    fn ids(&self) -> Vec<usize> {
        self.0.query_process_id_list().unwrap_or_default()
    }
}

pub fn look_at(census: &mut Census, families: &[&Family]) {
    let ids = Vec::from_iter(families.iter().flat_map(|it| it.ids()).map(Pid::from));
    census.refresh(ProcessesToUpdate::Some(&ids));
}

/// Ends whatever these families have left. Its time is in [`Family::cpu`], so none is returned.
pub fn end_all(census: &mut Census, families: &[&Family]) -> Duration {
    let deadline = Instant::now() + PATIENCE;
    for family in families {
        family.kill(&[]);
        // Their files stay locked until they have gone.
        while !family.ids().is_empty() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }
    census.forget();
    Duration::ZERO
}

fn admit(job: &Job, child: &Child) -> io::Result<()> {
    job.assign_process(child.as_raw_handle() as isize)?;
    // SAFETY: the handle is open for as long as `child` lives.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("it cannot be resumed (status {status:#x})"))),
    }
}
