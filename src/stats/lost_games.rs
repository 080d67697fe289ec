//! A few games that were lost by a blunder, kept for drawing.

use serde::{Deserialize, Serialize};

use crate::audit::BlunderKind;
use crate::game::{Board, Cells, Game, Player, Position};

/// A game that one side lost, though it could have drawn or won.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LostGame {
    /// The place of its first row in [`Summary::inputs`](super::Summary::inputs).
    pub input: usize,
    /// The line on which that row starts, from 1.
    pub line: u64,
    /// Orders the games that share a line while workers' games are combined, and is 0 afterwards.
    #[serde(skip)]
    pub(crate) offset: u64,
    /// The board before its first move.
    pub board: String,
    /// The side that made that move.
    pub first: Player,
    /// The cells that were played, numbered from 0.
    pub moves: Vec<u8>,
    /// The side that lost.
    pub loser: Player,
    /// The start of the name of who played that side, if agents are named.
    pub losing_agent: Option<String>,
    /// The same for the other side.
    pub winning_agent: Option<String>,
    /// The index in `moves` of the loser's last blunder, after which the game stayed lost.
    pub turning_point: usize,
    /// What that blunder gave away, unless the search gave up.
    pub mistake: Option<BlunderKind>,
    /// The best moves in its place.
    pub best_moves: Cells,
}

impl LostGame {
    /// The most that a summary keeps.
    pub const MAX: usize = 4;

    /// The board after each move. `None` unless they all can be played, and one is the turning point.
    pub(crate) fn boards(&self, game: Game) -> Option<Vec<Board>> {
        if self.turning_point >= self.moves.len() {
            return None;
        }
        let (mut board, mut mover) = (game.parse(&self.board).ok()?, self.first);
        let play = |&cell: &u8| {
            let cell = game.moves(board).iter().find(|&free| free == usize::from(cell))?;
            (board, mover) = (board.with(cell, Some(mover)), !mover);
            Some(board)
        };
        self.moves.iter().map(play).collect()
    }

    /// The position in which the loser went wrong.
    pub(crate) fn before_turning_point(&self, game: Game) -> Option<Position> {
        let (after, cell) = (self.boards(game)?[self.turning_point], self.moves[self.turning_point].into());
        game.state(after.with(cell, None), after.at(cell)?).ok()?.position()
    }

    /// One game is shown for each agent that loses, or without agents, for each list of moves.
    fn is_like(&self, other: &LostGame) -> bool {
        self.losing_agent == other.losing_agent && (self.losing_agent.is_some() || self.moves == other.moves)
    }
}

/// Keeps the first games that differ. Each part of the input has kept its own first games, so the
/// result is the same however the input was cut into parts.
pub(crate) fn add_lost_games(kept: &mut Vec<LostGame>, other: impl IntoIterator<Item = LostGame>) {
    let mut all: Vec<_> = kept.drain(..).chain(other).collect();
    all.sort_by_key(|game| (game.input, game.line, game.offset));
    for game in all {
        if kept.len() < LostGame::MAX && !kept.iter().any(|kept| kept.is_like(&game)) {
            kept.push(game);
        }
    }
}
