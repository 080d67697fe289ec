//! Positions whose labels contradict each other.
//!
//! Each label rules out some results: `no-win` rules out a win, and `draw` all but a draw. A
//! position is in conflict if its labels together rule out every result, which takes four bits
//! to track. Right labels never rule out the truth, so only a position with a label that may be
//! wrong, a *suspect*, can be in conflict. Only those are kept with what an example needs.

use foldhash::HashMap;

use super::board_bits::BoardBits;
use super::board_map::Pool;
use crate::audit::Results;
use crate::game::{Board, Player, Size};
use crate::input::RowLocation;
use crate::memory::{Claim, MemoryBudget, hash_table_bytes};
use crate::verdict::{BoardVerdict, Verdict};

pub(crate) struct Conflicts {
    /// For each board, the results that some label denies: four bits for either side to move.
    pub(super) ruled_out: BoardBits<8>,
    /// Each with the first row whose label is not known to be right.
    pub(super) suspects: HashMap<(Board, Option<Player>), (RowLocation, Verdict)>,
    /// The memory of the suspects.
    claim: Claim,
}

fn shift(verdict: &Verdict) -> u8 {
    4 * u8::from(verdict.to_move == Some(Player::O))
}

impl Conflicts {
    pub fn new(size: Size, budget: &MemoryBudget, pool: Option<&Pool>) -> Conflicts {
        // A small game has too few positions to need a cap.
        let budget = if size.cells() <= Size::SMALL_CELLS { &MemoryBudget::unlimited() } else { budget };
        let ruled_out = BoardBits::new(size, budget, pool);
        Conflicts { ruled_out, suspects: HashMap::default(), claim: Claim::new(budget) }
    }

    /// Takes note of the results that fit some labels of a position.
    #[inline]
    pub fn admit(&mut self, entry: &BoardVerdict, admitted: Results) {
        if entry.verdict.status.is_legal() {
            self.ruled_out.set(entry.board, (Results::ANY.0 & !admitted.0) << shift(&entry.verdict));
        }
    }

    pub fn suspect(&mut self, board: Board, verdict: Verdict, place: RowLocation) {
        let (Conflicts { suspects, claim, .. }, key) = (self, (board, verdict.to_move));
        if let Some((first, _)) = suspects.get_mut(&key) {
            *first = place.min(*first);
            return;
        }
        let grown = hash_table_bytes::<((Board, Option<Player>), (RowLocation, Verdict))>(suspects.len() + 1);
        if suspects.len() < suspects.capacity() || claim.replace(grown, || suspects.try_reserve(1)) {
            suspects.insert(key, (place, verdict));
        }
    }

    pub fn merge(&mut self, other: Conflicts) {
        self.ruled_out.merge(other.ruled_out);
        for ((board, _), (place, verdict)) in other.suspects {
            self.suspect(board, verdict, place);
        }
    }

    /// The positions in conflict, in the order of their rows.
    pub fn finish(self) -> Vec<(Board, Verdict, RowLocation)> {
        let is_conflict = |(board, verdict, _): &(Board, Verdict, RowLocation)| {
            (self.ruled_out.get(*board) >> shift(verdict)) & Results::ANY.0 == Results::ANY.0
        };
        let suspects = self.suspects.iter().map(|(&(board, _), &(place, verdict))| (board, verdict, place));
        let mut conflicts: Vec<_> = suspects.filter(is_conflict).collect();
        conflicts.sort_unstable_by_key(|&(board, verdict, place)| (place, board, verdict.to_move));
        conflicts
    }
}
