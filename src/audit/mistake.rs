//! What a move gave away or overlooked, beyond its grade.

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

use crate::game::{Cells, Game, Outcome, Position, State};
use crate::verdict::BoardVerdict;

/// What a blunder gave away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, Display, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BlunderKind {
    /// The mover could force a win, and now can only draw.
    WinToDraw,
    /// The mover could force a win, and now the opponent can.
    WinToLoss,
    /// The mover could hold a draw, and now the opponent can force a win.
    DrawToLoss,
}

/// A few facts about a playable move, packed into one index so that one table of counts covers them all. An
/// unplayable move has no flags set.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct MoveFlags(u8);

impl MoveFlags {
    /// The number of possible values.
    pub const COUNT: usize = 20;

    /// The lowest two bits are `MISSED_WIN` and `MISSED_BLOCK`. The rest, in units of `CHANCE`, is 0 if no
    /// move is a blunder, 1 if some move is, and 2 to 4 for the [`BlunderKind`] of this one.
    const MISSED_WIN: u8 = 1;
    const MISSED_BLOCK: u8 = 2;
    const CHANCE: u8 = 4;
    /// It is not counted, so it is no part of the index.
    const ENDS_GAME: u8 = 128;

    /// Every possible value, in the order of [`MoveFlags::index`].
    pub fn all() -> impl Iterator<Item = MoveFlags> {
        (0..MoveFlags::COUNT as u8).map(MoveFlags)
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 & !MoveFlags::ENDS_GAME).into()
    }

    /// What the move gave away. `None` if it is no blunder, or if the search could not settle its kind.
    #[inline(always)]
    pub fn mistake(self) -> Option<BlunderKind> {
        use BlunderKind::*;
        [None, None, Some(WinToDraw), Some(WinToLoss), Some(DrawToLoss)]
            [self.index() / usize::from(MoveFlags::CHANCE)]
    }

    /// Whether the mover had a chance to blunder: some move of the position is one.
    pub fn is_chance(self) -> bool {
        self.index() >= MoveFlags::CHANCE.into()
    }

    /// Whether it is one move, which makes a line or fills the board.
    #[inline(always)]
    pub fn ends_game(self) -> bool {
        self.0 & MoveFlags::ENDS_GAME != 0
    }

    pub fn is_missed_win(self) -> bool {
        self.0 & MoveFlags::MISSED_WIN != 0
    }

    pub fn is_missed_block(self) -> bool {
        self.0 & MoveFlags::MISSED_BLOCK != 0
    }

    /// The flags of playing any of `cells`, which must be playable on a solved board. As with grades,
    /// the worst of them counts. `solve` is asked only about blunders from a win.
    pub fn of(game: &Game, entry: &BoardVerdict, cells: Cells, solve: impl Fn(Position) -> Outcome) -> Self {
        let BoardVerdict { board, verdict, .. } = *entry;
        let chance = MoveFlags::CHANCE * u8::from(verdict.safe_moves != game.moves(board));
        let makes_line = |mover| game.has_line(board.marks(mover) | cells);
        let is_last = cells == game.empty_cells(board) || verdict.to_move.is_some_and(makes_line);
        let known = chance + MoveFlags::ENDS_GAME * u8::from(is_last && cells.len() == 1);
        // A best move can't have missed a win or a block, so only the other moves need a look.
        let worse = cells - verdict.best_moves;
        if worse.is_empty() {
            return MoveFlags(known);
        }
        let Some(position) = entry.position(game) else { return MoveFlags(known) };
        let wins_at_once = |position: Position, cells: Cells| {
            cells.iter().any(|cell| game.play(position, cell) == State::Won(position.to_move()))
        };
        let is_won = verdict.outcome == Some(Outcome::win_for(position.to_move()));
        let missed_win = is_won && wins_at_once(position, verdict.best_moves);
        let missed_block = (worse.iter().filter_map(|cell| game.play(position, cell).position()))
            .any(|next| wins_at_once(next, game.moves(next.board())));

        let blunders = cells - verdict.safe_moves;
        let mistake = match is_won {
            _ if blunders.is_empty() => None,
            false => Some(BlunderKind::DrawToLoss),
            true if missed_block => Some(BlunderKind::WinToLoss),
            true => thrown_win(blunders.iter().map(|cell| match game.play(position, cell) {
                State::InPlay(next) => solve(next),
                State::Won(winner) => Outcome::win_for(winner),
                State::Drawn => Outcome::Draw,
            })),
        };
        let missed =
            MoveFlags::MISSED_WIN * u8::from(missed_win) + MoveFlags::MISSED_BLOCK * u8::from(missed_block);
        MoveFlags(known + missed + mistake.map_or(0, |mistake| MoveFlags::CHANCE * (mistake as u8 + 1)))
    }
}

/// The worst kind among some blunders in a won position, given the outcome after each. `None` if an unknown
/// outcome leaves that open.
fn thrown_win(outcomes: impl Iterator<Item = Outcome>) -> Option<BlunderKind> {
    let mut mistake = Some(BlunderKind::WinToDraw);
    for outcome in outcomes {
        match outcome {
            Outcome::X | Outcome::O => return Some(BlunderKind::WinToLoss),
            Outcome::Unknown => mistake = None,
            Outcome::Draw => {}
        }
    }
    mistake
}
