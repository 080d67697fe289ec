//! A game, played move by move from the empty board.

use super::played::Move;
use crate::game::{Board, Cells, Game, Illegal, Player};

#[derive(Clone, Copy)]
pub(crate) struct Replay {
    pub board: Board,
    /// The side whose turn it is.
    pub mover: Player,
    /// Whether the last move made a line.
    has_line: bool,
}

impl Replay {
    #[inline]
    pub const fn new(first: Player) -> Replay {
        Replay { board: Board::EMPTY, mover: first, has_line: false }
    }

    /// Whether there is a line, or the board is full.
    #[inline]
    pub fn is_over(&self, game: &Game) -> bool {
        self.has_line || game.moves(self.board).is_empty()
    }

    /// Plays a move of one cell, and returns the cell where it lands. One that breaks a rule leaves
    /// the board and the turn as they were.
    pub fn play(&mut self, game: &Game, played: Move) -> Result<Cells, Illegal> {
        self.play_with(game, played, |marks| game.has_line(marks))
    }

    /// Like [`Replay::play`], for a caller that has a quicker way to find lines.
    #[inline(always)]
    pub fn play_with(
        &mut self,
        game: &Game,
        played: Move,
        finds_line: impl Fn(Cells) -> bool,
    ) -> Result<Cells, Illegal> {
        let Replay { board, mover, has_line } = *self;
        if has_line {
            return Err(Illegal::PlayedAfterWin);
        }
        if played.side() == Some(!mover) {
            return Err(Illegal::WrongTurn);
        }
        let playable = game.moves(board);
        let cell = played.landed(game, playable).cells;
        if cell.is_empty() || !playable.covers(cell) {
            return Err(why_unplayable(game, board, cell));
        }
        // No branch on the side, and no index by it, which would keep the board out of registers.
        let of_o = Cells(u64::from(mover == Player::O).wrapping_neg());
        let x = board.marks(Player::X) | (cell - of_o);
        let o = board.marks(Player::O) | (cell & of_o);
        *self =
            Replay { board: Board::new(x, o), mover: !mover, has_line: finds_line((x - of_o) | (o & of_o)) };
        Ok(cell)
    }
}

#[inline]
fn why_unplayable(game: &Game, board: Board, cell: Cells) -> Illegal {
    // A column is full once its top cell is taken, and that cell has the column's number.
    let is_column_full = |cell| board.occupied().contains(game.move_number(cell));
    if game.has_gravity() && cell.first().is_some_and(is_column_full) {
        Illegal::ColumnFull
    } else if board.occupied().covers(cell) {
        Illegal::CellTaken
    } else {
        Illegal::Floating
    }
}
