//! What is known of a row from its place in a game, and so can't be cached with its board.

use std::ops::Range;

use crate::buffer::Buffer;
use crate::game::Player;
use crate::input::{Field, Records};
use crate::verdict::{BoardVerdict, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RowFacts {
    /// The number of the row's game, from 1 through all sources. 0 where games are not known.
    pub game: u64,
    /// The row's place in its game, from 1. Without games, one more than the marks before its move. 0 if
    /// unknown.
    pub ply: u32,
    /// The cell of its move, or [`RowFacts::NO_CELL`] if it doesn't name exactly one.
    /// Like `first_blunder`, it is filled in only if its column is used.
    pub cell: u8,
    pub mover: Option<Player>,
    /// Whether the row repeats the board of the row before it in its game. For a game's first row, whether
    /// the board is empty.
    pub is_unchanged: bool,
    /// Whether its move is the first blunder of its side in its game. `None` if it has no grade.
    pub first_blunder: Option<bool>,
}

impl RowFacts {
    pub const NO_CELL: u8 = u8::MAX;
}

/// Who moves on a board and at which ply, as far as the board alone tells.
#[derive(Clone, Copy, Default)]
pub(crate) struct TurnFacts {
    pub mover: Option<Player>,
    /// 0 if there is no board.
    pub ply: u8,
}

impl TurnFacts {
    #[inline]
    pub fn of(entry: Option<&BoardVerdict>) -> TurnFacts {
        match entry {
            Some(it) if it.verdict.status != Status::Unreadable => {
                TurnFacts { mover: it.verdict.to_move, ply: it.board.occupied().len() as u8 + 1 }
            }
            _ => TurnFacts::default(),
        }
    }
}

/// Where the games are among some rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameSpans {
    /// The rows of each game that has no others.
    pub whole: Vec<Range<usize>>,
    /// Each run of rows of the other games, with the number of its game.
    pub pieces: Vec<(u64, Range<usize>)>,
    /// The numbers of the games, here or earlier, that came in pieces and will have no more.
    pub closed: Vec<u64>,
    /// The first row that breaks each game, with what was expected there.
    pub breaks: Vec<(usize, String)>,
}

/// What a stage remembers of the games that come in pieces, by their numbers.
pub(crate) type PerGame<T> = foldhash::HashMap<u64, T>;

impl GameSpans {
    pub fn clear(&mut self) {
        self.whole.clear();
        self.pieces.clear();
        self.closed.clear();
        self.breaks.clear();
    }

    /// Calls `add` for each piece, with what is remembered of its game. Then forgets the closed games.
    pub fn carry_on<T: Default>(&self, games: &mut PerGame<T>, mut add: impl FnMut(&mut T, Range<usize>)) {
        for (game, rows) in &self.pieces {
            add(games.entry(*game).or_default(), rows.clone());
        }
        self.closed.iter().for_each(|game| _ = games.remove(game));
    }
}

/// The [`RowFacts`] of a chunk's rows, and the names of their players.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    /// One for each record, or none at all if the batch has no use for them.
    pub rows: Vec<RowFacts>,
    /// Where the same side is to move on every board: whether each row calls its game's x "o", and its o "x".
    pub swapped: Vec<bool>,
    pub spans: GameSpans,
    /// The columns that name who plays x and who plays o.
    pub agents: Option<[usize; 2]>,
    /// Used instead of `agents` if the moves name their players: all names end to end. `names` has each row's
    /// range in it.
    pub name_text: Buffer,
    pub names: Vec<Range<u32>>,
}

impl Facts {
    /// The name of who makes a row's move.
    #[inline(always)]
    pub fn agent<'a>(&'a self, records: &'a Records, row: usize) -> Option<Field<'a>> {
        match self.agents {
            Some(columns) => records.field(row, columns[self.rows[row].mover? as usize]),
            None => Some(Field::within(&self.name_text, self.names.get(row)?.clone())),
        }
    }

    /// The name of who plays the other side. In a list, that is who made its last move, or else makes its next.
    pub fn opponent<'a>(&'a self, records: &'a Records, row: usize) -> Option<Field<'a>> {
        let (game, side) = (self.rows[row].game, !self.rows[row].mover?);
        if let Some(columns) = self.agents {
            return records.field(row, columns[side as usize]);
        }
        let is_in_game = |other: &usize| self.rows[*other].game == game;
        let (earlier, later) =
            ((0..row).rev().take_while(is_in_game), (row..self.names.len()).take_while(is_in_game));
        self.agent(records, earlier.chain(later).find(|&other| self.rows[other].mover == Some(side))?)
    }
}
