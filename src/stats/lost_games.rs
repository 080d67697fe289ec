//! A few games that were lost by a blunder, kept for drawing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Summary;
use crate::audit::{BlunderKind, Grade};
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
    /// The grade of each. Formats 1 and 2 lack them.
    #[serde(default)]
    pub grades: Vec<Grade>,
    /// The [score](crate::Verdict::score) for x before each move, and at the end. Formats 1 and 2 lack them.
    #[serde(default)]
    pub scores: Vec<Option<i8>>,
    /// The side that lost.
    pub loser: Player,
    /// The start of the name of who played that side, if agents are named.
    pub losing_agent: Option<String>,
    /// The same for the other side.
    pub winning_agent: Option<String>,
    /// The index in `moves` of the loser's last blunder, after which the game stayed lost.
    pub turning_point: usize,
    /// The group of that blunder's row, if there are groups.
    pub group: Option<String>,
    /// In how many moves the loser could have won there.
    pub win_in: Option<u8>,
    /// What that blunder gave away, unless the search gave up.
    pub mistake: Option<BlunderKind>,
    /// The best moves in its place.
    pub best_moves: Cells,
}

impl LostGame {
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

    /// Whose game it is. Formats 1 and 2 name only the agent.
    pub(crate) fn owner(&self) -> Option<&str> {
        self.group.as_deref().or(self.losing_agent.as_deref())
    }

    fn interest(&self, game: Game) -> Interest {
        let board = self.before_turning_point(game).map_or(Board::EMPTY, Position::board);
        Interest::new(self.win_in, self.moves.len() - 1 - self.turning_point, board)
    }

    fn place(&self) -> (usize, u64, u64) {
        (self.input, self.line, self.offset)
    }
}

/// Sorts the most telling games first: those whose loser was nearest to a win, and then those that it lost soonest.
/// Games that turn on the same board are alike, and only the most telling of them is kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Interest(u128);

impl Interest {
    /// From the board at the turning point, and the number of moves after it.
    #[inline]
    pub fn new(win_in: Option<u8>, later_moves: usize, board: Board) -> Interest {
        // Ties go by the boards. These are scrambled, or else one corner of the grid would win them all.
        const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;
        let [x, o] = Player::BOTH.map(|side| board.marks(side).0);
        let tie = (x.wrapping_mul(SCRAMBLE).rotate_left(32) ^ o).wrapping_mul(SCRAMBLE);
        Interest(u128::from(win_in.unwrap_or(u8::MAX)) << 96 | (later_moves as u128) << 64 | u128::from(tie))
    }

    /// The lowest bits stand for the board.
    #[inline]
    fn is_alike(self, other: Interest) -> bool {
        self.0 as u64 == other.0 as u64
    }
}

/// The most telling lost games of one group. Each part of the input keeps its own, so the result is the same
/// however the input was cut into parts.
#[derive(Default)]
pub(crate) struct LostGames(Vec<(Interest, LostGame)>);

impl LostGames {
    /// Whether `max` games are kept that are all more telling.
    pub fn rules_out(&self, interest: Interest, max: usize) -> bool {
        self.0.len() >= max && self.0.last().is_none_or(|&(last, _)| last < interest)
    }

    /// Whether a game that comes after those kept would be among `max`.
    #[inline]
    pub fn wants(&self, interest: Interest, max: usize) -> bool {
        let has_room = self.0.len() < max || self.0.last().is_some_and(|&(last, _)| interest < last);
        has_room && !self.0.iter().any(|&(kept, _)| kept.is_alike(interest) && kept <= interest)
    }

    pub fn add(&mut self, game: Game, lost: LostGame, max: usize) {
        self.0.push((lost.interest(game), lost));
        self.0.sort_by_key(|(interest, lost)| (*interest, lost.place()));
        for (interest, lost) in std::mem::take(&mut self.0) {
            if self.0.len() < max && !self.0.iter().any(|(kept, _)| kept.is_alike(interest)) {
                self.0.push((interest, lost));
            }
        }
    }

    pub(super) fn finish(self) -> impl Iterator<Item = LostGame> {
        self.0.into_iter().map(|(_, lost)| lost)
    }
}

impl Summary {
    /// Adds the lost games of other rows, whose groups have been added.
    pub(super) fn add_lost_games(&mut self, other: Vec<LostGame>) {
        let (mut kept, max) = (BTreeMap::<_, LostGames>::new(), self.examples_listed());
        let is_counted = |name: &String| self.groups.iter().any(|groups| groups.values.contains_key(name));
        for lost in self.lost_games.drain(..).chain(other).filter(|lost| lost.group.iter().all(is_counted)) {
            kept.entry(lost.owner().map(String::from)).or_default().add(self.rules.game, lost, max);
        }
        self.lost_games = kept.into_values().flat_map(LostGames::finish).collect();
    }
}
