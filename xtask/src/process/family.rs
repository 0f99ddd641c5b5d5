//! A running program, together with the processes that it started.

use super::{platform, Usage};
use std::time::{Duration, Instant};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

pub struct Family {
    program: u32,
    system: System,
}

impl Family {
    pub fn of(program: u32) -> Self {
        Self { program, system: System::new() }
    }

    /// What the living members have used and hold now.
    pub fn usage(&mut self) -> Usage {
        let members = self.members();
        let milliseconds = members.iter().map(|it| it.accumulated_cpu_time()).sum();
        let bytes = members.iter().map(|it| it.memory()).sum();
        Usage { cpu: Duration::from_millis(milliseconds), peak_bytes: (bytes > 0).then_some(bytes) }
    }

    pub fn kill(&mut self) {
        // Repeated, because a member may start another before it dies.
        let deadline = Instant::now() + Duration::from_secs(5);
        while Instant::now() < deadline {
            let program = self.program;
            // Listed first: once a parent is dead, not every platform knows whose child it was.
            let members = self.members();
            platform::kill_group(program);
            if members.is_empty() {
                break;
            }
            for member in members {
                member.kill();
            }
        }
    }

    fn members(&mut self) -> Vec<&Process> {
        let wanted = ProcessRefreshKind::nothing().without_tasks();
        let wanted = wanted.with_cpu().with_memory();
        let system = &mut self.system;
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);

        let supervisor = Pid::from_u32(std::process::id());
        let born = system.process(supervisor).map_or(0, Process::start_time);
        let mut members: Vec<&Process> = Vec::new();
        let mut parents = vec![supervisor, Pid::from_u32(self.program)];
        while let Some(parent) = parents.pop() {
            for (&pid, process) in system.processes() {
                // Windows reuses the id of a parent that has ended, so an older process is not ours.
                let ours = process.parent() == Some(parent) && process.start_time() >= born;
                if ours && members.iter().all(|member| member.pid() != pid) {
                    parents.push(pid);
                    members.push(process);
                }
            }
        }
        members.retain(|member| member.status() != ProcessStatus::Zombie);
        members
    }
}
