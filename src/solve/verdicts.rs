//! Verdicts that are kept, and how one takes in a solution.

use std::sync::OnceLock;

use super::Solution;
use crate::game::{Board, Size, Turn};
use crate::verdict::Verdict;

/// The verdicts of a small game so far, since checking that a board is legal takes longer than looking it up.
/// They go by who started, the side to move and the [number](Board::base3) of the board.
#[derive(Default)]
pub(super) struct KnownVerdicts([[OnceLock<Vec<OnceLock<Verdict>>>; 3]; 3]);

impl KnownVerdicts {
    /// Where the verdict of `board` is kept, if the grid is small.
    #[inline]
    pub fn place(&self, size: Size, board: Board, turn: Turn) -> Option<&OnceLock<Verdict>> {
        let of_turn = &self.0[turn.first as usize][turn.to_move.map_or(2, |side| side as usize)];
        let blank = || vec![OnceLock::new(); size.fillings_within(Size::SMALL_CELLS).unwrap_or(0)];
        let place = of_turn.get_or_init(blank).get(board.base3::<{ Size::SMALL_CELLS }>());
        place.filter(|_| board.occupied().0 >> Size::SMALL_CELLS == 0)
    }
}

impl Verdict {
    #[inline]
    pub(crate) fn add_solution(&mut self, solution: &Solution) {
        self.outcome = Some(solution.outcome);
        self.plies = solution.plies;
        self.win_in = self.to_move.and_then(|mover| solution.win_in(mover));
        self.best_moves = solution.best_moves;
        self.safe_moves = solution.safe_moves;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use crate::game::{Board, First, Game, Player, Turn};
    use crate::solve::{Detail, Solver};

    #[test]
    fn a_kept_verdict_is_that_of_its_own_board_and_turn() {
        let (solver, mut random) = (Solver::new(Game::default()), fastrand::Rng::with_seed(1));
        let sides = [None, Some(Player::X), Some(Player::O)];
        let boards =
            Vec::from_iter((0..500).map(|_| Board::from_iter((0..9).map(|_| sides[random.usize(..3)]))));
        // Most pairs of a board and a turn come up more than once.
        for _ in 0..20_000 {
            let first = [First::X, First::O, First::Either][random.usize(..3)];
            let (board, turn) =
                (boards[random.usize(..500)], Turn { first, to_move: sides[random.usize(..3)] });
            let fresh = solver.verdict_until(board, turn, Detail::FULL, &AtomicBool::new(false));
            assert_eq!(solver.verdict(board, turn), fresh);
        }
    }
}
