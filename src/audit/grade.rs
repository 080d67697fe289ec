//! How good a row's move is.

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

use crate::game::{Board, Cells, Game, Outcome};
use crate::input::Move;
use crate::verdict::{Status, Verdict};

/// How good a move is. Of several moves on one row, the worst counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, Display, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Grade {
    /// It keeps the outcome and the plies.
    Best,
    /// It keeps the outcome, but wins later or loses sooner than it could.
    Slow,
    /// It gives away a win or a draw.
    Blunder,
    /// Its cell is taken. Under gravity its column is full, or it names a row where it doesn't land.
    Occupied,
    /// The board has no such cell.
    OffBoard,
    /// The game had ended.
    GameOver,
    /// It is blank, or no move.
    Unreadable,
}

impl Grade {
    /// Whether such a move can be made.
    #[inline]
    pub(crate) fn is_playable(self) -> bool {
        matches!(self, Grade::Best | Grade::Slow | Grade::Blunder)
    }
}

/// What is needed to grade any move on one board, without a branch.
#[derive(Clone, Copy)]
pub(crate) struct Choices {
    /// The moves that can be played, that keep the outcome, and that are best. Each set lies within the one before.
    sets: [Cells; 3],
    /// By index: the grade of a move that is unplayable, only playable, also safe, or also best. Then that of
    /// one that is off the board, unreadable or absent.
    grades: [Option<Grade>; 7],
    is_in_play: bool,
}

impl Choices {
    #[inline]
    pub fn new(game: &Game, board: Board, verdict: &Verdict) -> Choices {
        use Grade::*;
        let [blunder, slow, best] = if verdict.outcome == Some(Outcome::Unknown) {
            [None; 3]
        } else {
            [Blunder, Slow, Best].map(Some)
        };
        let grades = match verdict.status {
            Status::InPlay => [Some(Occupied), blunder, slow, best, Some(OffBoard), Some(Unreadable), None],
            status => [status.is_legal().then_some(GameOver); 7],
        };
        let sets = [game.moves(board), verdict.safe_moves, verdict.best_moves];
        Choices { sets, grades, is_in_play: verdict.status == Status::InPlay }
    }

    /// The grade of `played`, if it can be judged, and its cells if the game is in play.
    #[inline(always)]
    pub fn judge(&self, game: &Game, played: Move) -> (Option<Grade>, Cells) {
        let played = played.landed(game, self.sets[0]);
        // A move that is not on the board has no cells, so all three sets cover it. Its kind then picks the grade.
        let covering: usize = self.sets.iter().map(|set| usize::from(set.covers(played.cells))).sum();
        (self.grades[covering + played.kind() as usize], Cells(played.cells.0 * u64::from(self.is_in_play)))
    }
}
