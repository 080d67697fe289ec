//! Which transposition table holds a proof.
//!
//! Under gravity a node costs less than fetching a cache line that another core has written. So each
//! thread keeps the many small proofs to itself, and only the larger ones are shared.

use std::num::NonZero;
use std::sync::OnceLock;
use std::thread::available_parallelism;

use super::transposition::TranspositionTable;

/// A proof of up to so many plies is small.
const SMALL_PLIES: u8 = 18;
/// The most bytes of a thread's own table, which should stay in its cache.
const OWN_BYTES: u64 = 2 << 20;

/// All the tables of a search.
pub(super) struct ProofStore {
    shared: TranspositionTable,
    /// One for each core, or none.
    own: Vec<OnceLock<TranspositionTable>>,
    own_bytes: u64,
}

/// The tables that one thread uses.
#[derive(Clone, Copy)]
pub(super) struct Proofs<'a> {
    shared: &'a TranspositionTable,
    own: Option<&'a TranspositionTable>,
}

impl ProofStore {
    /// Tables of at most `bytes` in all.
    pub fn new(bytes: u64, has_gravity: bool) -> ProofStore {
        let cores = if has_gravity { available_parallelism().map_or(1, NonZero::get) as u64 } else { 0 };
        let own_bytes = OWN_BYTES.min(bytes / 2 / cores.max(1));
        let own = (0..cores).map(|_| OnceLock::new()).collect();
        ProofStore { shared: TranspositionTable::new(bytes - cores * own_bytes), own, own_bytes }
    }

    /// Threads beyond the number of cores share a table, which is safe.
    pub fn for_this_thread(&self) -> Proofs<'_> {
        let index = rayon::current_thread_index().unwrap_or(0).checked_rem(self.own.len());
        let own = index.map(|index| self.own[index].get_or_init(|| TranspositionTable::new(self.own_bytes)));
        Proofs { shared: &self.shared, own }
    }
}

impl<'a> Proofs<'a> {
    /// The table for a question about so many plies.
    #[inline(always)]
    pub fn table(self, plies: u8) -> &'a TranspositionTable {
        self.own.filter(|_| plies <= SMALL_PLIES).unwrap_or(self.shared)
    }

    /// Makes room for the proofs of a search of so many `nodes`.
    pub fn grow_for(self, nodes: u64) {
        let Some(own) = self.own else { return self.shared.grow_for(nodes) };
        own.grow_for(nodes);
        // Few proofs are large.
        self.shared.grow_for(nodes / 16);
    }
}
