//! Whether real play reaches a board, and by which moves.

use std::hint::select_unpredictable;
use std::ops::Not;

use super::drop_order::{DropOrder, drop_order};
use super::{Board, Cells, Game, Illegal, Player, Position, State, Turn};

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
        let lead = board.lead();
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
        let expected = stated.unwrap_or(Player::X);
        let next = if self.has_gravity() {
            let is_next = |&side: &Player| may_be_next(side) && self.drops(board, !side).is_some();
            [expected, !expected].into_iter().find(is_next).ok_or(Illegal::NoMoveOrder)?
        } else {
            select_unpredictable(may_be_next(expected), expected, !expected)
        };
        match self.state_given(board, next, maker) {
            State::InPlay(_) if stated == Some(!next) => Err(Illegal::WrongTurn),
            state => Ok(state),
        }
    }

    /// Whether the side to move on `board`, which is legal and in play, is only an assumption.
    #[inline]
    pub(crate) fn assumes_mover(&self, board: Board, turn: Turn) -> bool {
        let may_be_last = |player| self.drops(board, player).is_some();
        turn.is_assumed_on(board) && (!self.has_gravity() || Player::BOTH.into_iter().all(may_be_last))
    }

    /// Whether there is gravity, and yet a mark is above an empty cell.
    #[inline(always)]
    pub fn floats(&self, board: Board) -> bool {
        self.has_gravity() && !self.size().all_rest(board.occupied())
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
        let first = match board.lead() {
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
            // On a full board with equal counts either side may have started, so both are tried.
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
