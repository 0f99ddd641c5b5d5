//! The time on the clock that is a program's own. Waiting for a processor is the machine's fault.

use std::time::Duration;

/// The most time that one look can vouch for. After a longer gap, the machine was not running us.
const LONGEST_STEP: Duration = Duration::from_millis(250);

/// A run is given up after this many times its limit on the clock.
const PATIENCE: u32 = 30;

/// What a program is doing when it is looked at.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    /// It runs, or waits for something that is not its own fault.
    Awake,
    Asleep,
}

#[derive(Debug, PartialEq)]
pub enum Reading {
    InTime,
    Late,
    /// It has been kept from running for so long that there is no verdict.
    Starved,
}

#[derive(Default)]
pub struct Clock {
    elapsed: Duration,
    asleep: Duration,
}

impl Clock {
    /// Takes the program to have done `activity` since the last look.
    pub fn look(&mut self, elapsed: Duration, activity: Activity) {
        if activity == Activity::Asleep {
            self.asleep += (elapsed - self.elapsed).min(LONGEST_STEP);
        }
        self.elapsed = elapsed;
    }

    pub fn read(&self, cpu: Duration, limit: Duration) -> Reading {
        if self.elapsed.min(self.asleep + cpu) > limit {
            Reading::Late
        } else if self.elapsed > limit * PATIENCE {
            Reading::Starved
        } else {
            Reading::InTime
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Activity::*;
    use super::*;

    /// The reading after `seconds` of `turns`, with a limit of 2 s and 0.9 s of CPU time.
    fn after(seconds: u32, turns: &[Activity]) -> Reading {
        let mut clock = Clock::default();
        for (step, &activity) in (1..=seconds * 50).zip(turns.iter().cycle()) {
            clock.look(Duration::from_millis(20) * step, activity);
        }
        clock.read(Duration::from_millis(900), Duration::from_secs(2))
    }

    #[test]
    fn sleep_and_work_count_and_waiting_for_a_processor_does_not() {
        assert_eq!(after(1, &[Asleep]), Reading::InTime);
        assert_eq!(after(3, &[Asleep]), Reading::Late);
        assert_eq!(after(3, &[Asleep, Awake]), Reading::Late);
        assert_eq!(after(59, &[Awake]), Reading::InTime);
        assert_eq!(after(61, &[Awake]), Reading::Starved);
    }

    #[test]
    fn a_pause_of_the_whole_machine_is_not_sleep() {
        let mut clock = Clock::default();
        clock.look(Duration::from_secs(10), Asleep);
        assert_eq!(clock.read(Duration::ZERO, Duration::from_secs(2)), Reading::InTime);
    }
}
