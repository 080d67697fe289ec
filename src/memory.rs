//! Helpers for large tables: a memory cap for those that grow with the number of boards, and prefetching.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::text::OptionStyle;

/// Starts to load a value, so that a later look at it doesn't wait for memory.
#[inline(always)]
pub(crate) fn prefetch<T>(_value: &T) {
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing that a program sees.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(_value).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}

/// About how many bytes a standard hash table of `entries` entries takes: it has a power of two of slots,
/// fills seven in eight, and keeps a byte beside each.
pub(crate) fn hash_table_bytes<T>(entries: usize) -> u64 {
    let slots = if entries == 0 { 0 } else { (entries as u64 * 8 / 7).next_power_of_two() };
    slots * (size_of::<T>() as u64 + 1)
}

/// The bytes that the maps of one run may take together. Clones share them.
///
/// A map that may not grow drops the new entry and marks the budget. That keeps errors out of the
/// loops over rows, but whoever relies on the maps must call [`MemoryBudget::check`] first.
#[derive(Clone)]
pub(crate) struct MemoryBudget(Arc<Account>);

struct Account {
    limit: u64,
    used: AtomicU64,
    failure: OnceLock<OutOfMemory>,
}

/// Why the different positions of a run don't fit in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutOfMemory {
    /// They need more than this many bytes, which is the limit.
    #[error("{}", self.render(OptionStyle::Flag))]
    Limit(u64),
    /// The system gave no more.
    #[error(
        "telling positions or games apart takes more memory than the system gives; read fewer rows at a time"
    )]
    System,
}

impl OutOfMemory {
    /// The message, with options named in `style`.
    pub(crate) fn render(&self, style: OptionStyle) -> String {
        let OutOfMemory::Limit(bytes) = *self else { return self.to_string() };
        let hint = style.fill("raise {memory}, or read fewer rows at a time");
        format!("telling positions or games apart takes more than {}; {hint}", bytesize::ByteSize(bytes))
    }
}

impl MemoryBudget {
    pub fn new(limit: u64) -> MemoryBudget {
        MemoryBudget(Arc::new(Account { limit, used: AtomicU64::new(0), failure: OnceLock::new() }))
    }

    pub fn unlimited() -> MemoryBudget {
        MemoryBudget::new(u64::MAX)
    }

    /// Fails if any map has dropped an entry.
    pub fn check(&self) -> Result<(), OutOfMemory> {
        self.0.failure.get().copied().map_or(Ok(()), Err)
    }

    /// Counts `bytes` more as used. Returns false if that or an earlier request has failed.
    pub fn take(&self, bytes: u64) -> bool {
        if self.0.used.fetch_add(bytes, Relaxed) + bytes > self.0.limit {
            _ = self.0.failure.set(OutOfMemory::Limit(self.0.limit));
        }
        self.check().is_ok()
    }

    fn give_back(&self, bytes: u64) {
        self.0.used.fetch_sub(bytes, Relaxed);
    }
}

/// The bytes of one table, which count against a [`MemoryBudget`] until this is dropped.
pub(crate) struct Claim {
    bytes: u64,
    budget: MemoryBudget,
}

impl Claim {
    pub fn new(budget: &MemoryBudget) -> Claim {
        Claim { bytes: 0, budget: budget.clone() }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn budget(&self) -> &MemoryBudget {
        &self.budget
    }

    /// If the budget allows, calls `allocate` to make a table of size `bytes` in place of the old one.
    /// Returns whether that succeeded.
    pub fn replace(&mut self, bytes: u64, allocate: impl FnOnce() -> Result<(), TryReserveError>) -> bool {
        // The old table is freed only when the new one is filled, so for a moment both count.
        if self.budget.check().is_err() || !self.budget.take(bytes) {
            return false;
        }
        if allocate().is_err() {
            _ = self.budget.0.failure.set(OutOfMemory::System);
            return false;
        }
        self.budget.give_back(std::mem::replace(&mut self.bytes, bytes));
        true
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.budget.give_back(self.bytes);
    }
}
