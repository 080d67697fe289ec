//! A step in the middle of parallel tasks that must happen in the order of the tasks.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::sync::{Stopwatch, lock};

/// A value that tasks get to use one after another, in the order of their tickets.
pub struct TicketLock<T> {
    state: Mutex<State<T>>,
    has_moved: Condvar,
    issued: AtomicU64,
    /// Counts the time for which the value is in use.
    held: Stopwatch,
}

struct State<T> {
    value: T,
    /// The ticket that is being served.
    current: u64,
    /// Later tickets that have been dropped unused.
    passed: BTreeSet<u64>,
}

/// One task's place in the order. Dropping it lets the next go, so a task that fails or panics holds nobody up.
pub struct Ticket<'a, T> {
    lock: &'a TicketLock<T>,
    number: u64,
}

impl<T> TicketLock<T> {
    pub fn new(value: T, held: &Stopwatch) -> TicketLock<T> {
        TicketLock {
            state: Mutex::new(State { value, current: 0, passed: BTreeSet::new() }),
            has_moved: Condvar::new(),
            issued: AtomicU64::new(0),
            held: held.clone(),
        }
    }

    /// The next place in the order.
    pub fn ticket(&self) -> Ticket<'_, T> {
        Ticket { lock: self, number: self.issued.fetch_add(1, Relaxed) }
    }
}

impl<T> Ticket<'_, T> {
    /// Waits until every earlier ticket is dropped, and then uses the value.
    pub fn with<R>(&self, step: impl FnOnce(&mut T) -> R) -> R {
        let waited =
            self.lock.has_moved.wait_while(lock(&self.lock.state), |state| state.current < self.number);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        self.lock.held.time(|| step(&mut state.value))
    }
}

impl<T> Drop for Ticket<'_, T> {
    fn drop(&mut self) {
        let state = &mut *lock(&self.lock.state);
        state.passed.insert(self.number);
        while state.passed.remove(&state.current) {
            state.current += 1;
        }
        self.lock.has_moved.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tickets_are_served_in_order_whichever_thread_is_ready_first() {
        let served = TicketLock::new(Vec::new(), &Stopwatch::default());
        let all = Vec::from_iter((0..9).map(|number| (served.ticket(), number)));
        std::thread::scope(|scope| {
            for (ticket, number) in all.into_iter().rev().filter(|(_, number)| number % 3 != 1) {
                scope.spawn(move || ticket.with(|taken| taken.push(number)));
            }
        });
        assert_eq!(lock(&served.state).value, [0, 2, 3, 5, 6, 8]);
    }
}
