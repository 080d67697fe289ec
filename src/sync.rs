//! Small helpers for work on several threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Locks even a poisoned mutex: the panic that poisoned it is the one worth reporting.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Maps `ask` over `files`, in parallel if there are enough files to repay starting the threads.
#[cfg(any(feature = "cli", feature = "parquet"))]
pub(crate) fn for_each_file<T: Send, R: Send>(files: Vec<T>, ask: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    use rayon::prelude::*;
    if files.len() < 200 {
        files.into_iter().map(ask).collect()
    } else {
        files.into_par_iter().map(ask).collect()
    }
}

/// Adds up how long some steps take, on any thread. Clones share the sum.
#[derive(Clone, Default)]
pub(crate) struct Stopwatch {
    nanoseconds: Arc<AtomicU64>,
}

impl Stopwatch {
    pub fn time<R>(&self, step: impl FnOnce() -> R) -> R {
        let (start, result) = (Instant::now(), step());
        self.nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        result
    }

    pub fn total(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Relaxed))
    }
}
