//! Locking.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks even after another thread has panicked, whose own panic is the one worth reporting.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
