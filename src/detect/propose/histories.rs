//! How some columns may list the moves of a game.

use std::borrow::Cow;

use super::finder::Finder;
use crate::audit::Audits;
use crate::detect::evidence::{FEWEST_ROWS, Fit, RowFit, most, unrefuted};
use crate::detect::reading::{Reading, distinct};
use crate::detect::sample::Sample;
use crate::detect::user_options::UserOptions;
use crate::game::Game;
use crate::input::{Flags, Form, Move, MoveParser, Notation, Numbers, Question, Syntax};

/// Asks if games such as `0481` seem to have been stored as integers, which drops a first move of 0.
pub fn check_first_moves(reading: &Reading, given: UserOptions) -> Result<(), Question> {
    let Form::History { notation, base: 0 } = reading.layout.form else { return Ok(()) };
    let fields = reading.sample.rows.column(reading.layout.columns[0]).flatten();
    let firsts = Vec::from_iter(fields.filter_map(|field| field.value().trim_ascii().first().copied()));
    let starts = |number: usize| firsts.iter().filter(|&&first| first == b'0' + number as u8).count();
    let moves = reading.game().move_count();
    let is_open = notation.numbers == Numbers::Digits && given.read.base.is_none();
    // By symmetry, about as many games should start with 0 as with the highest number. So if many start with
    // that and none with 0, the zeros were probably lost.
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
    /// The readings of `columns` as lists of moves. A string of digits could be an id, so it needs a name
    /// such as `moves`, a stated size, or more legal games than chance gives.
    pub fn history(&self, columns: &[usize]) -> Vec<Reading> {
        let mut found = self.unrefuted_bases(columns);
        if !self.names[columns[0]].speaks_of_moves() && self.given.game.size.is_none() {
            found.retain(|it| self.beats_chance(it));
        }
        found
    }

    /// False if the moves are strings of digits, and random digits would make legal games over half as often.
    fn beats_chance(&self, it: &Reading) -> bool {
        if !matches!(it.layout.form, Form::History { notation, .. } if notation.numbers == Numbers::Digits) {
            return true;
        }
        let (game, fields) = (it.game(), self.sample.rows.column(it.layout.columns[0]).flatten());
        let playable =
            |ply: usize| game.move_count().saturating_sub(if game.has_gravity() { 0 } else { ply });
        let chance = |plies: usize| (0..plies).map(|ply| playable(ply) as f64 / 10.0).product::<f64>();
        let by_chance: f64 = fields.map(|field| chance(field.value().trim_ascii().len())).sum();
        it.fit.sound() as f64 >= 2.0 * by_chance
    }

    /// The readings of `columns` as moves from 0 and from 1, without a base that the lists or the moves to
    /// grade rule out.
    fn unrefuted_bases(&self, columns: &[usize]) -> Vec<Reading> {
        let all = distinct(self.with_each_base(columns));
        let mut left = unrefuted(&all, |own, other| own.fit.rules_out_base(&other.fit));
        if left.len() > 1
            && let Some(base) = self.base_of_graded_moves(left[0].game())
        {
            left.retain(|it| it.layout.base() == Some(base));
        }
        left
    }

    /// The base that the moves to grade show. On 3x3, it is 0 if they have a 0 and no 9, and 1 the other way
    /// round.
    fn base_of_graded_moves(&self, game: Game) -> Option<u8> {
        let Audits { grade: Some(grade), grade_base: None, .. } = self.given.audits else { return None };
        let [column] = self.sample.header.resolve(grade).ok()?[..] else { return None };
        let numbers = self.sample.rows.column(column).filter_map(|field| field?.token().whole_number());
        match [0, game.move_count() as i64].map(|end| numbers.clone().any(|number| number == end)) {
            [true, false] => Some(0),
            [false, true] => Some(1),
            _ => None,
        }
    }

    /// The moves in columns that the user has named. If every game has a bad move, the other moves tell the base.
    pub fn stated_history(&self, columns: &[usize]) -> Vec<Reading> {
        if self.is_split_list(columns) {
            return Vec::new();
        }
        let mut found = self.unrefuted_bases(columns);
        found.retain(Reading::reads_any);
        if !found.is_empty() {
            return found;
        }
        let mut all =
            Vec::from_iter(self.with_each_base(columns).into_iter().map(|it| (self.moves_on_board(&it), it)));
        all.retain(|(fit, _)| most(fit.sound(), fit.0.len().div_ceil(2)));
        let left = unrefuted(&all, |(own, _), (other, _)| own.lead_over(other).is_clear());
        left.into_iter().map(|(_, reading)| reading).collect()
    }

    /// Whether one column holds only first moves, because lines such as `6 5 8` were split at their spaces.
    fn is_split_list(&self, columns: &[usize]) -> bool {
        let Sample { syntax, header, rows, .. } = &**self.sample;
        let is_split = *syntax == Syntax::Delimited(b' ') && !header.is_given && header.len() > 1;
        is_split && columns == [0] && rows.column(0).flatten().all(|field| field.len <= 2)
    }

    /// For each row of the sample, its values in `columns`.
    fn lists(&self, columns: &[usize]) -> Vec<Vec<Cow<'_, [u8]>>> {
        let rows = &self.sample.rows;
        let values = |row| columns.iter().filter_map(move |&column| Some(rows.field(row, column)?.value()));
        (0..rows.len()).map(|row| values(row).collect()).collect()
    }

    fn with_each_base(&self, columns: &[usize]) -> Vec<Reading> {
        let (size, lists) = (self.given.game.usual_size(), self.lists(columns));
        let attempt = |base| {
            let notation = Notation::of_lists(&lists, columns.len(), self.game(size)?, base);
            self.attempt(columns, Form::History { notation, base }, size)
        };
        self.given.read.base.map_or(0..=1, |base| base..=base).filter_map(attempt).collect()
    }

    /// For each move in the sample rather than each row, whether it names a place on the board.
    fn moves_on_board(&self, reading: &Reading) -> Fit {
        let Form::History { notation, base } = reading.layout.form else { return Fit(Vec::new()) };
        let (mut parser, mut moves, mut fit) =
            (MoveParser::new(reading.game(), notation, base), Vec::new(), Vec::new());
        parser.keeps_bad_moves = true;
        for value in self.lists(&reading.layout.columns).iter().flatten() {
            if parser.parse(value, &mut moves).is_none() {
                moves = vec![Move::UNREADABLE];
            }
            let row_fit = |it: &Move| if it.is_on_board() { RowFit::Sound } else { RowFit::Unreadable };
            fit.extend(moves.iter().map(row_fit));
        }
        Fit(fit)
    }
}
