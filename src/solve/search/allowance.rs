use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

/// A search was cut short, and proved nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stopped;

/// The nodes that a part of a search may still visit. They count against the parts around it too.
pub(super) struct Allowance<'a> {
    left: AtomicI64,
    outer: Option<&'a Allowance<'a>>,
}

impl<'a> Allowance<'a> {
    pub fn new(nodes: u64, outer: Option<&'a Allowance<'a>>) -> Allowance<'a> {
        Allowance { left: AtomicI64::new(nodes.try_into().unwrap_or(i64::MAX)), outer }
    }

    /// Takes `nodes` off, and tells how many are left.
    pub fn spend(&self, nodes: u64) -> u64 {
        let left = self.left.fetch_sub(nodes as i64, Relaxed) - nodes as i64;
        self.outer.map_or(u64::MAX, |outer| outer.spend(nodes)).min(left.max(0) as u64)
    }

    /// Stops whoever draws on this allowance.
    pub fn revoke(&self) {
        self.left.store(0, Relaxed);
    }
}
