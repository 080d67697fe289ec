//! Tries a layout on the sample, and settles its grid and its symbols.

use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::Arc;

use super::order::upright;
use super::symbols::Census;
use crate::detect::evidence::{many, unrefuted, usual_or_better};
use crate::detect::names::Name;
use crate::detect::reading::{Reading, distinct};
use crate::detect::sample::Sample;
use crate::detect::user_options::UserOptions;
use crate::game::{First, Game, GameError, Player, Size, Turn};
use crate::input::{CellOrder, Form, Layout, Marks, PlaneAxis, Preset, ReadOptions, Spelling};

/// A field longer than this is never a board.
pub const MAX_TEXT_BYTES: usize = 4096;

/// How many columns at each end of a table are searched, whatever their names.
const END_COLUMNS: usize = 256;

/// A sample in which layouts are tried.
pub struct Finder<'a> {
    pub sample: &'a Arc<Sample>,
    pub names: Vec<Name>,
    pub given: UserOptions<'a>,
    /// Why the rules didn't suit a grid that was tried.
    pub misfit: Cell<Option<GameError>>,
}

/// The grids of `cells` cells that have no side shorter than three, the squarest first.
pub fn grids(cells: usize) -> Vec<Size> {
    let sides = (3..=cells / 3).filter(|&rows| cells.is_multiple_of(rows));
    let mut grids = Vec::from_iter(sides.filter_map(|rows| Size::new(rows, cells / rows).ok()));
    grids.sort_by_key(|size| size.rows().abs_diff(size.columns()));
    grids
}

