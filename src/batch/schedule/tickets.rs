//! A step in the middle of parallel tasks that must happen in the order of the tasks.

use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::sync::{Stopwatch, lock};

/// A value that tasks get to use one after another, in the order of their tickets.
pub struct TicketLock<T> {
    state: Mutex<State<T>>,
    has_moved: Condvar,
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
    pub fn new(value: T) -> TicketLock<T> {
        TicketLock {
            state: Mutex::new(State { value, current: 0, passed: BTreeSet::new() }),
            has_moved: Condvar::new(),
            held: Stopwatch::default(),
        }
    }

    /// How long the value has been in use.
    pub fn time_held(&self) -> Duration {
        self.held.total()
    }

    /// The tickets in order. Call this once.
    pub fn tickets(&self) -> impl Iterator<Item = Ticket<'_, T>> {
        (0..).map(|number| Ticket { lock: self, number })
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
        let served = TicketLock::new(Vec::new());
        let all = Vec::from_iter(served.tickets().zip(0..9));
        std::thread::scope(|scope| {
            for (ticket, number) in all.into_iter().rev().filter(|(_, number)| number % 3 != 1) {
                scope.spawn(move || ticket.with(|taken| taken.push(number)));
            }
        });
        assert_eq!(lock(&served.state).value, [0, 2, 3, 5, 6, 8]);
    }
}
