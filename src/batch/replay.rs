//! One game, played move by move as its rows pass.

use crate::audit::Move;
use crate::game::{Board, Cells, Game, Illegal, Player, Size};
use crate::input::Found;
use crate::verdict::Unreadable;

/// The rules that a replay needs, in their quickest form.
pub struct Referee {
    game: Game,
    /// Who starts, unless a game says otherwise.
    starter: Player,
    /// Whether each set of the first few cells has a line. That is every set of a small board.
    lines: [bool; 1 << Size::SMALL_CELLS],
}

impl Referee {
    pub fn new(game: Game, starter: Player) -> Referee {
        Referee { game, starter, lines: std::array::from_fn(|marks| game.has_line(Cells(marks as u64))) }
    }

    /// `starter` is the side that the game itself says moves first.
    #[inline]
    pub fn start(&self, starter: Option<Player>) -> Replay {
        let found = starter.map_or(Found::Board, Found::Starter);
        Replay { mover: starter.unwrap_or(self.starter), found, ..Replay::EMPTY }
    }

    #[inline]
    fn has_line(&self, marks: Cells) -> bool {
        let known = usize::try_from(marks.0).ok().and_then(|marks| self.lines.get(marks));
        known.copied().unwrap_or_else(|| self.game.has_line(marks))
    }
}

#[derive(Clone, Copy)]
pub struct Replay {
    board: Board,
    mover: Player,
    is_over: bool,
    /// What each later row is found to hold: a board, perhaps with its starter, or else a fault.
    found: Found,
}

impl Replay {
    pub const EMPTY: Replay =
        Replay { board: Board::EMPTY, mover: Player::X, is_over: false, found: Found::Board };

    /// A row of the game is lost, so no later board is known.
    #[inline]
    pub fn lose_track(&mut self) {
        (self.board, self.found) = (Board::EMPTY, Found::Unreadable(Unreadable::BadMove));
    }

    /// Returns the board before a move, what else its row holds, and who makes it. A move that
    /// can't be played leaves the board and the turn as they were.
    #[inline(always)]
    pub fn play(&mut self, referee: &Referee, played: Move) -> (Board, Found, Option<Player>) {
        let Replay { board, mover, is_over, found } = *self;
        if !matches!(found, Found::Board | Found::Starter(_)) {
            return (board, found, played.side());
        }
        if played.side() == Some(!mover) && !is_over {
            self.found = Found::Illegal(Illegal::WrongTurn);
            return (board, self.found, played.side());
        }
        let playable = referee.game.moves(board);
        let played = played.landed(&referee.game, playable);
        if played.cells.0 & played.cells.0.wrapping_sub(1) != 0 {
            // Of several cells, nothing tells which was played.
            self.lose_track();
        } else if !is_over && !(playable & played.cells).is_empty() {
            // No branch on the side, and no index by it, which would keep the board out of registers.
            let of_o = Cells(u64::from(mover == Player::O).wrapping_neg());
            let x = board.marks(Player::X) | (played.cells - of_o);
            let o = board.marks(Player::O) | (played.cells & of_o);
            (self.board, self.mover) = (Board::new(x, o), !mover);
            self.is_over = referee.has_line((x - of_o) | (o & of_o));
        }
        (board, found, played.side().or(Some(mover)))
    }
}
