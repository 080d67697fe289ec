//! Fetches work in order, does it in parallel, and delivers the results in order again.
//!
//! No thread only reads or only writes. A worker reads its own chunk, which is then in its own
//! cache, and whoever finishes the result that is due delivers it and any that wait behind it.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::sync::lock;

/// The three stages of a job, for workers of type `W` that make products of type `P`.
pub struct Stages<Fetch, Work, Deliver> {
    /// Gives a worker its next task. Returns false when there are none.
    pub fetch: Fetch,
    pub work: Work,
    pub deliver: Deliver,
}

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

/// For a lock that is held about as long as it takes to put a thread to sleep and wake it.
fn lock_soon<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    const PATIENCE: Duration = Duration::from_micros(60);
    let start = Instant::now();
    loop {
        match mutex.try_lock() {
            Ok(guard) => return guard,
            Err(_) if start.elapsed() < PATIENCE => (0..16).for_each(|_| std::hint::spin_loop()),
            Err(_) => return lock(mutex),
        }
    }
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

/// Runs the stages on so many workers, one of them on this thread. Returns the workers, or the
/// error of the earliest task that failed.
pub fn run<W: Send, P: Default + Send, E: Send>(
    count: usize,
    hire: impl Fn() -> W + Sync,
    stages: Stages<
        impl FnMut(&mut W) -> Result<bool, E> + Send,
        impl Fn(&mut W, &mut P) -> Result<(), E> + Sync,
        impl FnMut(&mut P) -> Result<(), E> + Send,
    >,
) -> Result<Vec<W>, E> {
    let spare = (0..2 * count + 2).map(|_| P::default()).collect();
    let queue = Queue { due: 0, waiting: BTreeMap::new(), spare, error: None, is_stopped: false };
    let shared = Shared { queue: Mutex::new(queue), has_spare: Condvar::new() };
    // The number of the next task, until there are none.
    let fetcher = Mutex::new((stages.fetch, Some(0)));
    let (work, deliver, workers) = (stages.work, Mutex::new(stages.deliver), Mutex::new(Vec::new()));

    let labour = || {
        let _guard = StopOnPanic(&shared);
        let mut worker = hire();
        while let Some(mut product) = shared.take_spare() {
            let (number, fetched) = {
                let (fetch, next) = &mut *lock_soon(&fetcher);
                let Some(number) = next.take() else { break };
                let fetched = fetch(&mut worker);
                *next = matches!(fetched, Ok(true)).then_some(number + 1);
                (number, fetched)
            };
            if matches!(fetched, Ok(false)) {
                break;
            }
            let made = fetched.and_then(|_| work(&mut worker, &mut product)).map(|()| product);
            shared.hand_in(number, made, |product| lock(&deliver)(product));
        }
        lock(&workers).push(worker);
    };
    if count == 1 {
        // Without starting the pool.
        labour();
    } else {
        rayon::in_place_scope(|scope| {
            (1..count).for_each(|_| scope.spawn(|_| labour()));
            labour();
        });
    }
    lock(&shared.queue).error.take().map_or_else(|| Ok(std::mem::take(&mut *lock(&workers))), Err)
}

impl<P, E> Shared<P, E> {
    fn take_spare(&self) -> Option<P> {
        let waited =
            self.has_spare.wait_while(lock(&self.queue), |queue| queue.spare.is_empty() && !queue.is_stopped);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        if queue.is_stopped { None } else { queue.spare.pop() }
    }

    /// While one worker delivers, what is due is not in the queue, so no other starts to.
    fn hand_in(&self, number: u64, made: Result<P, E>, deliver: impl Fn(&mut P) -> Result<(), E>) {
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
