//! Boards whose cells are not listed one by one: a number, a list of flags, or one of those for each side.

use super::finder::{Finder, MAX_TEXT_BYTES};
use crate::detect::evidence::{many, most, nearly_all};
use crate::detect::reading::Reading;
use crate::game::Size;
use crate::input::{BoardCode, Form, PlaneAxis, Planes, Spelling, digits_in, flags_in, inner_lists};

/// The fewest strings of digits that must be short for their leading zeros to count as lost. One may be damage.
const FEWEST_SHORT: usize = 2;

/// The array shape of the nested list `value`, such as `[3, 3, 2]`. `items` counts its innermost values.
fn shape(value: &[u8], items: usize) -> Vec<usize> {
    let (mut depth, mut lists) = (0usize, Vec::new());
    for &byte in value {
        if byte == b'[' {
            depth += 1;
            lists.resize(lists.len().max(depth), 0);
            lists[depth - 1] += 1;
        } else if byte == b']' {
            depth = depth.saturating_sub(1);
        }
    }
    lists.push(items);
    // Axes of length 1, such as a neural network's batch axis, are dropped.
    lists.windows(2).map(|pair| pair[1] / pair[0]).filter(|&length| length > 1).collect()
}

impl Finder<'_> {
    /// The readings of `columns` as numbers under the stated `--code`, or else as lists of flags.
    pub fn coded(&self, columns: &[usize]) -> Vec<Reading> {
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
                    .filter(Reading::reads_most)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Tries [`Finder::coded`] on each column and each pair of neighbours. Only legality tells coded boards
    /// from other numbers.
    pub fn coded_places(&self) -> Vec<Vec<Reading>> {
        let may_be_coded =
            |&column: &usize| self.given.read.code.is_some() || self.flag_count(column).is_some();
        let columns = Vec::from_iter(self.searched_columns().filter(may_be_coded));
        let are_boards =
            |it: &Reading| it.reads_most() && (self.knows_cells() || (it.fit.fits() && it.is_two_sided()));
        let places = columns.windows(1).chain(columns.windows(2)).map(|columns| self.coded(columns));
        places.filter(|place| place.first().is_some_and(are_boards)).collect()
    }

    /// Reads `column` as boards of digits that lost their leading zeros, as `12000` for `000012000`. Several
    /// values must be too short, and none may start with a zero.
    pub fn without_leading_zeros(&self, column: usize) -> Option<Vec<Reading>> {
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
        let are_boards = |it: &Reading| nearly_all(it.fit.readable(), numbers.len()) && it.is_two_sided();
        padded.first().is_some_and(are_boards).then_some(padded)
    }

    /// Under gravity, reads `column` as a list of marks for each column of the grid: `[[1, 2], [], [1]]`.
    pub fn stacks(&self, column: usize) -> Option<Vec<Reading>> {
        if !self.given.game.gravity {
            return None;
        }
        let size = self.given.game.usual_size();
        let fields =
            Vec::from_iter(self.sample.glance().filter_map(|row| self.sample.rows.field(row, column)));
        // Blank items count: they are empty cells, so lists that have them all come out equally long.
        let height = |list: &[u8]| if list.is_empty() { 0 } else { Spelling::Slots.count(list) };
        let fitting = fields.iter().filter(|field| field.len <= MAX_TEXT_BYTES);
        let mut boards =
            Vec::from_iter(fitting.map(|it| Vec::from_iter(inner_lists(&it.value()).map(height))));
        boards.retain(|heights| heights.len() == size.columns());
        // A full board fits stacks, but only uneven lists tell them from a grid.
        let full = boards.iter().filter(|heights| heights.iter().all(|&it| it == size.rows())).count();
        let uneven = boards.iter().filter(|heights| heights.iter().any(|&it| it != heights[0])).count();
        let are_stacks = many(uneven, fields.len()) && most(uneven + full, fields.len());
        are_stacks.then(|| self.spelled(column, Spelling::Stacks(size.rows()), size))
    }

    /// Settles the symbols of a column that `spelling` reads.
    fn spelled(&self, column: usize, spelling: Spelling, size: Size) -> Vec<Reading> {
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

    fn sides(&self, columns: &[usize], spelling: Spelling, size: Size) -> Vec<Reading> {
        let usual = self.attempt(columns, Form::Sides(spelling), size);
        match self.given.read.board {
            // The order of the columns in `--board` is the only way to say which is x, so it is final.
            Some(_) => Vec::from_iter(usual),
            None => usual.into_iter().flat_map(|usual| self.with_sides(true, usual)).collect(),
        }
    }

    /// How many flags a value of `column` lists, if most values list the same number.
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

    /// Two or three flags for each cell, all in one column. The shape of a nested list gives their order and the grid.
    fn planes(&self, column: usize) -> Vec<Reading> {
        let Some(flags) = self.flag_count(column) else { return Vec::new() };
        let mut values = self.sample.rows.column(column).flatten().map(|field| field.value());
        let whole = values.find(|value| flags_in(value).is_some_and(|all| all.len() == flags));
        let shape = shape(&whole.unwrap_or_default(), flags);
        let read = |count: usize, is_by_cell: bool| {
            let grid = match (&shape[..], is_by_cell) {
                ([] | [_], _) => {
                    return self.size(flags / count).map(|it| self.in_planes(column, count, is_by_cell, it));
                }
                ([grid @ .., last], true) if *last == count => grid,
                ([first, grid @ ..], false) if *first == count => grid,
                _ => return None,
            };
            let read = |size| self.in_planes(column, count, is_by_cell, size);
            match *grid {
                [rows, columns] if rows.min(columns) < 3 => None,
                [rows, columns] if self.given.game.size.is_none() => {
                    Some(read(self.grid_of(Size::new(rows, columns).ok()?)))
                }
                _ => Some(self.on_any_grid(flags / count, read)),
            }
        };
        let mut found = Vec::new();
        for count in [2, 3].into_iter().filter(|&count| flags.is_multiple_of(count)) {
            let [by_cell, by_plane] =
                [true, false].map(|is_by_cell| read(count, is_by_cell).unwrap_or_default());
            found.extend(
                match (self.plane_axis(count, &by_plane, &by_cell), by_cell.first(), by_plane.first()) {
                    (Some(PlaneAxis::First), ..) | (None, None, _) => by_plane,
                    (None, Some(usual), Some(other)) if other.fit.lead_over(&usual.fit).is_clear() => {
                        by_plane
                    }
                    _ => by_cell,
                },
            );
        }
        found
    }

    /// A third plane is of the empty cells or of the turn, whichever makes more rows readable.
    fn in_planes(&self, column: usize, count: usize, is_by_cell: bool, size: Size) -> Vec<Reading> {
        let endings: &[bool] = if count > 2 { &[true, false] } else { &[false] };
        let read = |&ends_in_turn| {
            self.spelled(
                column,
                Spelling::Flags(Planes { count, is_by_cell, ends_in_turn, turn: None }),
                size,
            )
        };
        let found = endings.iter().map(read).filter(|found| found.first().is_some_and(Reading::reads_most));
        found.max_by_key(|found| found[0].fit.readable()).unwrap_or_default()
    }
}
