//! How some columns may spell a board: as text, a cell each or flags. Each function gives the
//! one reading that fits, or several if the rows don't choose, or none.

use std::cell::Cell;

use super::candidate::{Candidate, distinct};
use super::evidence::{GLANCE_ROWS, many, unrefuted, usual_or_better};
use super::names::Name;
use super::sample::spread;
use super::symbols::Census;
use super::{Given, Sample, gravity, rules};
use crate::game::{First, Game, GameError, Size};
use crate::input::{CellOrder, Form, Layout, Marks, Spelling};

/// No board is spelled longer.
pub const MAX_TEXT_BYTES: usize = 4096;

pub struct Finder<'a> {
    pub sample: &'a Sample,
    pub names: Vec<Name>,
    pub given: Given<'a>,
    /// Why the rules didn't suit a grid that was tried.
    pub misfit: Cell<Option<GameError>>,
}

/// The grids of so many cells that have no side shorter than three, the squarest first.
pub fn grids(cells: usize) -> Vec<Size> {
    let sides = (3..=cells / 3).filter(|&rows| cells.is_multiple_of(rows));
    let mut grids = Vec::from_iter(sides.filter_map(|rows| Size::new(rows, cells / rows).ok()));
    grids.sort_by_key(|size| size.rows().abs_diff(size.columns()));
    grids
}

fn left_standing(candidates: &[Candidate]) -> Vec<Candidate> {
    unrefuted(candidates, |own, other| own.fit.rules_out(&other.fit))
}

