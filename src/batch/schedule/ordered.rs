//! Fetches work in order, does it in parallel, and delivers the results in order again.
//!
//! No thread only reads or only writes. A worker reads its own chunk, which is then in its own
//! cache, and whoever finishes the result that is due delivers it and any that wait behind it.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::sync::{Stopwatch, lock};

struct Queue<P, E> {
    /// The number of the task whose product is due.
    due: u64,
    waiting: BTreeMap<u64, Result<P, E>>,
    /// A worker needs one of these before it takes a task, which bounds the memory in use.
    spare: Vec<P>,
    error: Option<E>,
    is_stopped: bool,
}

struct Shared<P, E> {
    queue: Mutex<Queue<P, E>>,
    has_spare: Condvar,
}

/// Keeps the other workers from waiting for one that has panicked.
struct StopOnPanic<'a, P, E>(&'a Shared<P, E>);

impl<P, E> Drop for StopOnPanic<'_, P, E> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.queue).is_stopped = true;
            self.0.has_spare.notify_all();
        }
    }
}

/// Runs a job on so many workers, one of them on this thread. Returns what `finish` makes of each worker, or the
/// error of the earliest task that failed.
///
/// `fetch` gives the next task, `work` fills a reused product from it, and `deliver` takes the products in the
/// order of their tasks. Only `work` runs on several threads at once; `serial` times the other two.
pub fn run<W, R: Send, T, P: Default + Send, E: Send>(
    threads: usize,
    serial: &Stopwatch,
    new_worker: impl Fn() -> W + Sync,
    fetch: impl FnMut(&mut W) -> Result<Option<T>, E> + Send,
    work: impl Fn(&mut W, T, &mut P) -> Result<(), E> + Sync,
    deliver: impl FnMut(&mut P) -> Result<(), E> + Send,
    finish: impl Fn(W) -> R + Sync,
) -> Result<Vec<R>, E> {
    let spare = (0..2 * threads + 2).map(|_| P::default()).collect();
    let queue = Queue { due: 0, waiting: BTreeMap::new(), spare, error: None, is_stopped: false };
    let shared = Shared { queue: Mutex::new(queue), has_spare: Condvar::new() };
    // The number of the next task, until there are none.
    let fetcher = Mutex::new((fetch, Some(0)));
    let (deliver, results) = (Mutex::new(deliver), Mutex::new(Vec::new()));

    let work_loop = || {
        let _guard = StopOnPanic(&shared);
        let mut worker = new_worker();
        while let Some(mut product) = shared.take_spare() {
            let (number, task) = {
                let (fetch, next) = &mut *lock(&fetcher);
                let Some(number) = next.take() else { break };
                let Some(task) = serial.time(|| fetch(&mut worker)).transpose() else { break };
                *next = task.is_ok().then_some(number + 1);
                (number, task)
            };
            let made = task.and_then(|task| work(&mut worker, task, &mut product)).map(|()| product);
            let has_failed = made.is_err();
            shared.submit(number, made, |product| serial.time(|| lock(&deliver)(product)));
            // Its caches may be half updated. Earlier tasks all have their workers, and later ones don't matter.
            if has_failed {
                return;
            }
        }
        let result = finish(worker);
        lock(&results).push(result);
    };
    if threads == 1 {
        // Without starting the pool.
        work_loop();
    } else {
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work_loop()));
            work_loop();
        });
    }
    lock(&shared.queue).error.take().map_or_else(|| Ok(std::mem::take(&mut *lock(&results))), Err)
}

impl<P, E> Shared<P, E> {
    fn take_spare(&self) -> Option<P> {
        let waited =
            self.has_spare.wait_while(lock(&self.queue), |queue| queue.spare.is_empty() && !queue.is_stopped);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        if queue.is_stopped { None } else { queue.spare.pop() }
    }

    /// Queues a result, and delivers all that are due. The lock is not held meanwhile, yet only one
    /// worker delivers at a time: it has taken the due product, and moves `due` on only afterwards.
    fn submit(&self, number: u64, made: Result<P, E>, deliver: impl Fn(&mut P) -> Result<(), E>) {
        let mut queue = lock(&self.queue);
        queue.waiting.insert(number, made);
        loop {
            let due = queue.due;
            let Some(made) = queue.waiting.remove(&due) else { return };
            drop(queue);
            let delivered = made.and_then(|mut product| deliver(&mut product).map(|()| product));
            queue = lock(&self.queue);
            let was_starved = queue.spare.is_empty();
            match delivered {
                Ok(product) => {
                    queue.spare.push(product);
                    queue.due += 1;
                }
                Err(error) => (queue.error, queue.is_stopped) = (Some(error), true),
            }
            if was_starved || queue.is_stopped {
                self.has_spare.notify_all();
            }
        }
    }
}
