//! Works on several items at once, and gives the results in the items' order.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};

/// For each job, how many items may be started ahead of one that is slow. Their results wait, with
/// their files, so there has to be a bound.
const LEAD: usize = 4;

/// Work starts only within `next`.
pub struct SideBySide<'scope, 'env, Item, Output> {
    scope: &'scope Scope<'scope, 'env>,
    items: &'env [Item],
    work: &'env (dyn Fn(&Item) -> Output + Sync),
    jobs: usize,
    started: usize,
    given: usize,
    waiting: HashMap<usize, Output>,
    sender: Sender<(usize, thread::Result<Output>)>,
    results: Receiver<(usize, thread::Result<Output>)>,
}

impl<'scope, 'env, Item: Sync, Output: Send> SideBySide<'scope, 'env, Item, Output> {
    pub fn new(
        scope: &'scope Scope<'scope, 'env>,
        items: &'env [Item],
        jobs: NonZeroUsize,
        work: &'env (dyn Fn(&Item) -> Output + Sync),
    ) -> Self {
        let (sender, results) = mpsc::channel();
        let (jobs, waiting) = (jobs.get(), HashMap::new());
        Self { scope, items, work, jobs, started: 0, given: 0, waiting, sender, results }
    }

    /// After this, nothing runs until the next result is asked for.
    pub fn wait_for_quiet(&mut self) {
        while self.running() > 0 {
            self.receive();
        }
    }

    fn running(&self) -> usize {
        self.started - self.given - self.waiting.len()
    }

    fn start_more(&mut self) {
        let end = self.items.len().min(self.jobs.saturating_mul(LEAD).saturating_add(self.given));
        while self.running() < self.jobs && self.started < end {
            let (index, work, sender) = (self.started, self.work, self.sender.clone());
            let item = &self.items[index];
            self.scope.spawn(move || {
                let _ = sender.send((index, catch_unwind(AssertUnwindSafe(|| work(item)))));
            });
            self.started += 1;
        }
    }

    fn receive(&mut self) {
        let (index, result) = self.results.recv().expect("this holds a sender");
        self.waiting.insert(index, result.unwrap_or_else(|panic| resume_unwind(panic)));
    }
}

impl<'env, Item: Sync, Output: Send> Iterator for SideBySide<'_, 'env, Item, Output> {
    type Item = (&'env Item, Output);

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.items.get(self.given)?;
        loop {
            self.start_more();
            if let Some(output) = self.waiting.remove(&self.given) {
                self.given += 1;
                return Some((item, output));
            }
            self.receive();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    #[test]
    fn results_come_in_order_and_few_wait_for_a_slow_one() {
        let (items, ended) = (Vec::from_iter(0..100), AtomicUsize::new(0));
        let work = |&item: &u32| {
            thread::sleep(Duration::from_millis(if item == 0 { 100 } else { 0 }));
            ended.fetch_add(1, SeqCst);
            item * 2
        };
        thread::scope(|scope| {
            let mut results = SideBySide::new(scope, &items, NonZeroUsize::new(2).unwrap(), &work);
            assert_eq!(results.next(), Some((&0, 0)));
            results.wait_for_quiet();
            assert_eq!(ended.load(SeqCst), results.started);
            assert!((2..=2 * LEAD).contains(&results.started));
            assert!(results.map(|(_, output)| output).eq((2..200).step_by(2)));
        });
    }
}
