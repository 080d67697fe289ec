//! Columns that name the side to move.

use std::collections::BTreeSet;

use super::{Memo, Reading, Records, Token};
use crate::game::{Board, Player};

/// A column whose values stand for x and o.
#[derive(Clone)]
pub(crate) struct SideColumn {
    pub column: usize,
    /// Whether it is known which value is which side.
    pub is_certain: bool,
    /// Whether its values are usual ways to write a side, rather than names or numbers of moves.
    pub holds_sides: bool,
    /// The file's own values for x and o, which go before the usual ones.
    own: Vec<(Token, Player)>,
    memo: Memo<Option<Player>>,
}

fn usual_side(token: &Token) -> Option<Player> {
    match token.as_str().trim_start_matches("player").trim_start_matches([' ', '_', '-']) {
        _ if token.as_str() == "-1" => Some(Player::O),
        "x" | "1" | "cross" | "crosses" => Some(Player::X),
        "o" | "2" | "nought" | "noughts" => Some(Player::O),
        _ => None,
    }
}

impl SideColumn {
    /// Works out which value is which side, given the boards of the sample that are in play, by row.
    pub fn fit(reading: &Reading, column: usize, in_play: &[(usize, Board)]) -> SideColumn {
        let marks = reading.layout.marks().into_iter();
        let mut own: Vec<_> =
            marks.flat_map(|marks| [(marks.x.clone(), Player::X), (marks.o.clone(), Player::O)]).collect();
        let value =
            |&(row, board): &(usize, Board)| Some((reading.frame.sample.field(row, column)?.token(), board));
        let values: Vec<_> =
            in_play.iter().filter_map(value).filter(|(token, _)| !token.is_blank()).collect();
        let distinct = Vec::from_iter(BTreeSet::from_iter(values.iter().map(|(token, _)| token)));

        let mut is_certain = true;
        if let [a, b] = distinct[..] {
            let (are_flags, known) =
                (a.flag().and(b.flag()).is_some(), [a, b].map(|token| side(&own, token)));
            if known == [None, None] || (are_flags && known.contains(&None)) {
                // Values such as 0 and 1: the boards whose counts show the side to move tell which is which.
                let vote = |(token, board): &(Token, Board)| {
                    let x_is_behind =
                        board.marks(Player::O).len() as i64 - board.marks(Player::X).len() as i64;
                    if token == a { x_is_behind } else { -x_is_behind }
                };
                let votes: i64 = values.iter().map(vote).sum();
                let first = if votes > 0 { Player::X } else { Player::O };
                (own, is_certain) = (vec![(a.clone(), first), (b.clone(), !first)], votes != 0);
            }
        }
        let is_usual = |token: &Token| {
            token.flag().or(usual_side(token).map(|_| true)).is_some()
                || reading.layout.marks().is_some_and(|marks| marks.player(token).is_some())
        };
        let holds_sides = values.iter().filter(|(token, _)| is_usual(token)).count() * 10 >= values.len() * 9;
        SideColumn { column, is_certain, holds_sides, own, memo: Memo::new(None) }
    }

    #[inline]
    pub fn read(&mut self, records: &Records, row: usize) -> Option<Player> {
        self.memo.get(records.field(row, self.column)?, |value| side(&self.own, &Token::new(value)))
    }
}

fn side(own: &[(Token, Player)], token: &Token) -> Option<Player> {
    own.iter().find(|(value, _)| value == token).map(|&(_, side)| side).or_else(|| usual_side(token))
}
