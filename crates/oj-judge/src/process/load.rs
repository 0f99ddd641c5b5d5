//! How busy the machine is, for platforms that do not tell whether a thread is asleep.

use std::time::{Duration, Instant};

/// The share of all processors' time from which a program may have to wait for one.
const BUSY: f64 = 0.9;

/// Over a shorter time, the system's counters are too coarse.
const SHORTEST: Duration = Duration::from_millis(200);

pub struct Load {
    meter: Meter,
    measured: Instant,
    share: f64,
}

impl Load {
    pub fn new() -> Self {
        Self { meter: Meter::default(), measured: Instant::now(), share: 0.0 }
    }

    pub fn refresh(&mut self) {
        if self.measured.elapsed() > SHORTEST {
            (self.share, self.measured) = (self.meter.share_since_last(), Instant::now());
        }
    }

    pub fn is_busy(&self) -> bool {
        self.share > BUSY
    }
}

#[cfg(unix)]
#[derive(Default)]
struct Meter(sysinfo::System);

#[cfg(unix)]
impl Meter {
    fn share_since_last(&mut self) -> f64 {
        self.0.refresh_cpu_usage();
        f64::from(self.0.global_cpu_usage()) / 100.0
    }
}

/// sysinfo would ask the performance counters, and abort where those are missing.
#[cfg(windows)]
#[derive(Default)]
struct Meter {
    idle: u64,
    total: u64,
}

#[cfg(windows)]
impl Meter {
    fn share_since_last(&mut self) -> f64 {
        #[link(name = "kernel32")]
        extern "system" {
            fn GetSystemTimes(idle: &mut u64, kernel: &mut u64, user: &mut u64) -> i32;
        }
        let (mut idle, mut kernel, mut user) = (0, 0, 0);
        // SAFETY: it writes eight bytes to each.
        unsafe { GetSystemTimes(&mut idle, &mut kernel, &mut user) };
        // The kernel's time includes the idle time.
        let last = std::mem::replace(self, Self { idle, total: kernel + user });
        let total = self.total.saturating_sub(last.total).max(1);
        1.0 - self.idle.saturating_sub(last.idle) as f64 / total as f64
    }
}
