//! Searches on several threads, with the result of a search on one.

use crate::session::lock;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Mutex;
use std::thread;

struct Shared<T> {
    untried: Range<u32>,
    first: Option<(u32, T)>,
}

/// What `look` finds at the lowest number at which it finds anything, and that number.
pub fn first_found<T: Send>(
    numbers: Range<u32>,
    threads: NonZeroUsize,
    look: impl Fn(u32) -> Option<T> + Sync,
) -> Option<(u32, T)> {
    let shared = Mutex::new(Shared { untried: numbers, first: None });
    let take_number = || lock(&shared).untried.next();
    let work = || {
        while let Some(number) = take_number() {
            let Some(found) = look(number) else { continue };
            let mut shared = lock(&shared);
            // Every lower number has been taken already.
            shared.untried = 0..0;
            if shared.first.as_ref().is_none_or(|(other, _)| number < *other) {
                shared.first = Some((number, found));
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..threads.get() {
            scope.spawn(work);
        }
    });
    let first = lock(&shared).first.take();
    first
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn the_lowest_number_wins_even_if_it_is_slowest() {
        let look = |number| {
            thread::sleep(Duration::from_millis(if number == 5 { 100 } else { 0 }));
            (number >= 5).then_some(number * 2)
        };
        let threads = NonZeroUsize::new(4).unwrap();
        assert_eq!(first_found(0..99, threads, look), Some((5, 10)));
        assert_eq!(first_found(0..5, threads, look), None);
    }
}
