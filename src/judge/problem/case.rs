use std::ops::RangeInclusive;

use serde::Deserialize;

use super::move_list::MoveList;
use super::output::AnswerKind;
use super::size_line::Shape;
use crate::game::{Board, Illegal, Player};

/// What one case of an input states.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Case {
    /// The marks. For a list of moves, those that it has made when the game ends or a move is illegal.
    pub board: Board,
    /// The side to move, where the problem gives it a line of its own.
    pub mover: Option<Player>,
    /// The grid, where each case has its own.
    pub(crate) shape: Option<Shape>,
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

/// All that a statement says of every board.
#[derive(Clone, Debug)]
pub(crate) struct Promises {
    pub made: Vec<Promise>,
    /// How many marks each side has.
    pub marks: RangeInclusive<usize>,
}

impl Promises {
    /// Whether the promises rule out every answer of this `kind`.
    pub fn rule_out(&self, kind: AnswerKind) -> bool {
        let is_among = |group| kind.with_fallbacks().any(|wider| wider == group);
        self.made.iter().any(|promise| match promise {
            Promise::Legal => false,
            Promise::InPlay => is_among(AnswerKind::Finished),
            Promise::Finished | Promise::Full => is_among(AnswerKind::InPlay),
            Promise::Won => is_among(AnswerKind::InPlay) || kind == AnswerKind::Drawn,
        })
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
