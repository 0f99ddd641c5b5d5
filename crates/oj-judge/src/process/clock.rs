//! Decides whether a program has exceeded its wall-time limit.
//!
//! Only CPU time and sleep count. Time spent waiting for a processor does not, so a busy machine
//! does not cause a TLE.

use std::time::Duration;

/// The most sleep that one sample can add. A longer gap means that the supervisor itself was
/// paused.
const LONGEST_STEP: Duration = Duration::from_millis(250);

/// A run is abandoned once the real elapsed time is this many times its wall-time limit.
const STARVATION_FACTOR: u32 = 30;

/// What a program is doing at the moment of a sample.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    /// The program is running, or is waiting for something that is not its fault, such as a
    /// processor.
    Awake,
    Asleep,
}

#[derive(Debug, PartialEq)]
pub enum ClockStatus {
    InTime,
    Late,
    /// The program has been kept from running for so long that no verdict can be given.
    Starved,
}

/// The real time since a program started, and how much of it the program spent asleep.
#[derive(Default)]
pub struct Clock {
    elapsed: Duration,
    asleep: Duration,
}

impl Clock {
    /// Records a sample, assuming that `activity` has held since the previous sample.
    pub fn sample(&mut self, elapsed: Duration, activity: Activity) {
        if activity == Activity::Asleep {
            self.asleep += (elapsed - self.elapsed).min(LONGEST_STEP);
        }
        self.elapsed = elapsed;
    }

    /// Compares the program's sleep plus its `cpu` time with `limit`.
    pub fn read(&self, cpu: Duration, limit: Duration) -> ClockStatus {
        if self.elapsed.min(self.asleep + cpu) > limit {
            ClockStatus::Late
        } else if self.elapsed > limit * STARVATION_FACTOR {
            ClockStatus::Starved
        } else {
            ClockStatus::InTime
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Activity::*;
    use super::*;

    /// Cycles through `turns` for `seconds`, with a limit of 2 s and 0.9 s of CPU time.
    fn after(seconds: u32, turns: &[Activity]) -> ClockStatus {
        let mut clock = Clock::default();
        for (step, &activity) in (1..=seconds * 50).zip(turns.iter().cycle()) {
            clock.sample(Duration::from_millis(20) * step, activity);
        }
        clock.read(Duration::from_millis(900), Duration::from_secs(2))
    }

    #[test]
    fn sleep_and_work_count_and_waiting_for_a_processor_does_not() {
        assert_eq!(after(1, &[Asleep]), ClockStatus::InTime);
        assert_eq!(after(3, &[Asleep]), ClockStatus::Late);
        assert_eq!(after(3, &[Asleep, Awake]), ClockStatus::Late);
        assert_eq!(after(59, &[Awake]), ClockStatus::InTime);
        assert_eq!(after(61, &[Awake]), ClockStatus::Starved);
    }

    #[test]
    fn a_pause_of_the_whole_machine_is_not_sleep() {
        let mut clock = Clock::default();
        clock.sample(Duration::from_secs(10), Asleep);
        assert_eq!(clock.read(Duration::ZERO, Duration::from_secs(2)), ClockStatus::InTime);
    }
}
