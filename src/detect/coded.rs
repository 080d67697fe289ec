//! Boards whose cells are not listed one by one: a number, a list of flags, or one of those for each side.

use super::candidate::Candidate;
use super::evidence::{FEWEST_SHORT, most, nearly_all};
use super::forms::{Finder, MAX_TEXT_BYTES};
use super::places::Candidates;
use crate::game::Size;
use crate::input::{BoardCode, Form, Planes, Spelling, digits_in, flags_in, inner_lists};

fn reads_most(candidate: &Candidate) -> bool {
    most(candidate.fit.readable(), candidate.rows)
}

impl Finder<'_> {
    /// The readings of `columns` under the code that was stated, or else as flags.
    pub fn coded(&self, columns: &[usize]) -> Candidates {
        let size = self.given.game.usual_size();
        match (self.given.read.code, columns) {
            (Some(code), [_, _]) if code.is_by_side() => {
                self.sides(columns, Spelling::Number(code, size), size)
            }
            (Some(code), &[column]) if !code.is_by_side() => {
                self.spelled(column, Spelling::Number(code, size), size)
            }
            (None, &[column]) => self.planes(column),
            (None, &[x, o]) => {
                let Some(cells) = self.flag_count(x).filter(|&cells| self.flag_count(o) == Some(cells))
                else {
                    return Vec::new();
                };
                let spelling =
                    Spelling::Flags(Planes { count: 1, is_by_cell: true, ends_in_turn: false, turn: None });
                self.on_any_grid(cells, |size| self.sides(columns, spelling, size))
                    .into_iter()
                    .filter(reads_most)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The same for each column and each pair of neighbours. Nothing but legal boards tells them from other numbers.
    pub fn coded_places(&self) -> Vec<Candidates> {
        let may_be_coded =
            |&column: &usize| self.given.read.code.is_some() || self.flag_count(column).is_some();
        let columns = Vec::from_iter((0..self.names.len()).filter(may_be_coded));
        let are_boards = |it: &Candidate| reads_most(it) && it.fit.fits() && it.is_two_sided();
        let places = columns.windows(1).chain(columns.windows(2)).map(|columns| self.coded(columns));
        places.filter(|place| place.first().is_some_and(are_boards)).collect()
    }

    /// Strings of digits that have passed through integers. Some are too short, and none starts with a zero.
    pub fn without_leading_zeros(&self, column: usize) -> Option<Candidates> {
        let values = Vec::from_iter(
            self.sample
                .rows
                .column(column)
                .flatten()
                .filter(|field| field.len <= MAX_TEXT_BYTES)
                .map(|field| field.value()),
        );
        let numbers = Vec::from_iter(values.iter().filter_map(|value| digits_in(value)));
        let size = self.size(numbers.iter().map(|digits| digits.len()).max()?)?;
        let short = numbers.iter().filter(|digits| digits.len() < size.cells()).count();
        if short < FEWEST_SHORT || numbers.iter().any(|digits| matches!(digits[..], [b'0', _, ..])) {
            return None;
        }
        let padded = self.spelled(column, Spelling::Number(BoardCode::Digits, size), size);
        let are_boards = |it: &Candidate| nearly_all(it.fit.readable(), numbers.len()) && it.is_two_sided();
        padded.first().is_some_and(are_boards).then_some(padded)
    }

    /// Under gravity, a list for each column of the grid, which holds only its marks.
    pub fn stacks(&self, column: usize) -> Option<Candidates> {
        let size = Some(self.given.game.usual_size()).filter(|_| self.given.game.gravity)?;
        let fields =
            Vec::from_iter(self.sample.glance().filter_map(|row| self.sample.rows.field(row, column)));
        let are_stacks = |value: &[u8]| {
            // A blank among the items is an empty cell, and so of a list that has all cells.
            let height = |list: &[u8]| if list.is_empty() { 0 } else { Spelling::Slots.count(list) };
            let heights = Vec::from_iter(inner_lists(value).map(height));
            heights.len() == size.columns() && heights.iter().any(|&height| height != heights[0])
        };
        let stacked = fields.iter().filter(|field| field.len <= MAX_TEXT_BYTES && are_stacks(&field.value()));
        most(stacked.count(), fields.len()).then(|| self.spelled(column, Spelling::Stacks(size.rows()), size))
    }

    /// Settles the symbols of a column that `spelling` reads.
    fn spelled(&self, column: usize, spelling: Spelling, size: Size) -> Candidates {
        self.with_symbols(
            (&[column], size),
            |marks| Form::Text(spelling, marks),
            |census| {
                for field in self.sample.rows.column(column).flatten() {
                    spelling.for_each_cell(&field.value(), |cell| census.add(cell));
                }
            },
        )
    }

    fn sides(&self, columns: &[usize], spelling: Spelling, size: Size) -> Candidates {
        let usual = self.attempt(columns, Form::Sides(spelling), size);
        match self.given.read.board {
            // The list of columns is the only way to say which is x, so it must settle the matter.
            Some(_) => Vec::from_iter(usual),
            None => usual.into_iter().flat_map(|usual| self.with_sides(true, usual)).collect(),
        }
    }

    /// How many flags the values of a column list, if most list as many.
    fn flag_count(&self, column: usize) -> Option<usize> {
        let fields = self.sample.glance().filter_map(|row| self.sample.rows.field(row, column));
        let count = |value: &[u8]| {
            Some(value).filter(|it| it.len() <= MAX_TEXT_BYTES).and_then(flags_in).map_or(0, |it| it.len())
        };
        let mut counts = Vec::from_iter(fields.map(|field| count(&field.value())));
        counts.sort_unstable();
        let median = *counts.get(counts.len() / 2)?;
        (median > 1 && most(counts.iter().filter(|&&count| count == median).count(), counts.len()))
            .then_some(median)
    }

    /// Two or three flags for each cell, all in one column.
    fn planes(&self, column: usize) -> Candidates {
        let Some(flags) = self.flag_count(column) else { return Vec::new() };
        // The length of the innermost lists, if there are several.
        let inner = self.sample.rows.column(column).flatten().find_map(|field| {
            let value = field.value();
            let first = value.get(memchr::memchr(b'[', &value)?..memchr::memchr(b']', &value)?)?;
            flags_in(first).map(|first| first.len()).filter(|&len| len < flags)
        });
        let read = |count: usize, size: Size| {
            let arranged = |is_by_cell, is_possible: bool| {
                let endings = [true, false]
                    .into_iter()
                    .filter(|&ends_in_turn| is_possible && (count > 2 || !ends_in_turn));
                let found = endings.map(|ends_in_turn| {
                    self.spelled(
                        column,
                        Spelling::Flags(Planes { count, is_by_cell, ends_in_turn, turn: None }),
                        size,
                    )
                });
                found
                    .filter(|found| found.first().is_some_and(reads_most))
                    .max_by_key(|found| found[0].fit.readable())
            };
            let by_cell = arranged(true, inner.is_none_or(|len| len == count));
            let by_plane =
                arranged(false, inner.is_none_or(|len| len == size.columns() || len == size.cells()));
            match (by_cell, by_plane) {
                (Some(usual), Some(other)) if other[0].fit.lead_over(&usual[0].fit).is_clear() => other,
                (usual, other) => usual.or(other).unwrap_or_default(),
            }
        };
        // Only the shape of a nested list is reason to try grids that are not square.
        let may_fit = |&count: &usize| {
            flags.is_multiple_of(count) && (inner.is_some() || self.size(flags / count).is_some())
        };
        [2, 3]
            .into_iter()
            .filter(may_fit)
            .flat_map(|count| self.on_any_grid(flags / count, |size| read(count, size)))
            .collect()
    }
}
