//! Runs numbered tasks on several threads, and gives their results in the order of their numbers.

use crate::session::lock;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, Scope};

/// An iterator over the number and the result of each task that returns `Some`.
///
/// Tasks start only during a call to `next`, so the caller can stop the work by not calling it. If
/// the pool is dropped while tasks are running, the thread scope waits for them.
pub struct OrderedPool<'scope, 'env, T> {
    scope: &'scope Scope<'scope, 'env>,
    task: &'env (dyn Fn(usize) -> Option<T> + Sync),
    queue: Arc<Mutex<Queue<T>>>,
    /// Signalled when the next result in order is ready, or when no task is running.
    changed: Arc<Condvar>,
}

pub struct Size {
    /// How many tasks run at once.
    pub jobs: NonZeroUsize,
    /// No task starts while this many results are waiting to be returned, since each may hold
    /// files.
    pub backlog: NonZeroUsize,
}

/// The state that the pool shares with its threads.
struct Queue<T> {
    size: Size,
    /// Whether the caller is inside `next`, which is the only time when tasks may start.
    is_in_next: bool,
    unstarted: Range<usize>,
    running: BTreeSet<usize>,
    /// Finished results that have not been returned yet.
    waiting: BTreeMap<usize, thread::Result<T>>,
}

/// Returns the lowest number for which `task` returns `Some`, and its result. No task starts once a
/// result has arrived, and every task has ended when this returns.
pub fn find_first<T: Send>(
    numbers: Range<usize>,
    jobs: NonZeroUsize,
    task: impl Fn(usize) -> Option<T> + Sync,
) -> Option<(usize, T)> {
    let size = Size { jobs, backlog: NonZeroUsize::MIN };
    thread::scope(|scope| OrderedPool::new(scope, numbers, size, &task).next())
}

impl<'scope, 'env, T: Send + 'scope> OrderedPool<'scope, 'env, T> {
    pub fn new(
        scope: &'scope Scope<'scope, 'env>,
        numbers: Range<usize>,
        size: Size,
        task: &'env (dyn Fn(usize) -> Option<T> + Sync),
    ) -> Self {
        let (running, waiting) = Default::default();
        let queue = Queue { size, is_in_next: false, unstarted: numbers, running, waiting };
        Self { scope, task, queue: Arc::new(Mutex::new(queue)), changed: Arc::default() }
    }

    /// Waits for the running tasks to end. No task then runs until `next` is called again.
    pub fn wait_until_idle(&self) {
        drop(self.changed.wait_while(lock(&self.queue), |queue| !queue.running.is_empty()));
    }

    /// Starts a thread that runs task `first`, and then takes further tasks itself. On a busy
    /// machine, waking another thread to hand out each task makes a search over short tasks much
    /// slower.
    fn spawn(&self, first: usize) {
        let (task, queue, changed) = (self.task, self.queue.clone(), self.changed.clone());
        self.scope.spawn(move || {
            let mut next = Some(first);
            while let Some(number) = next {
                let result = catch_unwind(AssertUnwindSafe(|| task(number))).transpose();
                let mut queue = lock(&queue);
                queue.running.remove(&number);
                queue.waiting.extend(result.map(|result| (number, result)));
                next = queue.start();
                if queue.can_answer() {
                    changed.notify_one();
                }
            }
        });
    }
}

impl<'scope, T: Send + 'scope> Iterator for OrderedPool<'scope, '_, T> {
    type Item = (usize, T);

    /// Waits for the next result in order. If that task panicked, the panic resumes here.
    fn next(&mut self) -> Option<Self::Item> {
        let mut queue = lock(&self.queue);
        queue.is_in_next = true;
        while let Some(number) = queue.start() {
            self.spawn(number);
        }
        let mut queue = self.changed.wait_while(queue, |queue| !queue.can_answer()).unwrap();
        queue.is_in_next = false;
        let (number, result) = queue.waiting.pop_first()?;
        Some((number, result.unwrap_or_else(|panic| resume_unwind(panic))))
    }
}

impl<T> Queue<T> {
    /// Marks the next task as running and returns its number, if a task may start now.
    fn start(&mut self) -> Option<usize> {
        let Size { jobs, backlog } = self.size;
        let has_room = self.running.len() < jobs.get() && self.waiting.len() < backlog.get();
        if !(self.is_in_next && has_room) {
            return None;
        }
        self.unstarted.next().inspect(|&number| _ = self.running.insert(number))
    }

    /// Returns whether `next` can return: no task is running, or a result precedes all that are.
    fn can_answer(&self) -> bool {
        self.running.first().is_none_or(|&lowest| self.waiting.range(..lowest).next().is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::sync::Barrier;
    use std::time::Duration;

    const TWO: NonZeroUsize = NonZeroUsize::new(2).unwrap();

    #[test]
    fn results_come_in_order_and_few_wait_for_a_slow_one() {
        let (started, ended) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let task = |number| {
            started.fetch_add(1, SeqCst);
            if number == 0 {
                thread::sleep(Duration::from_millis(100));
                assert!(started.load(SeqCst) <= 7);
            }
            ended.fetch_add(1, SeqCst);
            Some(number * 2)
        };
        thread::scope(|scope| {
            let size = Size { jobs: TWO, backlog: NonZeroUsize::new(6).unwrap() };
            let mut results = OrderedPool::new(scope, 0..100, size, &task);
            assert_eq!(results.next(), Some((0, 0)));
            results.wait_until_idle();
            assert_eq!(ended.load(SeqCst), started.load(SeqCst));
            assert!((2..100).contains(&started.load(SeqCst)));
            assert!(results.eq((1..100).map(|number| (number, number * 2))));
        });
    }

    #[test]
    fn the_lowest_number_wins_even_if_it_is_slowest_and_nothing_starts_after_a_find() {
        let highest = AtomicUsize::new(0);
        let task = |number| {
            highest.fetch_max(number, SeqCst);
            thread::sleep(Duration::from_millis(if number == 5 { 100 } else { 0 }));
            (number >= 5).then_some(number * 2)
        };
        assert_eq!(find_first(5..99, TWO, task), Some((5, 10)));
        assert!(highest.load(SeqCst) <= 6);
        assert_eq!(find_first(0..99, TWO, task), Some((5, 10)));
        assert_eq!(find_first(0..5, TWO, task), None);
    }

    #[test]
    fn a_search_goes_on_past_a_slow_task() {
        let first_and_last = Barrier::new(2);
        let task = |number| [0, 99].contains(&number).then(|| _ = first_and_last.wait());
        assert_eq!(find_first(0..100, TWO, task), Some((0, ())));
    }

    #[test]
    #[should_panic(expected = "in a task")]
    fn a_panic_reaches_the_caller() {
        find_first::<()>(0..9, TWO, |_| panic!("in a task"));
    }
}
