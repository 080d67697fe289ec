//! How some columns may list the moves of a game.

use std::borrow::Cow;

use super::candidate::{Candidate, Candidates, distinct};
use super::evidence::{Fared, Fit, most, unrefuted};
use super::propose::Finder;
use crate::input::{Form, Move, MoveParser, Notation};

impl Finder<'_> {
    /// The moves played, in one column or one each.
    pub fn history(&self, columns: &[usize]) -> Candidates {
        unrefuted(&distinct(self.with_each_base(columns)), |own, other| own.fit.rules_out_base(&other.fit))
    }

    /// The same where the user has named the columns. If every game has a bad move, the other moves tell the base.
    pub fn stated_history(&self, columns: &[usize]) -> Candidates {
        let mut found = self.history(columns);
        found.retain(Candidate::reads_any);
        if !found.is_empty() {
            return found;
        }
        let mut all =
            Vec::from_iter(self.with_each_base(columns).into_iter().map(|it| (self.moves_on_board(&it), it)));
        all.retain(|(fit, _)| most(fit.sound(), fit.0.len().div_ceil(2)));
        let left = unrefuted(&all, |(own, _), (other, _)| own.lead_over(other).is_clear());
        left.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// The values of each row of the sample.
    fn lists(&self, columns: &[usize]) -> Vec<Vec<Cow<'_, [u8]>>> {
        let rows = &self.sample.rows;
        let values = |row| columns.iter().filter_map(move |&column| Some(rows.field(row, column)?.value()));
        (0..rows.len()).map(|row| values(row).collect()).collect()
    }

    fn with_each_base(&self, columns: &[usize]) -> Candidates {
        let (size, lists) = (self.given.game.usual_size(), self.lists(columns));
        let attempt = |base| {
            let notation = Notation::of_lists(&lists, columns.len(), self.game(size)?, base);
            self.attempt(columns, Form::History { notation, base }, size)
        };
        self.given.read.base.map_or(0..=1, |base| base..=base).filter_map(attempt).collect()
    }

    /// For each move in the sample rather than each row, whether it names a place on the board.
    fn moves_on_board(&self, candidate: &Candidate) -> Fit {
        let Form::History { notation, base } = candidate.layout.form else { return Fit(Vec::new()) };
        let (mut parser, mut moves, mut fit) =
            (MoveParser::new(candidate.game, notation, base), Vec::new(), Vec::new());
        parser.keeps_bad_moves = true;
        for value in self.lists(&candidate.layout.columns).iter().flatten() {
            if parser.parse(value, &mut moves).is_none() {
                moves = vec![Move::UNREADABLE];
            }
            let fared = |it: &Move| if it.is_on_board() { Fared::Sound } else { Fared::Unreadable };
            fit.extend(moves.iter().map(fared));
        }
        Fit(fit)
    }
}
