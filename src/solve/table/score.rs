use std::hint::select_unpredictable;

use crate::game::{Cells, Game, Outcome, Position};
use crate::solve::Solution;

/// What a position is worth to the side to move; more is better.
///
/// A draw is 128. A win is 129 plus the cells left empty when the game ends, and a loss is 127 minus
/// them, so quick wins and slow losses score best. Unlike a count of plies, those cells stay the same
/// along a best line, so a position's score is just its least child's, flipped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score(pub u8);

impl Score {
    pub const DRAW: Score = Score(128);

    /// The score of a board with `marks` marks, the last of which made a line.
    pub fn after_line(game: &Game, marks: usize) -> Score {
        let loss = Score(Score::DRAW.0 - 1 - (game.size().cells() - marks) as u8);
        if game.is_misere() { loss.flipped() } else { loss }
    }

    /// This score as the other side sees it.
    #[inline]
    pub fn flipped(self) -> Score {
        Score(self.0.wrapping_neg())
    }

    /// The least score with the same outcome.
    #[inline]
    pub fn worst_with_same_outcome(self) -> Score {
        Score(select_unpredictable(self < Score::DRAW, 1, self.0.min(Score::DRAW.0 + 1)))
    }

    /// The solution of a position that has this score and these moves.
    #[inline(always)]
    pub fn solution(self, game: &Game, position: Position, best_moves: Cells, safe_moves: Cells) -> Solution {
        let winner = select_unpredictable(self > Score::DRAW, position.to_move(), !position.to_move());
        Solution {
            outcome: select_unpredictable(self == Score::DRAW, Outcome::Draw, Outcome::win_for(winner)),
            plies: Some((game.empty_cells(position.board()).len() as u8).saturating_sub(self.cells_left())),
            best_moves,
            safe_moves,
        }
    }

    /// The cells left empty when the game ends.
    #[inline]
    fn cells_left(self) -> u8 {
        self.0.abs_diff(Score::DRAW.0).saturating_sub(1)
    }
}
