//! How some columns may list the moves of a game.

use std::borrow::Cow;

use super::candidate::{Candidate, distinct};
use super::evidence::{FEWEST_ROWS, Fared, Fit, most, unrefuted};
use super::forms::Finder;
use super::places::Candidates;
use super::{Given, Sample};
use crate::input::{Flags, Form, Listed, MoveParser, Notation, Numbers, Question};

/// Asks if strings of digits have passed through integers, which drops each first move that is a 0.
pub fn check_first_moves(candidate: &Candidate, sample: &Sample, given: Given) -> Result<(), Question> {
    let Form::History { notation, base: 0 } = candidate.layout.form else { return Ok(()) };
    let fields = sample.rows.column(candidate.layout.columns[0]).flatten();
    let firsts = Vec::from_iter(fields.filter_map(|field| field.value().trim_ascii().first().copied()));
    let starts = |number: usize| firsts.iter().filter(|&&first| first == b'0' + number as u8).count();
    let moves = candidate.game.move_count();
    let is_open = notation.numbers == Numbers::Digits && given.read.base.is_none();
    // The last number is the mirror image of 0, so about as many games start with each.
    if !(is_open && starts(0) == 0 && starts(moves - 1) >= FEWEST_ROWS && (1..moves).all(|it| starts(it) > 0))
    {
        return Ok(());
    }
    let doubt =
        "its games start with every number but 0, so they may have lost their leading zeros as integers";
    Err(Question::new(
        doubt,
        [(Flags::of("base", 0), "no move was lost; otherwise export them again as text".into())],
    ))
}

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
                moves = vec![Listed::on(Listed::UNREADABLE)];
            }
            let fared =
                |it: &Listed| if it.cell < Listed::OFF_BOARD { Fared::Sound } else { Fared::Unreadable };
            fit.extend(moves.iter().map(fared));
        }
        Fit(fit)
    }
}
