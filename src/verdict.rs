//! Everything that inarow says about one row.

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

use crate::game::{Board, Cells, Game, Illegal, Outcome, Player, Position, State, Turn};

/// What kind of board a row holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Enum, Display, EnumString, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// Legal, with moves left to make.
    InPlay,
    /// Legal, and won by x.
    XWon,
    /// Legal, and won by o.
    OWon,
    /// Legal and full, with no line.
    Drawn,
    /// No game reaches it.
    Illegal,
    /// The row holds no board.
    Unreadable,
}

impl Status {
    /// Whether real play reaches such a board.
    #[inline]
    pub fn is_legal(self) -> bool {
        self < Status::Illegal
    }
}

/// Why a row holds no board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Enum, IntoStaticStr, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Unreadable {
    /// The row ends before its board does, or is short where its cells may have shifted.
    #[error("a field is missing")]
    MissingField,
    /// The row has more values than there are columns, so its cells may have shifted.
    #[error("more fields than columns")]
    SurplusFields,
    /// A cell holds none of the file's symbols.
    #[error("an unknown symbol")]
    BadSymbol,
    /// A field holds too few or too many cells.
    #[error("the wrong number of cells")]
    BadLength,
    /// The flags of a cell contradict each other.
    #[error("a cell's flags contradict each other")]
    BadFlags,
    /// A move is not a cell of the board, or follows a gap in its list or among the rows of its game.
    #[error("a move that is missing or no cell of the board")]
    BadMove,
    /// The side to move is neither x nor o.
    #[error("an unknown side to move")]
    BadTurn,
    /// The line is not a JSON object, or the record repeats a key.
    #[error("not a JSON object, or one that repeats a key")]
    BadJson,
    /// The row doesn't follow from the earlier rows of its game, so the log supports no board for it.
    #[error("a row that doesn't follow from the earlier ones of its game")]
    BrokenGame,
}

/// Why a row is illegal or unreadable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Enum, Display, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Reason {
    /// No game reaches the board.
    #[strum(transparent)]
    Illegal(Illegal),
    /// There is no board.
    #[strum(transparent)]
    Unreadable(Unreadable),
}

impl Reason {
    /// The name used in the `reason` column, such as `both_won`.
    pub fn code(self) -> &'static str {
        match self {
            Reason::Illegal(reason) => reason.into(),
            Reason::Unreadable(reason) => reason.into(),
        }
    }
}

/// The legality of a board and the result of perfect play: the columns that `analyze` adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Verdict {
    /// What kind of board it is.
    pub status: Status,
    /// Why it is illegal or unreadable.
    pub reason: Option<Reason>,
    /// The side to move, if the game is in play.
    pub to_move: Option<Player>,
    /// The result of perfect play, if the board is legal.
    pub outcome: Option<Outcome>,
    /// Moves by both sides until the end, the winner hurrying and the loser delaying.
    pub plies: Option<u8>,
    /// How many of its own moves the side to move needs to force a win, if it can.
    pub win_in: Option<u8>,
    /// The moves that keep both the outcome and the plies.
    pub best_moves: Cells,
    /// The moves that keep the outcome.
    pub safe_moves: Cells,
}

/// The [score](Verdict::score) of a game that ends `plies` moves after `board`. `value` is 1, 0 or -1.
#[inline]
pub(crate) fn score(game: &Game, board: Board, value: i8, plies: u8) -> i8 {
    value * (1 + (game.empty_cells(board).len() as i8 - plies as i8) / 2)
}

impl Verdict {
    const BLANK: Verdict = Verdict {
        status: Status::Unreadable,
        reason: None,
        to_move: None,
        outcome: None,
        plies: None,
        win_in: None,
        best_moves: Cells::NONE,
        safe_moves: Cells::NONE,
    };

    /// 1, 0 or -1 for the side to move; after a line, for the side that didn't make it.
    #[inline]
    pub fn value(&self, game: &Game) -> Option<i8> {
        match (self.to_move, self.outcome?) {
            (Some(mover), outcome) => outcome.value_for(mover),
            (None, Outcome::Draw) => Some(0),
            (None, _) => Some(if game.is_misere() { 1 } else { -1 }),
        }
    }

    /// Pons's score of `board`, whose verdict this is: 0 for a draw, or else one more than half the
    /// cells that are left empty at the end, rounded down, with the sign of the [value](Verdict::value).
    ///
    /// ```
    /// use inarow::{First, Game, Solver};
    ///
    /// let game = Game::default();
    /// let board = game.parse("xx./oo./...")?;
    /// assert_eq!(Solver::new(game).verdict(board, First::X).score(&game, board), Some(3));
    /// # Ok::<(), inarow::ParseBoardError>(())
    /// ```
    #[inline]
    pub fn score(&self, game: &Game, board: Board) -> Option<i8> {
        Some(score(game, board, self.value(game)?, self.plies?))
    }

    /// The same from x's side.
    pub(crate) fn score_for_x(&self, game: &Game, board: Board) -> Option<i8> {
        Some(score(game, board, self.outcome?.value_for(Player::X)?, self.plies?))
    }

    /// What the rules alone say. A game in play still lacks its solution.
    #[inline]
    pub(crate) fn unsolved(checked: Result<State, Reason>) -> Verdict {
        let (status, outcome) = match checked {
            Ok(State::InPlay(_)) => (Status::InPlay, None),
            Ok(State::Won(Player::X)) => (Status::XWon, Some(Outcome::X)),
            Ok(State::Won(Player::O)) => (Status::OWon, Some(Outcome::O)),
            Ok(State::Drawn) => (Status::Drawn, Some(Outcome::Draw)),
            Err(Reason::Illegal(_)) => (Status::Illegal, None),
            Err(Reason::Unreadable(_)) => (Status::Unreadable, None),
        };
        Verdict {
            status,
            reason: checked.err(),
            to_move: checked.ok().and_then(State::position).map(|position| position.to_move()),
            outcome,
            plies: outcome.map(|_| 0),
            ..Verdict::BLANK
        }
    }
}

/// A board that some rows hold, and its verdict.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardVerdict {
    pub board: Board,
    pub verdict: Verdict,
    /// What was known of the turn, if the verdict came from checking the board.
    pub turn: Option<Turn>,
}

impl BoardVerdict {
    /// A placeholder for a line that is not a row, in tables that need an item for each line.
    pub const NO_ROW: BoardVerdict =
        BoardVerdict { board: Board::EMPTY, verdict: Verdict::BLANK, turn: None };

    /// The position, if the game is in play.
    pub fn position(&self, game: &Game) -> Option<Position> {
        game.state(self.board, self.verdict.to_move?).ok()?.position()
    }

    /// Whether some move is a blunder. The safe moves must have been asked for.
    #[inline]
    pub fn is_chance(&self, game: &Game) -> bool {
        !self.verdict.safe_moves.is_empty() && self.verdict.safe_moves != game.moves(self.board)
    }
}
