//! How some columns may spell a board: as text, a cell each or flags. Each function gives the
//! one reading that fits, or several if the rows don't choose, or none.

use super::finder::{Finder, MAX_TEXT_BYTES};
use crate::detect::evidence::{GLANCE_ROWS, many, usual_or_better};
use crate::detect::reading::{Reading, distinct};
use crate::detect::sample::spread;
use crate::game::Size;
use crate::input::{Form, Marks, PlaneAxis, Spelling};

impl Finder<'_> {
    /// The readings with one of `columns` for each cell.
    pub fn cells(&self, columns: &[usize], size: Size) -> Vec<Reading> {
        let rows = &self.sample.rows;
        self.with_symbols((columns, size), Form::Cells, |census| {
            for row in (0..rows.len()).filter(|&row| self.sample.is_filled(row)) {
                columns
                    .iter()
                    .filter_map(|&column| rows.field(row, column))
                    .for_each(|field| census.add(&field.value()));
            }
        })
    }

    /// The readings with the whole board as text in one column, or one row of the board in each of `columns`.
    pub fn texts(&self, columns: &[usize]) -> Vec<Reading> {
        if let [column] = *columns
            && let Some(padded) = self.without_leading_zeros(column).or_else(|| self.stacks(column))
        {
            return padded;
        }
        let rows = &self.sample.rows;
        let fields = |row| columns.iter().filter_map(move |&column| rows.field(row, column));
        let least = if self.given.read.board.is_some() || self.given.game.size.is_some() { 1 } else { 9 };
        let is_long_enough =
            |&row: &usize| (least..=MAX_TEXT_BYTES).contains(&fields(row).map(|field| field.len).sum());
        let filled = Vec::from_iter((0..rows.len()).filter(is_long_enough));
        // Where a name says that boards are here, even a few among many failures must be found.
        let is_named = self.given.read.board.is_some() || self.names[columns[0]].is_board();
        let glance = spread(0..filled.len(), if is_named { 4 * GLANCE_ROWS } else { GLANCE_ROWS });
        let glance = Vec::from_iter(glance.map(|at| filled[at]));
        let count =
            |spelling: Spelling, row| fields(row).map(|field| spelling.count(&field.value())).sum::<usize>();

        let counts =
            Spelling::ALL.map(|spelling| Vec::from_iter(glance.iter().map(|&row| count(spelling, row))));
        let mut places = Vec::new();
        let in_quotes = Vec::from_iter(glance.iter().map(|&row| count(Spelling::Quoted, row)));
        let rows_with_fewer =
            |own: &[usize], other: &[usize]| own.iter().zip(other).filter(|(a, b)| a < b).count();
        for (at, spelling) in Spelling::ALL.into_iter().enumerate() {
            // Skip a spelling that counts the same cells as an earlier one, or that overlooks `''` in a list.
            let overlooks =
                rows_with_fewer(&counts[at], &in_quotes) > rows_with_fewer(&in_quotes, &counts[at]);
            if counts[..at].contains(&counts[at]) || overlooks {
                continue;
            }
            let alike = Spelling::ALL.into_iter().zip(&counts).filter(|(_, other)| **other == counts[at]);
            let read = |size: Size| {
                let form = |marks: Marks| {
                    Form::Text(Spelling::best_for(&marks, alike.clone().map(|it| it.0)), marks)
                };
                self.with_symbols((columns, size), form, |census| {
                    for field in filled
                        .iter()
                        .filter(|&&row| count(spelling, row) == size.cells())
                        .flat_map(|&row| fields(row))
                    {
                        spelling.for_each_cell(&field.value(), |cell| census.add(cell));
                    }
                })
            };
            let written_rows = |row| match *columns {
                [column] => rows.field(row, column).map_or(1, |field| spelling.rows(&field.value())),
                _ => columns.len(),
            };
            let mut shapes = Vec::from_iter(
                glance.iter().zip(&counts[at]).map(|(&row, &cells)| (cells, written_rows(row))),
            );
            shapes.extend(self.given.game.size.filter(|_| rows.len() == 0).map(|size| (size.cells(), 1)));
            shapes.sort_unstable();
            for same in shapes.chunk_by(|a, b| a == b).filter(|same| same[0].0.is_multiple_of(columns.len()))
            {
                let (cells, height) = same[0];
                let is_drawn = height > 1 && cells >= least.max(2 * height) && self.given.game.size.is_none();
                let drawn = Size::new(height, cells / height).map(|lists| self.grid_of(lists));
                let drawn = drawn.ok().filter(|size| is_drawn && size.cells() == cells);
                places.push(match drawn.or(self.size(cells)) {
                    Some(size) => read(size),
                    None if many(same.len(), shapes.len()) => self.on_any_grid(cells, read),
                    None => Vec::new(),
                });
            }
        }
        places.retain(|place| !place.is_empty());
        places.sort_by_key(|place| (std::cmp::Reverse(place[0].fit.readable()), place[0].is_grid_guessed));
        let is_better = |own: &Reading, other: &Reading| {
            // If spaces count as cells, the padding in `x, o, .` would pass for a larger grid.
            let is_padded = matches!(other.layout.form, Form::Text(Spelling::CharactersAndSpaces, _))
                && (other.size().rows() != other.size().columns()
                    || matches!(own.layout.form, Form::Text(Spelling::Slots | Spelling::Quoted, _)));
            // No flag chooses a spelling, so of readings that the same flags would select, only the first
            // stays.
            let is_alike = own.layout_flags() == other.layout_flags();
            let reads_more = own.fit.reads_far_more_than(&other.fit)
                || (own.size() == other.size() && own.fit.readable() > other.fit.readable());
            reads_more || is_padded || is_alike || (other.is_grid_guessed && !own.is_grid_guessed)
        };
        let stays = |at: &usize| !places[..*at].iter().any(|earlier| is_better(&earlier[0], &places[*at][0]));
        distinct((0..places.len()).filter(stays).flat_map(|at| places[at].clone()))
    }

    /// The readings with two or three columns of flags for each cell, grouped by cell or by side.
    pub fn one_hot(&self, columns: &[usize], size: Size) -> Vec<Reading> {
        let (cells, per_cell) = (size.cells(), columns.len() / size.cells());
        let marks = self.given.read.marks.as_ref().filter(|_| self.sample.rows.len() > 0);
        let orders = match marks {
            Some(marks) => Vec::from_iter(marks.planes(per_cell)),
            None if per_cell == 2 => vec![vec![0, 1]],
            None => vec![vec![0, 1, 2], vec![1, 2, 0], vec![0, 2, 1]],
        };
        let arranged = |cell_step: usize, side_step: usize| {
            let in_order = |order: &Vec<usize>| {
                let flags = (0..cells)
                    .flat_map(|cell| order.iter().map(move |side| cell * cell_step + side * side_step));
                self.attempt(&Vec::from_iter(flags.map(|at| columns[at])), Form::OneHot, size)
            };
            let all = Vec::from_iter(orders.iter().filter_map(in_order));
            all.split_first()
                .map_or(Vec::new(), |(usual, others)| usual_or_better(usual, others, |it| &it.fit))
        };
        let (by_cell, by_side) = (arranged(per_cell, 1), arranged(1, cells));
        let (Some(usual), Some(other)) = (by_cell.first(), by_side.first()) else { return Vec::new() };
        let mut left = match self.plane_axis(per_cell, &by_side, &by_cell) {
            Some(PlaneAxis::First) => by_side,
            None if other.fit.rules_out(&usual.fit) => by_side,
            None if other.fit.fits() && other.fit.lead_over(&usual.fit).is_clear() => {
                [by_cell, by_side].concat()
            }
            _ => by_cell,
        };
        if self.given.read.board.is_some() || marks.is_some() {
            // These state which flag is x, so they must settle the matter.
            left.truncate(1);
            return left;
        }
        distinct(left.into_iter().flat_map(|reading| self.with_sides(true, reading)))
    }
}
