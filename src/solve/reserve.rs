use std::sync::{Mutex, OnceLock};

use super::table::{Plan, Table};

/// About how many bytes of table are built in the time that the search takes for one node.
const BYTES_PER_NODE: u64 = 200;

/// Whether building a table is quicker than searching so many nodes.
pub(super) fn pays(plan: &Plan, nodes: u64) -> bool {
    nodes >= plan.bytes() / BYTES_PER_NODE
}

/// A table that didn't seem worth building. It is built after all once the search has cost as
/// much, so a wrong guess about the work at most doubles the time.
pub(super) struct Reserve {
    cost: u64,
    plan: Mutex<Option<Plan>>,
    table: OnceLock<Option<Table>>,
}

impl Reserve {
    pub fn new(plan: Plan) -> Reserve {
        Reserve { cost: plan.bytes() / BYTES_PER_NODE, plan: Mutex::new(Some(plan)), table: OnceLock::new() }
    }

    /// How many more nodes to search before building, after so many have been.
    pub fn patience(&self, searched: u64) -> u64 {
        if self.table.get().is_some() { u64::MAX } else { self.cost.saturating_sub(searched) }
    }

    /// Builds the table, unless another thread has begun to. Nobody waits for it: a waiting
    /// worker could be one that the build needs.
    pub fn build(&self) {
        let plan = self.plan.lock().ok().and_then(|mut plan| plan.take());
        if let Some(plan) = plan {
            _ = self.table.set(plan.build(&|_, _| {}).ok());
        }
    }

    /// Whether the table is yet to be built, and quicker than searching so many nodes.
    pub fn would_pay(&self, nodes: u64) -> bool {
        self.table.get().is_none() && nodes >= self.cost
    }

    pub fn take_table(&mut self) -> Option<Table> {
        self.table.get_mut()?.take()
    }

    /// The table, once it stands.
    pub fn table(&self) -> Option<&Table> {
        self.table.get()?.as_ref()
    }
}
