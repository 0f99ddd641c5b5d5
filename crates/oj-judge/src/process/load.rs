//! Measures how busy the machine is, for platforms that do not report whether a thread is asleep.

use std::time::{Duration, Instant};

/// Above this share of all processors' time, a program may have to wait for a processor.
const BUSY: f64 = 0.9;

/// The shortest time between measurements. Over less time, the system's counters are too coarse.
const SHORTEST: Duration = Duration::from_millis(200);

/// The machine's recent CPU usage.
pub struct Load {
    meter: Meter,
    measured: Instant,
    /// The share of all processors' time that was in use, from 0 to 1.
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

/// The last reading of `GetSystemTimes`. The sysinfo crate is not used here, because it queries the
/// performance counters and aborts where they are missing.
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
        // SAFETY: the call writes eight bytes through each pointer, and each points to a `u64`.
        unsafe { GetSystemTimes(&mut idle, &mut kernel, &mut user) };
        // The kernel's time includes the idle time.
        let last = std::mem::replace(self, Self { idle, total: kernel + user });
        let total = self.total.saturating_sub(last.total).max(1);
        1.0 - self.idle.saturating_sub(last.idle) as f64 / total as f64
    }
}
