use std::ops::Not;

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

use super::drop_order::{DropOrder, drop_order};
use super::{Board, Cells, Game, Player, Position, State};

/// Who started the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum First {
    /// x did.
    #[default]
    X,
    /// o did.
    O,
    /// Either may have. Where both fit, x is assumed.
    Either,
}

impl First {
    /// Whether `player` may have started.
    #[inline]
    pub fn allows(self, player: Player) -> bool {
        !matches!((self, player), (First::X, Player::O) | (First::O, Player::X))
    }

    /// Whether it can be the turn of `player` when x has `lead` more marks than o.
    #[inline]
    pub(super) fn may_be_next(self, lead: isize, player: Player) -> bool {
        let own_lead = if player == Player::X { lead } else { -lead };
        own_lead == 0 && self.allows(player) || own_lead == -1 && self.allows(!player)
    }

    /// The starter to assume where a board doesn't tell.
    #[inline]
    pub fn assumed(self) -> Player {
        if self.allows(Player::X) { Player::X } else { Player::O }
    }
}

/// What is known about whose turn it is. The default is that x started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Turn {
    /// Who started.
    pub first: First,
    /// The side to move, if stated. It is ignored on a finished board.
    pub to_move: Option<Player>,
}

impl Turn {
    /// `player` is to move, whoever started.
    pub fn of(player: Player) -> Turn {
        Turn { first: First::Either, to_move: Some(player) }
    }

    /// Whether the side to move on `board` is only an assumption.
    #[inline]
    pub fn is_assumed_on(self, board: Board) -> bool {
        self == Turn::from(First::Either) && lead(board) == 0
    }
}

impl From<First> for Turn {
    fn from(first: First) -> Turn {
        Turn { first, to_move: None }
    }
}

/// Why no game reaches a board. Where several apply, the first is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Enum, IntoStaticStr, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Illegal {
    /// x has more marks than turns.
    #[error("x has too many marks")]
    TooManyX,
    /// o has more marks than turns.
    #[error("o has too many marks")]
    TooManyO,
    /// Under gravity, a mark is above an empty cell.
    #[error("a mark is above an empty cell")]
    Floating,
    /// Both sides have a line.
    #[error("both sides have a line")]
    BothWon,
    /// The side with the line did not move last.
    #[error("play went on after a line was made")]
    PlayedAfterWin,
    /// One side has several lines with no cell in common.
    #[error("no one move made all the lines")]
    SeparateLines,
    /// Under gravity, the sides can't have dropped the marks by turns, with any line made last.
    #[error("no order of moves leads here")]
    NoMoveOrder,
    /// The counts give the turn to the other side than the stated one.
    #[error("it is the other side's turn")]
    WrongTurn,
    /// A list of moves plays a cell twice.
    #[error("a move is on a taken cell")]
    CellTaken,
    /// Under gravity, a list of moves plays in a full column.
    #[error("a move is in a full column")]
    ColumnFull,
}

impl Illegal {
    /// Whether only a game with gravity has this reason.
    pub(crate) fn needs_gravity(self) -> bool {
        matches!(self, Illegal::Floating | Illegal::NoMoveOrder | Illegal::ColumnFull)
    }
}

/// How many more marks x has than o.
#[inline]
fn lead(board: Board) -> isize {
    board.marks(Player::X).len() as isize - board.marks(Player::O).len() as isize
}

