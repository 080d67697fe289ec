//! Counting the nodes that a search may still visit.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

/// A search was cut short, and proved nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stopped;

/// The nodes that a part of a search may still visit. Budgets nest: what is spent from one is also
/// spent from its `outer`.
pub(super) struct NodeBudget<'a> {
    left: AtomicI64,
    outer: Option<&'a NodeBudget<'a>>,
}

impl<'a> NodeBudget<'a> {
    pub fn new(nodes: u64, outer: Option<&'a NodeBudget<'a>>) -> NodeBudget<'a> {
        NodeBudget { left: AtomicI64::new(nodes.try_into().unwrap_or(i64::MAX)), outer }
    }

    /// Takes `nodes` off, and tells how many are left.
    pub fn spend(&self, nodes: u64) -> u64 {
        let left = self.left.fetch_sub(nodes as i64, Relaxed) - nodes as i64;
        self.outer.map_or(u64::MAX, |outer| outer.spend(nodes)).min(left.max(0) as u64)
    }

    /// Empties the budget, which stops every search that spends from it.
    pub fn stop(&self) {
        self.left.store(0, Relaxed);
    }
}
