//! How games ended on the board.

use serde::{Deserialize, Serialize};

use crate::game::{Outcome, Player};

/// Some games by how they ended on the board, for one side of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameResults {
    /// Those that it won.
    pub wins: u64,
    /// Those that filled the board.
    pub draws: u64,
    /// Those that the other side won.
    pub losses: u64,
    /// Those whose rows show no end, as after a resignation or a disqualification.
    pub unfinished: u64,
}

/// How the count of a game changes, once more of its rows are known.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    /// [`Outcome::Unknown`] if the game is unfinished.
    pub outcome: Outcome,
    /// Whether the game has been counted as unfinished.
    pub was_counted: bool,
}

impl GameResults {
    /// Each count with its name.
    pub(crate) fn named(self) -> [(&'static str, u64); 4] {
        [("wins", self.wins), ("draws", self.draws), ("losses", self.losses), ("unfinished", self.unfinished)]
    }

    /// All of the games.
    pub fn total(self) -> u64 {
        self.wins + self.draws + self.losses + self.unfinished
    }

    /// Another worker may have seen the start of the game, so `unfinished` wraps until all are added up.
    #[inline(always)]
    pub(crate) fn count(&mut self, side: Player, Ending { outcome, was_counted }: Ending) {
        self.wins += u64::from(outcome == Outcome::win_for(side));
        self.draws += u64::from(outcome == Outcome::Draw);
        self.losses += u64::from(outcome == Outcome::win_for(!side));
        let change = i64::from(outcome == Outcome::Unknown) - i64::from(was_counted);
        self.unfinished = self.unfinished.wrapping_add_signed(change);
    }

    /// The same games as the opponent saw them.
    pub(crate) fn for_other_side(self) -> GameResults {
        GameResults { wins: self.losses, losses: self.wins, ..self }
    }

    pub(crate) fn add(&mut self, other: &GameResults) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.unfinished = self.unfinished.wrapping_add(other.unfinished);
    }
}
