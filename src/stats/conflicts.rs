//! Positions whose labels contradict each other.
//!
//! Each label rules out some results: `no-win` rules out a win, and `draw` all but a draw. A
//! position is in conflict if its labels together rule out every result, which takes four bits
//! to track. Right labels never rule out the truth, so only a position with a label that may be
//! wrong, a *suspect*, can be in conflict. Only those are kept with what an example needs.

use super::board_bits::BoardBits;
use super::board_map::Pool;
use crate::audit::Results;
use crate::game::{Board, Player, Size};
use crate::input::RowLocation;
use crate::memory::{CappedMap, MemoryBudget};
use crate::verdict::{BoardVerdict, Verdict};

pub(crate) struct Conflicts {
    /// For each board, the results that some label denies: four bits for either side to move.
    pub(super) ruled_out: BoardBits<8>,
    /// Each with the first row whose label is not known to be right.
    pub(super) suspects: CappedMap<(Board, Option<Player>), (RowLocation, Verdict)>,
}

fn shift(verdict: &Verdict) -> u8 {
    4 * u8::from(verdict.to_move == Some(Player::O))
}

fn keep_earlier((first, _): &mut (RowLocation, Verdict), (other, _): (RowLocation, Verdict)) {
    *first = other.min(*first);
}

impl Conflicts {
    pub fn new(size: Size, budget: &MemoryBudget, pool: &Pool) -> Conflicts {
        // A small game has too few positions to need a cap.
        let budget = if size.cells() <= Size::SMALL_CELLS { &MemoryBudget::unlimited() } else { budget };
        Conflicts { ruled_out: BoardBits::new(size, budget, Some(pool)), suspects: CappedMap::new(budget) }
    }

    /// Takes note of the results that fit some labels of a position.
    #[inline]
    pub fn admit(&mut self, entry: &BoardVerdict, admitted: Results) {
        if entry.verdict.status.is_legal() {
            self.ruled_out.set(entry.board, (Results::ANY.0 & !admitted.0) << shift(&entry.verdict));
        }
    }

    pub fn suspect(&mut self, board: Board, verdict: Verdict, place: RowLocation) {
        if let Some(first) = self.suspects.entry((board, verdict.to_move), (place, verdict)) {
            keep_earlier(first, (place, verdict));
        }
    }

    pub fn merge(&mut self, other: Conflicts) {
        self.ruled_out.merge(other.ruled_out);
        self.suspects.merge(other.suspects, keep_earlier);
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
