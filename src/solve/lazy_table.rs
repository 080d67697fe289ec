//! Table or search: the one place where that is decided.
//!
//! A table answers at once, but must be built whole. So it is built up front only if it is quick
//! or the expected work repays it. Otherwise positions are searched, and the table is built after
//! all once searching has cost as much. A wrong guess about the work then at most doubles the time.

use std::sync::{Mutex, OnceLock};

use super::Detail;
use super::table::{TablePlan, Tablebase};
use crate::game::{Game, Position};
use crate::sync::lock;

/// Up to this many cells a table takes a few milliseconds.
const QUICK_TABLE_CELLS: usize = 16;
/// About how many bytes of table are built in the time that the search takes for one node.
const BYTES_PER_NODE: u64 = 200;

/// What a solver is about to be asked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workload<'a> {
    /// Some of the positions.
    pub sample: &'a [Position],
    /// About how many positions there are in all.
    pub positions: u64,
    /// What is wanted for each.
    pub detail: Detail,
}

impl Workload<'_> {
    /// The workload to assume when nothing is known: a position now and then.
    pub const OCCASIONAL: Workload<'static> = Workload { sample: &[], positions: 0, detail: Detail::FULL };

    /// A low estimate of what searching would cost, for games of about 20 cells.
    fn expected_nodes(&self, game: &Game) -> u64 {
        let asks_for_moves = self.detail.best_moves || self.detail.safe_moves;
        let nodes = |empty: usize| if asks_for_moves { 4 + empty * empty } else { 4 + empty } as u64;
        let sampled = self.sample.iter().map(|position| nodes(game.empty_cells(position.board()).len()));
        let each = sampled.sum::<u64>().checked_div(self.sample.len() as u64);
        self.positions.saturating_mul(each.unwrap_or(nodes(game.size().cells() / 2)))
    }
}

/// A game's table, which may not be built yet, or ever.
pub(super) struct LazyTable {
    /// The table's size, built or not. 0 if the game has no table that fits.
    bytes: u64,
    plan: Mutex<Option<TablePlan>>,
    /// Holds `None` if there will be no table.
    table: OnceLock<Option<Tablebase>>,
}

impl LazyTable {
    pub fn new(game: Game, memory: u64) -> LazyTable {
        let plan = TablePlan::new(game).filter(|plan| plan.bytes() <= memory);
        let table = if plan.is_some() { OnceLock::new() } else { OnceLock::from(None) };
        LazyTable { bytes: plan.as_ref().map_or(0, TablePlan::bytes), plan: Mutex::new(plan), table }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The table, if it has been built.
    #[inline]
    pub fn get(&self) -> Option<&Tablebase> {
        self.table.get()?.as_ref()
    }

    /// Whether to build the table before starting on `workload`.
    pub fn pays_for(&self, game: &Game, workload: Workload) -> bool {
        game.size().cells() <= QUICK_TABLE_CELLS || self.node_limit(workload.expected_nodes(game)) == 0
    }

    /// Whether it is quicker to search `positions` positions, with no more to come, than to build a table that
    /// would otherwise always be built. That is so only at [`QUICK_TABLE_CELLS`] cells, as on 4x4: smaller
    /// tables take no time.
    pub fn is_needless_for(game: Game, positions: usize) -> bool {
        const FEW: usize = 100;
        positions <= FEW && game.size().cells() == QUICK_TABLE_CELLS
    }

    /// How many more nodes to search before the table is built, given that `searched` have been.
    pub fn node_limit(&self, searched: u64) -> u64 {
        match self.table.get() {
            Some(_) => u64::MAX,
            None => (self.bytes / BYTES_PER_NODE).saturating_sub(searched),
        }
    }

    /// Builds the table, or waits for the thread that does; see [`TablePlan::build`] for why even
    /// a rayon worker may. `None` if it doesn't fit, or the system refuses the memory.
    pub fn build(&self, progress: &(dyn Fn(u64, u64) + Sync)) -> Option<&Tablebase> {
        self.table.get_or_init(|| lock(&self.plan).take()?.build(progress).ok()).as_ref()
    }
}