impl Finder<'_> {
    /// The grid that so many cells make, as stated or as a square.
    pub fn size(&self, cells: usize) -> Option<Size> {
        let least = if self.given.read.board.is_some() { 4 } else { Size::CLASSIC.cells() };
        let size = self.given.game.size.or(self.given.game.size_for(cells).filter(|_| cells >= least));
        size.filter(|size| size.cells() == cells)
    }

    /// The grid of a board that is written as `lists`, each of which is a row unless the stated order says otherwise.
    pub fn grid_of(&self, lists: Size) -> Size {
        if self.given.read.order.is_some_and(CellOrder::is_by_columns) { lists.transposed() } else { lists }
    }

    /// What `read` makes of the grid of so many cells or, failing that, of each that they might make.
    pub fn on_any_grid(&self, cells: usize, read: impl Fn(Size) -> Vec<Candidate>) -> Vec<Candidate> {
        let guesses = grids(cells).into_iter().filter(|_| self.given.game.size.is_none()).flat_map(&read);
        let guesses = guesses.map(|candidate| Candidate { is_guess: true, ..candidate });
        self.size(cells).map_or_else(|| guesses.collect(), &read)
    }

    /// The game on `size`, if the rules suit it.
    pub fn game(&self, size: Size) -> Option<Game> {
        self.given.game.game(size).map_err(|error| self.misfit.set(Some(error))).ok()
    }

    pub fn attempt(&self, columns: &[usize], form: Form, size: Size) -> Option<Candidate> {
        let game = self.game(size)?;
        let order = match form {
            Form::History { .. } => Some(CellOrder::Rows),
            Form::Text(Spelling::Stacks(_), _) => self.given.read.order.or(Some(CellOrder::ColumnsUp)),
            _ => self.given.read.order,
        };
        let layout = Layout { columns: columns.to_vec(), form, order: order.unwrap_or_default() };
        let candidate = Candidate::new(layout, game, self.sample);
        let is_order_open = game.has_gravity() && order.is_none();
        Some(if is_order_open { gravity::upright(candidate, self.sample, self.given) } else { candidate })
    }

    /// Settles the symbols of a board, whose cells `count` counts.
    pub fn with_symbols(
        &self,
        (columns, size): (&[usize], Size),
        form: impl Fn(Marks) -> Form,
        count: impl FnOnce(&mut Census),
    ) -> Vec<Candidate> {
        let attempt = |marks| self.attempt(columns, form(marks), size);
        if let Some(marks) = &self.given.read.marks {
            return Vec::from_iter(attempt(marks.clone()));
        }
        let mut census = Census::default();
        count(&mut census);
        let codings = census.codings(size.cells());
        let unusual = |other: Candidate| Candidate { is_usual: other.has_letters(), ..other };
        let others = codings.others.into_iter().filter_map(attempt).map(unusual);
        let left = match codings.usual.and_then(attempt) {
            Some(usual) if usual.fit.sound() == usual.rows => vec![usual],
            Some(usual) => usual_or_better(&usual, &Vec::from_iter(others), |candidate| &candidate.fit),
            None => left_standing(&Vec::from_iter(others)),
        };
        let is_one =
            |candidate: &Candidate| candidate.layout.marks().is_some_and(|marks| marks.x.as_str() == "1");
        distinct(left.into_iter().flat_map(|candidate| self.with_sides(is_one(&candidate), candidate)))
    }

    /// Settles which side is x. If that is not usual, or the user has said who starts, the counts tell.
    pub fn with_sides(&self, is_usual: bool, candidate: Candidate) -> Vec<Candidate> {
        let turn = self.given.turn();
        let is_stated = self.given.states_turn() && turn != First::Either.into();
        let Some(swapped) = candidate.swapped().filter(|_| is_stated || !is_usual) else {
            return vec![candidate];
        };
        // Exchanging the sides would only hide that such a file can't be compared.
        let views = if is_usual {
            vec![&candidate]
        } else {
            turn.to_move.map_or(vec![], |_| vec![&candidate, &swapped])
        };
        if let Some(other) = views.into_iter().find(|it| rules::has_other_view(it, self.given)) {
            return vec![other.clone()];
        }
        let both =
            [candidate, swapped].map(|candidate| (candidate.fit_under(candidate.game, turn), candidate));
        let left = match is_usual {
            true => usual_or_better(&both[0], &both[1..], |(fit, _)| fit),
            false => unrefuted(&both, |(own, _), (other, _)| own.rules_out(other)),
        };
        left.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// A column for each cell.
    pub fn cells(&self, columns: &[usize], size: Size) -> Vec<Candidate> {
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

    /// A board in one column, or a row of it in each.
    pub fn texts(&self, columns: &[usize]) -> Vec<Candidate> {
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
        // Spellings that find as many cells in each row find the same ones.
        for (at, spelling) in
            Spelling::ALL.into_iter().enumerate().filter(|&(at, _)| !counts[..at].contains(&counts[at]))
        {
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
        places.sort_by_key(|place| std::cmp::Reverse(place[0].fit.readable()));
        let is_better = |own: &Candidate, other: &Candidate| {
            // The padding of a drawn grid would make a wider one of it.
            let is_padded = matches!(other.layout.form, Form::Text(Spelling::CharactersAndSpaces, _))
                && other.size().rows() != other.size().columns();
            // No flag chooses a spelling, so of those that the same flags ask for, the first stays.
            let is_alike = own.flags(&self.sample.header) == other.flags(&self.sample.header);
            own.fit.reads_far_more_than(&other.fit) || is_padded || is_alike
        };
        let stays = |at: &usize| !places[..*at].iter().any(|earlier| is_better(&earlier[0], &places[*at][0]));
        distinct((0..places.len()).filter(stays).flat_map(|at| places[at].clone()))
    }

    /// Two or three flags for each cell, which go cell by cell or side by side.
    pub fn one_hot(&self, columns: &[usize], size: Size) -> Vec<Candidate> {
        let (cells, per_cell) = (size.cells(), columns.len() / size.cells());
        let orders: &[&[usize]] =
            if per_cell == 2 { &[&[0, 1]] } else { &[&[0, 1, 2], &[1, 2, 0], &[0, 2, 1]] };
        let arranged = |cell_step: usize, side_step: usize| {
            let in_order = |order: &&[usize]| {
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
        let mut left = match other.fit.rules_out(&usual.fit) {
            true => by_side,
            false if other.fit.fits() && other.fit.lead_over(&usual.fit).is_clear() => {
                [by_cell, by_side].concat()
            }
            false => by_cell,
        };
        if self.given.read.board.is_some() {
            // The list of columns is the only way to state an order, so it must settle the matter.
            left.truncate(1);
            return left;
        }
        distinct(left.into_iter().flat_map(|candidate| self.with_sides(true, candidate)))
    }

    /// Flags that are already in order: x, o and perhaps empty, cell by cell.
    pub fn ordered_one_hot(&self, columns: &[usize], size: Size) -> Vec<Candidate> {
        Vec::from_iter(self.attempt(columns, Form::OneHot, size))
    }
}
