//! The boards that the moves of a log make, row by row.

use crate::game::{Board, Cells, Game, Illegal, Player, Size};
use crate::input::{Move, Replay, RowKind};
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
    pub fn start(&self, starter: Option<Player>) -> LoggedGame {
        let found = starter.map_or(RowKind::Board, RowKind::Starter);
        LoggedGame { replay: Replay::new(starter.unwrap_or(self.starter)), found }
    }

    #[inline]
    fn has_line(&self, marks: Cells) -> bool {
        let known = usize::try_from(marks.0).ok().and_then(|marks| self.lines.get(marks));
        known.copied().unwrap_or_else(|| self.game.has_line(marks))
    }
}

/// A replay that goes on after moves which can't be played.
#[derive(Clone, Copy)]
pub struct LoggedGame {
    replay: Replay,
    /// What each later row holds: a board, perhaps with its starter, or else a fault.
    found: RowKind,
}

impl LoggedGame {
    pub const EMPTY: LoggedGame = LoggedGame { replay: Replay::new(Player::X), found: RowKind::Board };

    /// No later board is known, so each later row is unreadable for this `cause`.
    #[inline]
    pub fn lose_track(&mut self, cause: Unreadable) {
        (self.replay.board, self.found) = (Board::EMPTY, RowKind::Unreadable(cause));
    }

    #[inline]
    pub fn is_known(&self) -> bool {
        matches!(self.found, RowKind::Board | RowKind::Starter(_))
    }

    #[inline]
    pub fn board(&self) -> Board {
        self.replay.board
    }

    #[inline]
    pub fn is_over(&self, referee: &Referee) -> bool {
        self.replay.is_over(&referee.game)
    }

    /// Plays a move that names one cell and no side, if it can be. Returns the board before it, and who makes it.
    #[inline(always)]
    pub fn play_if_plain(&mut self, referee: &Referee, played: Move) -> Option<(Board, Player)> {
        let Replay { board, mover, .. } = self.replay;
        if !matches!(self.found, RowKind::Board) || played.side().is_some() || played.has_several_cells() {
            return None;
        }
        self.replay.play_with(&referee.game, played, |marks| referee.has_line(marks)).ok()?;
        Some((board, mover))
    }

    /// Returns the board before a move, what else its row holds, and who makes it.
    #[inline(always)]
    pub fn play(&mut self, referee: &Referee, played: Move) -> (Board, RowKind, Option<Player>) {
        let LoggedGame { replay: Replay { board, mover, .. }, found } = *self;
        if !self.is_known() {
            return (board, found, played.side());
        }
        let result = self.replay.play_with(&referee.game, played, |marks| referee.has_line(marks));
        if result == Err(Illegal::WrongTurn) {
            self.found = RowKind::Illegal(Illegal::WrongTurn);
            return (board, self.found, played.side());
        }
        if played.has_several_cells() {
            // Nothing tells which of them was played.
            self.lose_track(Unreadable::BadMove);
        }
        (board, found, played.side().or(Some(mover)))
    }
}
