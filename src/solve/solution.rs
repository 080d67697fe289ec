use serde::{Deserialize, Serialize};

use crate::game::{Cells, Outcome, Player};

/// How much of a [`Solution`] to work out. The outcome always is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detail {
    /// Work out [`Solution::plies`].
    pub plies: bool,
    /// Work out [`Solution::best_moves`].
    pub best_moves: bool,
    /// Work out [`Solution::safe_moves`].
    pub safe_moves: bool,
}

impl Detail {
    /// Only who wins.
    pub const OUTCOME: Detail = Detail { plies: false, best_moves: false, safe_moves: false };
    /// Who wins, and how soon.
    pub(crate) const PLIES: Detail = Detail { plies: true, ..Detail::OUTCOME };
    /// Everything.
    pub const FULL: Detail = Detail { plies: true, best_moves: true, safe_moves: true };
}

/// What perfect play makes of a position. Parts that were not asked for may be left empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Solution {
    /// Who wins.
    pub outcome: Outcome,
    /// Moves by both sides until the end, the winner hurrying and the loser delaying.
    pub plies: Option<u8>,
    /// The moves that keep both the outcome and the plies.
    pub best_moves: Cells,
    /// The moves that keep the outcome.
    pub safe_moves: Cells,
}

impl Solution {
    /// What is known of a position whose search ran out of budget.
    pub const UNKNOWN: Solution =
        Solution { outcome: Outcome::Unknown, plies: None, best_moves: Cells::NONE, safe_moves: Cells::NONE };

    /// How many of its own moves `mover`, the side to move, needs to force a win.
    #[inline]
    pub fn win_in(&self, mover: Player) -> Option<u8> {
        self.plies.filter(|_| self.outcome == Outcome::win_for(mover)).map(|plies| plies.div_ceil(2))
    }
}
