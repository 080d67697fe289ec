use serde::Deserialize;

use super::move_list::MoveList;
use crate::game::{Board, Illegal, Player};

/// What one case of an input states.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Case {
    /// The marks. For a list of moves, those that it has made when the game ends or a move is illegal.
    pub board: Board,
    /// The side to move, where the problem gives it a line of its own.
    pub mover: Option<Player>,
    /// Where each case gives its own grid, the index of its game among those of the size line.
    pub(crate) game: Option<u16>,
    /// The moves, where a case is a list of them.
    pub(crate) moves: Option<MoveList>,
}

impl Case {
    /// Whether the list of moves goes on after the game has ended, or onto a taken cell.
    pub(crate) fn has_unplayed_moves(&self) -> bool {
        self.moves.as_ref().is_some_and(|moves| moves.len() > self.board.occupied().len())
    }
}

/// Something that a statement says of every board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Promise {
    Legal,
    InPlay,
    Finished,
    Won,
    Full,
}

impl Promise {
    /// Whether every board that keeps this promise is a finished game.
    pub fn ends_game(self) -> bool {
        matches!(self, Promise::Finished | Promise::Won | Promise::Full)
    }
}

/// Why a problem doesn't allow a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BrokenPromise {
    #[error("the board is illegal: {0}")]
    Illegal(Illegal),
    #[error("the game is over, but the problem promises one in play")]
    Finished,
    #[error("the game is in play, but the problem promises a finished one")]
    InPlay,
    #[error("neither side has won, but the problem promises a winner")]
    NoWinner,
    #[error("a cell is never marked, but the problem promises a full board")]
    NotFull,
    #[error("{0} has too few marks: the problem promises at least {1}")]
    TooFewMarks(Player, u8),
    #[error("{0} has too many marks: the problem promises at most {1}")]
    TooManyMarks(Player, u8),
    #[error("there is no answer: {0}")]
    Unanswerable(#[from] Unanswerable),
}

/// Why a case has no answer, even as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unanswerable {
    #[error("both sides have a line")]
    BothWon,
    #[error("the counts don't tell whose turn it is")]
    NoMover,
    #[error("a move is on a taken cell")]
    CellTaken,
    #[error("the search ran out of budget")]
    Unsolved,
}
