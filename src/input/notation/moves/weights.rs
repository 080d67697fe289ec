//! A flag, probability or score for each move, of which the greatest is the one that is played.

use super::lexer::tokens_of;
use super::played::Move;
use super::tokens::Item;
use crate::game::{Cells, Game};

/// What a file has for each move.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Weights {
    /// Mostly 0 and 1, among which a number outside that range is damage.
    Flags,
    /// Whole numbers, some of which are negative or masked.
    Scores,
    /// Probabilities, counts or estimates.
    Any,
}

impl Weights {
    /// `rows` has the text of all the weights of each row.
    pub fn of(rows: &[impl AsRef<[u8]>]) -> Weights {
        let lists = Vec::from_iter(rows.iter().filter_map(|row| weights(row.as_ref())));
        let flags = lists.iter().filter(|list| list.iter().all(|&weight| weight == 0.0 || weight == 1.0));
        let mut finite = lists.iter().flatten().filter(|weight| weight.is_finite());
        if 3 * flags.count() > 2 * lists.len() {
            Weights::Flags
        } else if finite.all(|it| it.fract() == 0.0) && lists.iter().flatten().any(|&it| it < 0.0) {
            Weights::Scores
        } else {
            Weights::Any
        }
    }

    /// The moves with the greatest weight. If all have 0, nothing was chosen, unless that is the score of a draw.
    #[inline]
    pub fn greatest(self, weights: impl Iterator<Item = Option<f64>>) -> Move {
        let admits = |weight: &f64| self != Weights::Flags || (0.0..=1.0).contains(weight);
        let (mut cells, mut most, mut is_set) = (0, f64::NEG_INFINITY, self == Weights::Scores);
        for (cell, weight) in weights.enumerate() {
            let Some(weight) = weight.filter(admits) else { return Move::UNREADABLE };
            cells = if weight > most { 0 } else { cells } | u64::from(weight >= most) << cell;
            most = if weight > most { weight } else { most };
            is_set |= weight != 0.0;
        }
        if is_set && most > f64::NEG_INFINITY { Move::on(Cells(cells)) } else { Move::UNREADABLE }
    }
}

/// The numbers of a list of weights. One that is missing is the lowest.
pub(crate) fn weights(value: &[u8]) -> Option<Vec<f64>> {
    let weight = |item| match item {
        Item::Number(number, _) => Some(number),
        Item::Flag(is_set) => Some(u8::from(is_set).into()),
        Item::Missing => Some(f64::NEG_INFINITY),
        Item::Keyed(..) | Item::Column(_) | Item::Lettered(..) | Item::Bad => None,
    };
    tokens_of(value)?.items.into_iter().map(weight).collect()
}

/// Whether a value has a number for each move, and can't be a list of moves: one is a fraction, a repeat or below
/// the -1 that pads a list.
pub(crate) fn are_weights(value: &[u8], game: Game) -> bool {
    weights(value).is_some_and(|weights| {
        let is_like_move = |(at, weight): (usize, &f64)| {
            weight.fract() == 0.0 && *weight >= -1.0 && !weights[..at].contains(weight)
        };
        weights.len() == game.move_count() && !weights.iter().enumerate().all(is_like_move)
    })
}
