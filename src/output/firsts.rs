//! Telling the first row of each position from its repeats.

use super::Unique;
use super::added::Answer;
use crate::game::{Board, Player, Size, Symmetries};
use crate::stats::PositionSet;

/// The positions that one worker has written.
#[derive(Clone)]
pub(crate) struct Firsts {
    earlier: PositionSet,
    symmetries: Option<Symmetries>,
}

pub(crate) enum Novelty {
    /// The row has no position, so it is like no other.
    Exempt,
    /// The first for this worker. Another may have had it on an earlier row.
    First(Board, Option<Player>),
    Repeat,
}

impl Firsts {
    pub fn new(unique: Unique, size: Size) -> Firsts {
        let symmetries = (unique == Unique::Class).then(|| Symmetries::new(size));
        Firsts { earlier: PositionSet::new(size), symmetries }
    }

    #[inline]
    pub fn meet(&mut self, answer: Option<Answer>) -> Novelty {
        let Some(Answer { board, verdict, .. }) = answer.filter(|answer| answer.verdict.status.is_legal())
        else {
            return Novelty::Exempt;
        };
        let board = self.symmetries.as_ref().map_or(board, |all| all.canonical(board));
        match self.earlier.insert(board, verdict.to_move) {
            true => Novelty::First(board, verdict.to_move),
            false => Novelty::Repeat,
        }
    }
}
