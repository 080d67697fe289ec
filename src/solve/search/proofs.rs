//! Chooses which transposition table holds a proof.
//!
//! Under gravity a node costs less than fetching a cache line that another core has written. So each thread
//! keeps the many small proofs to itself, and only the larger ones are shared.

use std::num::NonZero;
use std::sync::OnceLock;
use std::thread::available_parallelism;

use super::gravity::History;
use super::transposition::TranspositionTable;

/// Under gravity, proofs of up to this many plies go in the thread's own table.
const SMALL_PLIES: u8 = 16;
/// The most bytes of a thread's own table, which should stay in its cache.
const OWN_BYTES: u64 = 2 << 20;
/// A table grows to hold about this many searches the size of the present one.
const SEARCHES_REMEMBERED: u64 = 256;
/// Under gravity, once one search passes this many nodes, the shared table is sized for all searches so far.
const HARD_NODES: u64 = 1 << 18;

/// What a thread keeps to itself.
struct Own {
    table: TranspositionTable,
    history: Box<History>,
}

/// All the tables of a search.
pub(super) struct ProofStore {
    shared: TranspositionTable,
    /// One for each core under gravity, and otherwise empty.
    own: Vec<OnceLock<Own>>,
    own_bytes: u64,
}

/// The tables that one thread uses.
#[derive(Clone, Copy)]
pub(super) struct Proofs<'a> {
    shared: &'a TranspositionTable,
    own: Option<&'a Own>,
}

impl ProofStore {
    /// Tables of at most `bytes` in all.
    pub fn new(bytes: u64, has_gravity: bool) -> ProofStore {
        let cores = if has_gravity { available_parallelism().map_or(1, NonZero::get) as u64 } else { 0 };
        let own_bytes = OWN_BYTES.min(bytes / 2 / cores.max(1));
        let own = (0..cores).map(|_| OnceLock::new()).collect();
        ProofStore { shared: TranspositionTable::new(bytes - cores * own_bytes), own, own_bytes }
    }

    /// The tables for the calling thread. With more threads than cores some share one, which is safe.
    pub fn for_this_thread(&self) -> Proofs<'_> {
        let index = rayon::current_thread_index().unwrap_or(0).checked_rem(self.own.len());
        let new = || Own { table: TranspositionTable::new(self.own_bytes), history: History::new() };
        let own = index.map(|index| self.own[index].get_or_init(new));
        Proofs { shared: &self.shared, own }
    }
}

impl<'a> Proofs<'a> {
    /// The table that holds proofs about wins within `plies`.
    #[inline(always)]
    pub fn table(self, plies: u8) -> &'a TranspositionTable {
        match self.own {
            Some(own) if plies <= SMALL_PLIES => &own.table,
            _ => self.shared,
        }
    }

    /// What has lately succeeded on this thread.
    #[inline(always)]
    pub fn history(self) -> &'a History {
        &self.own.expect("a search under gravity").history
    }

    /// Makes room for more proofs. `all` counts the nodes of every search so far, and `present` those of this
    /// one. Easy positions need little memory, however many there are.
    pub fn grow_for(self, all: u64, present: u64) {
        let nodes = all.min(present.saturating_mul(SEARCHES_REMEMBERED));
        let Some(own) = self.own else { return self.shared.grow_for(nodes) };
        own.table.grow_for(nodes);
        // Only a few proofs reach the shared table, but a hard opening reuses them long after, so keep them
        // all.
        self.shared.grow_for(if present > HARD_NODES { all } else { nodes } / 8);
    }
}
