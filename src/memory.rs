//! Large tables: a cap on those that grow with the number of different boards, and loading ahead.

use std::collections::TryReserveError;
use std::hash::Hash;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;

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

/// About how many bytes the standard hash table takes for so many entries: it has a power of two
/// of slots, fills seven in eight, and keeps a byte beside each.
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
    is_past_limit: AtomicBool,
    is_refused_by_system: AtomicBool,
}

/// Why the different positions of a run don't fit in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutOfMemory {
    /// They need more than this many bytes, which is the limit.
    #[error("{}", self.render(OptionStyle::Flag))]
    Limit(u64),
    /// The system gave no more.
    #[error("telling the positions apart takes more memory than the system gives; read fewer rows at a time")]
    System,
}

impl OutOfMemory {
    /// The message, with options named in `style`.
    pub(crate) fn render(&self, style: OptionStyle) -> String {
        let OutOfMemory::Limit(bytes) = *self else { return self.to_string() };
        let hint = style.fill("raise {memory}, or read fewer rows at a time");
        format!("telling the positions apart takes more than {}; {hint}", bytesize::ByteSize(bytes))
    }
}

impl MemoryBudget {
    pub fn new(limit: u64) -> MemoryBudget {
        let (used, is_past_limit, is_refused_by_system) = Default::default();
        MemoryBudget(Arc::new(Account { limit, used, is_past_limit, is_refused_by_system }))
    }

    pub fn unlimited() -> MemoryBudget {
        MemoryBudget::new(u64::MAX)
    }

    /// Fails if any map has dropped an entry.
    pub fn check(&self) -> Result<(), OutOfMemory> {
        if self.0.is_past_limit.load(Relaxed) {
            Err(OutOfMemory::Limit(self.0.limit))
        } else if self.0.is_refused_by_system.load(Relaxed) {
            Err(OutOfMemory::System)
        } else {
            Ok(())
        }
    }

    /// Counts so many more bytes as used. Returns whether all is still within the limit.
    pub fn take(&self, bytes: u64) -> bool {
        if self.0.used.fetch_add(bytes, Relaxed) + bytes > self.0.limit {
            self.0.is_past_limit.store(true, Relaxed);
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

    /// Has `allocate` make a new table of so many `bytes`, if the budget allows. Returns whether it did.
    pub fn replace(&mut self, bytes: u64, allocate: impl FnOnce() -> Result<(), TryReserveError>) -> bool {
        // The old table is freed only when the new one is filled, so for a moment both count.
        if self.budget.check().is_err() || !self.budget.take(bytes) {
            return false;
        }
        if allocate().is_err() {
            self.budget.0.is_refused_by_system.store(true, Relaxed);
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

/// A hash map that grows only within a [`MemoryBudget`].
pub(crate) struct CappedMap<K, V> {
    map: HashMap<K, V>,
    claim: Claim,
}

impl<K: Eq + Hash, V> CappedMap<K, V> {
    pub fn new(budget: &MemoryBudget) -> CappedMap<K, V> {
        CappedMap { map: HashMap::default(), claim: Claim::new(budget) }
    }

    /// The value for `key`, which starts as `initial`. `None` if there is no room for it.
    #[inline]
    pub fn entry(&mut self, key: K, initial: V) -> Option<&mut V> {
        if self.map.len() == self.map.capacity() && (self.map.contains_key(&key) || !self.reserve(1)) {
            return self.map.get_mut(&key);
        }
        Some(self.map.entry(key).or_insert(initial))
    }

    /// Adds the entries of `other`. `combine` gets the values of a key that both have, or twice the
    /// value of a key that is new.
    pub fn merge(&mut self, other: CappedMap<K, V>, combine: impl Fn(&mut V, V))
    where
        K: Copy,
        V: Copy,
    {
        // Adding in another table's order to one that is still growing would pile up collisions.
        if self.reserve(other.len()) {
            for (&key, &value) in other.iter() {
                combine(self.map.entry(key).or_insert(value), value);
            }
        }
    }

    /// Makes room for so many more entries, if it may.
    #[cold]
    fn reserve(&mut self, more: usize) -> bool {
        let len = self.map.len() + more;
        len <= self.map.capacity()
            || self.claim.replace(hash_table_bytes::<(K, V)>(len), || self.map.try_reserve(more))
    }
}

impl<K, V> Deref for CappedMap<K, V> {
    type Target = HashMap<K, V>;

    fn deref(&self) -> &HashMap<K, V> {
        &self.map
    }
}