impl Game {
    /// Checks that real play reaches `board`, and tells how the game stands.
    ///
    /// ```
    /// use inarow::{First, Game, Illegal, Player, State};
    ///
    /// let game = Game::default();
    /// // The centre makes both diagonals at once.
    /// assert_eq!(game.check(game.parse("xox/oxo/xox")?, First::X), Ok(State::Won(Player::X)));
    /// assert_eq!(game.check(game.parse("o.o/xxx/.o.")?, First::X), Err(Illegal::PlayedAfterWin));
    /// # Ok::<(), inarow::ParseBoardError>(())
    /// ```
    #[inline(always)]
    pub fn check(&self, board: Board, turn: impl Into<Turn>) -> Result<State, Illegal> {
        let Turn { first, to_move: stated } = turn.into();
        let lead = lead(board);
        if lead > isize::from(first.allows(Player::X)) {
            return Err(Illegal::TooManyX);
        }
        if -lead > isize::from(first.allows(Player::O)) {
            return Err(Illegal::TooManyO);
        }
        if self.floats(board) {
            return Err(Illegal::Floating);
        }
        let may_be_next = |player| first.may_be_next(lead, player);

        let maker = self.line_maker(board)?;
        if let Some(maker) = maker {
            if !may_be_next(!maker) {
                return Err(Illegal::PlayedAfterWin);
            }
            if self.finishing_moves(board.marks(maker)).is_empty() {
                return Err(Illegal::SeparateLines);
            }
        }
        // Where the counts let either side be next, gravity may still tell which it is.
        let is_next =
            |player| may_be_next(player) && (!self.has_gravity() || self.drops(board, !player).is_some());
        let expected = stated.unwrap_or(Player::X);
        let next =
            [expected, !expected].into_iter().find(|&side| is_next(side)).ok_or(Illegal::NoMoveOrder)?;
        match self.state_given(board, next, maker) {
            State::InPlay(_) if stated == Some(!next) => Err(Illegal::WrongTurn),
            state => Ok(state),
        }
    }

    /// Whether there is gravity, and yet a mark is above an empty cell.
    #[inline(always)]
    pub fn floats(&self, board: Board) -> bool {
        self.has_gravity() && !self.size().supported_by(board.occupied()).covers(board.occupied())
    }

    /// Under gravity, the cells of a game that reaches `board` and in which `last_mover` moves last.
    #[inline(never)]
    fn drops(&self, board: Board, last_mover: Player) -> Option<DropOrder> {
        let (size, own, other) = (self.size(), board.marks(last_mover), board.marks(!last_mover));
        if self.has_line(other) {
            return None;
        }
        if !self.has_line(own) {
            return drop_order(size, own, other);
        }
        (self.finishing_moves(own) & size.tops(own | other)).iter().find_map(|last| {
            let mut order = drop_order(size, other, own - Cells::only(last))?;
            order[(own | other).len() - 1] = last as u8;
            Some(order)
        })
    }

    /// Moves from the empty board, with the sides taking turns, that reach `board`; and who starts.
    ///
    /// ```
    /// use inarow::{First, Game, Player};
    ///
    /// let game = Game::default();
    /// let (first, moves) = game.move_order(game.parse("xxx/oo./...")?, First::X)?;
    /// assert_eq!((first, moves), (Player::X, vec![0, 3, 1, 4, 2]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn move_order(&self, board: Board, turn: impl Into<Turn>) -> Result<(Player, Vec<usize>), Illegal> {
        let turn = turn.into();
        let (state, maker) = (self.check(board, turn)?, self.line_maker(board)?);
        let first = match lead(board) {
            0 => state
                .position()
                .map(Position::to_move)
                .or(maker.map(Player::not))
                .unwrap_or(turn.first.assumed()),
            lead => Player::BOTH[usize::from(lead < 0)],
        };
        if self.has_gravity() {
            let marks = board.occupied().len();
            let started_by = |first: Player| {
                let cells = self.drops(board, if marks % 2 == 1 { first } else { !first })?;
                Some((first, cells[..marks].iter().map(|&cell| cell.into()).collect()))
            };
            // On a full board, only the drops may tell who started.
            return started_by(first).or_else(|| started_by(!first)).ok_or(Illegal::NoMoveOrder);
        }
        let last = maker.and_then(|maker| self.finishing_moves(board.marks(maker)).iter().last());
        let mut moves =
            [first, !first].map(|player| board.marks(player).iter().filter(|&cell| Some(cell) != last));
        let earlier = (0..).map_while(|ply| moves[ply % 2].next());
        Ok((first, earlier.chain(last).collect()))
    }

    /// The cells of `marks` that can have been marked last: those on all of its lines. With one of
    /// them taken back no line is left, so the other marks can come in any order.
    pub fn finishing_moves(&self, marks: Cells) -> Cells {
        self.lines_in(marks).fold(marks, |common, line| common & line)
    }
}