impl Finder<'_> {
    /// The columns that may hold a board, a game or part of one. Trying each of many thousands would take
    /// seconds, so far from both ends it must have a name that says so.
    pub fn searched_columns(&self) -> impl Iterator<Item = usize> {
        let middle = END_COLUMNS..self.names.len().saturating_sub(END_COLUMNS);
        let is_named = |name: &Name| !name.is_serial() && (name.is_board() || name.is_history());
        (0..self.names.len()).filter(move |column| !middle.contains(column) || is_named(&self.names[*column]))
    }

    /// The grid that has `cells` cells: the stated one, or else the usual one for that number.
    pub fn size(&self, cells: usize) -> Option<Size> {
        let least = if self.given.read.board.is_some() { 4 } else { Size::CLASSIC.cells() };
        let size = self.given.game.size.or(self.given.game.size_for(cells).filter(|_| cells >= least));
        size.filter(|size| size.cells() == cells)
    }

    /// The grid of a board that is written as `lists`, each of which is a row unless the stated order says otherwise.
    pub fn grid_of(&self, lists: Size) -> Size {
        if self.given.read.order.is_some_and(CellOrder::is_by_columns) { lists.transposed() } else { lists }
    }

    /// Calls `read` with the grid of `cells` cells. If that is unknown, calls it with each possible grid, and
    /// marks the readings as guesses.
    pub fn on_any_grid(&self, cells: usize, read: impl Fn(Size) -> Vec<Reading>) -> Vec<Reading> {
        match (self.size(cells), self.given.game.size) {
            (Some(size), _) => read(size),
            (None, Some(_)) => Vec::new(),
            (None, None) => {
                let guesses = grids(cells).into_iter().flat_map(read);
                guesses.map(|reading| Reading { is_grid_guessed: true, ..reading }).collect()
            }
        }
    }

    /// The game on `size`, if the rules suit it.
    pub fn game(&self, size: Size) -> Option<Game> {
        self.given.game.game(size).map_err(|error| self.misfit.set(Some(error))).ok()
    }

    pub fn attempt(&self, columns: &[usize], form: Form, size: Size) -> Option<Reading> {
        let ReadOptions { preset, planes, .. } = self.given.read;
        let is_stated = (preset.is_some() || planes.is_some()) && self.sample.rows.len() > 0;
        if is_stated && form.has_planes() != planes.is_some() {
            return None;
        }
        let game = self.game(size)?;
        let order = match form {
            Form::History { .. } => Some(CellOrder::Rows),
            Form::Text(Spelling::Stacks(_), _) => self.given.read.order.or(Some(CellOrder::ColumnsUp)),
            _ => self.given.read.order,
        };
        let layout = Layout { columns: columns.to_vec(), form, order: order.unwrap_or_default() };
        let reading = Reading::new(self.sample, layout, game, self.given.turn());
        let is_order_open = game.has_gravity() && order.is_none();
        Some(if is_order_open { upright(reading, self.given) } else { reading })
    }

    /// Whether the user has said how cells are written, so that boards need no other evidence.
    pub fn knows_cells(&self) -> bool {
        let ReadOptions { preset, planes, marks, .. } = self.given.read;
        let has_third_plane =
            marks.as_ref().is_some_and(|it| it.planes(2).is_none() && it.planes(3).is_some());
        preset.is_some() || planes.is_some() || has_third_plane
    }

    /// The axis of so many planes, if it is stated or follows from the marks. Of three planes just one has each
    /// cell, so the wrong axis can read only few boards. On those, a library with these marks decides.
    pub fn plane_axis(&self, count: usize, first: &[Reading], last: &[Reading]) -> Option<PlaneAxis> {
        let [first, last] = [first, last].map(|all| all.first().map_or(0, |it| it.fit.readable()));
        let library = Preset::OpenSpiel.convention(self.given.game.gravity);
        let by_marks = |marks: &Marks| match first.cmp(&last) {
            Ordering::Greater => Some(PlaneAxis::First),
            Ordering::Equal if *marks == library.marks => library.planes,
            _ => Some(PlaneAxis::Last),
        };
        let marks = self.given.read.marks.as_ref().filter(|_| count == 3 && self.knows_cells());
        self.given.read.planes.or(marks.and_then(by_marks))
    }

    /// The readings under each choice of symbols for x, o and empty that the rows allow. `count` must add the
    /// text of every cell to the census.
    pub fn with_symbols(
        &self,
        (columns, size): (&[usize], Size),
        form: impl Fn(Marks) -> Form,
        count: impl FnOnce(&mut Census),
    ) -> Vec<Reading> {
        let attempt = |marks| self.attempt(columns, form(marks), size);
        if let Some(marks) = &self.given.read.marks {
            return Vec::from_iter(attempt(marks.clone()));
        }
        let mut census = Census::default();
        count(&mut census);
        let codings = census.codings(size.cells());
        let unusual = |other: Reading| Reading { is_usual: other.layout.has_letters(), ..other };
        let others = codings.others.into_iter().filter_map(attempt).map(unusual);
        let left = match codings.usual.and_then(attempt) {
            Some(usual) if usual.fit.sound() == usual.rows => vec![usual],
            Some(usual) => usual_or_better(&usual, &Vec::from_iter(others), |reading| &reading.fit),
            None => unrefuted(&Vec::from_iter(others), |own, other| own.fit.rules_out(&other.fit)),
        };
        let is_one = |reading: &Reading| reading.layout.marks().is_some_and(|marks| marks.x.as_str() == "1");
        distinct(left.into_iter().flat_map(|reading| self.with_sides(is_one(&reading), reading)))
    }

    /// Settles which symbol is x. The numbers of marks decide if the symbols are unusual, or if the user has
    /// said who starts.
    pub fn with_sides(&self, is_usual: bool, reading: Reading) -> Vec<Reading> {
        let turn = self.given.turn();
        let is_stated = self.given.states_turn() && turn != First::Either.into();
        let swapped = match reading.swapped() {
            Some(swapped) if is_stated || !is_usual => swapped,
            _ => return vec![reading],
        };
        // A file for `--against` is refused later if only one of the two has its boards from the mover's
        // side. Exchanging x and o here would hide that.
        if (is_usual || turn.to_move.is_some()) && has_other_view(&reading, self.given) {
            return vec![reading];
        }
        if !is_usual && turn.to_move.is_some() && has_other_view(&swapped, self.given) {
            return vec![swapped];
        }
        let both = [reading, swapped].map(|reading| (reading.fit_under(turn), reading));
        let left = match is_usual {
            true => usual_or_better(&both[0], &both[1..], |(fit, _)| fit),
            false => unrefuted(&both, |(own, _), (other, _)| own.rules_out(other)),
        };
        left.into_iter().map(|(_, reading)| reading).collect()
    }
}

/// Whether the file for `--against` has its boards from the mover's side while the batch doesn't, or the other way round.
/// Half of them would then match nothing, even with x and o exchanged.
pub fn has_other_view(reading: &Reading, given: UserOptions) -> bool {
    let (plain, movers) = (Turn::from(First::X), Turn::of(Player::X));
    let other = match given.turn() {
        _ if !given.is_reference => return false,
        turn if turn == plain && !reading.shows_line_of_x() => movers,
        turn if turn == movers => plain,
        _ => return false,
    };
    let [own, other] = [given.turn(), other].map(|turn| reading.fit_under(turn));
    // The file may only have x and o exchanged, and not be from the mover's side. That is so if it fits better
    // with them exchanged, or if a side is ahead on every board.
    let is_mended = reading.swapped().is_some_and(|swapped| {
        swapped.fit_under(given.turn()).lead_over(&other).is_clear()
            || reading.boards.iter().flatten().all(|it| it.lead() != 0)
    });
    let lead = other.lead_over(&own);
    lead.clears(own.faulty()) && many(lead.wins, own.readable()) && !is_mended
}
