//! From a decoded row to how its game stands.

use super::RowKind;
use crate::game::{Board, First, Game, Player, Position, State, Turn};
use crate::verdict::{Reason, Unreadable};

/// The rules under which the rows of a batch are checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checker {
    pub game: Game,
    /// What is known of the turn on every row.
    pub turn: Turn,
    /// Whether the boards are lists of moves, which don't show who made the first.
    pub is_history: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Checked {
    pub board: Board,
    pub state: Result<State, Reason>,
    /// What was known of the turn, if the state came from checking the board.
    pub turn: Option<Turn>,
}

impl Checked {
    #[inline]
    pub fn position(&self) -> Option<Position> {
        self.state.ok()?.position()
    }
}

impl Checker {
    /// `None` for a line that is no row.
    // Where all boards differ, as in an enumeration, a call for each costs a tenth of the time.
    #[inline(always)]
    pub fn check(&self, mut board: Board, kind: RowKind) -> Option<Checked> {
        let faulty = |board, reason| Some(Checked { board, state: Err(reason), turn: None });
        let turn = match kind {
            RowKind::Board | RowKind::BadTurn => self.turn,
            RowKind::Turn(side) => Turn { to_move: Some(side), ..self.turn },
            RowKind::Starter(Player::X) => First::X.into(),
            RowKind::Starter(Player::O) => First::O.into(),
            RowKind::Illegal(reason) => return faulty(board, Reason::Illegal(reason)),
            RowKind::Unreadable(reason) => return faulty(board, Reason::Unreadable(reason)),
            RowKind::Skipped(_) => return None,
        };
        if self.is_history && self.has_other_starter(board, turn) {
            board = board.swapped();
        }
        match self.game.check(board, turn) {
            Ok(State::InPlay(_)) if kind == RowKind::BadTurn => {
                faulty(board, Reason::Unreadable(Unreadable::BadTurn))
            }
            state => Some(Checked { board, state: state.map_err(Reason::Illegal), turn: Some(turn) }),
        }
    }

    /// Whether `turn` shows that the moves were replayed with the wrong side first.
    #[inline(never)]
    fn has_other_starter(&self, board: Board, turn: Turn) -> bool {
        if turn.first != First::Either {
            return turn.first.assumed() != self.turn.first.assumed();
        }
        let position = self.game.check(board, First::X).ok().and_then(State::position);
        position.is_some_and(|position| turn.to_move == Some(!position.to_move()))
    }
}
