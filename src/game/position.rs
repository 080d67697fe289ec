use super::{Board, Game, Illegal, Player};

/// A board that can be played on, and the side to move. It has an empty cell and no line.
///
/// Whether real play reaches it is another matter: [`Game::check`] asks that, and [`Game::state`] doesn't.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    to_move: Player,
}

impl Position {
    /// The marks.
    #[inline]
    pub fn board(self) -> Board {
        self.board
    }

    /// The side to move.
    #[inline]
    pub fn to_move(self) -> Player {
        self.to_move
    }
}

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    /// There are moves to make.
    InPlay(Position),
    /// A line ended the game, and this side won. In misère the line is the loser's.
    Won(Player),
    /// The board is full, with no line.
    Drawn,
}

impl State {
    /// The position, if the game is not over.
    #[inline]
    pub fn position(self) -> Option<Position> {
        match self {
            State::InPlay(position) => Some(position),
            State::Won(_) | State::Drawn => None,
        }
    }
}

impl Game {
    /// The empty board, with `first` to move.
    pub fn start(&self, first: Player) -> Position {
        Position { board: Board::EMPTY, to_move: first }
    }

    /// Takes a board as it stands, even if its counts are off. Fails only if a mark floats, or if both
    /// sides have a line.
    pub fn state(&self, board: Board, to_move: Player) -> Result<State, Illegal> {
        if self.floats(board) {
            return Err(Illegal::Floating);
        }
        Ok(self.state_given(board, to_move, self.line_maker(board)?))
    }

    /// The state after the side to move marks `cell`.
    ///
    /// # Panics
    /// If `cell` is not among [`Game::moves`].
    #[inline]
    pub fn play(&self, position: Position, cell: usize) -> State {
        assert!(self.moves(position.board).contains(cell), "cell {cell} can't be played");
        let mover = position.to_move;
        let board = position.board.with(cell, Some(mover));
        self.state_given(board, !mover, self.has_line(board.marks(mover)).then_some(mover))
    }

    /// The side that has a line.
    #[inline(always)]
    pub(super) fn line_maker(&self, board: Board) -> Result<Option<Player>, Illegal> {
        match (self.has_line(board.marks(Player::X)), self.has_line(board.marks(Player::O))) {
            (false, false) => Ok(None),
            (true, false) => Ok(Some(Player::X)),
            (false, true) => Ok(Some(Player::O)),
            (true, true) => Err(Illegal::BothWon),
        }
    }

    #[inline]
    pub(super) fn state_given(&self, board: Board, to_move: Player, line_maker: Option<Player>) -> State {
        match line_maker {
            Some(maker) => State::Won(self.winner_when_line_by(maker)),
            None if self.empty_cells(board).is_empty() => State::Drawn,
            None => State::InPlay(Position { board, to_move }),
        }
    }
}
