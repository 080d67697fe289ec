//! Chooses among the places that may hold the board: what the user said, then what the names declare,
//! then what fits. Legality never chooses between two columns.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::finder::{Finder, MAX_TEXT_BYTES};
use crate::detect::evidence::{FEWEST_ROWS, many, most, nearly_all, unrefuted};
use crate::detect::games::or_moves_alone;
use crate::detect::names::Name;
use crate::detect::offers::ask_which_layout;
use crate::detect::reading::{Reading, distinct};
use crate::detect::sample::Sample;
use crate::detect::user_options::UserOptions;
use crate::game::Size;
use crate::input::{Flags, Form, GameOptions, InputError, Question, Spelling, Syntax};
use crate::text::excerpt;

/// The layouts that fit the sample. Never empty.
pub fn find(sample: &Arc<Sample>, given: UserOptions) -> Result<Vec<Reading>, InputError> {
    let given = UserOptions { game: &sample.game_options(given), ..given };
    let finder = Finder { sample, names: Name::all(&sample.header), given, misfit: None.into() };
    or_moves_alone(sample, given, || match (&given.read.board, &given.read.history) {
        (Some(columns), _) => finder.stated("board", &sample.header.resolve(columns)?),
        (None, Some(columns)) => finder.stated("history", &sample.header.resolve(columns)?),
        (None, None) => finder.unaided(),
    })
}

/// The grids on which Connect Four is played, from the usual one up.
pub fn gravity_grids() -> impl Iterator<Item = Size> {
    (6..=9).flat_map(|rows| (7..=10).filter_map(move |columns| Size::new(rows, columns).ok()))
}

fn keep(mut places: Vec<Vec<Reading>>, test: impl Fn(&Reading) -> bool) -> Vec<Vec<Reading>> {
    places.iter_mut().for_each(|place| place.retain(&test));
    places.retain(|place| !place.is_empty());
    places
}

impl Finder<'_> {
    /// The readings of `columns`, which the user named with `flag`. So reading even one row is enough.
    fn stated(&self, flag: &'static str, columns: &[usize]) -> Result<Vec<Reading>, InputError> {
        let found = match flag {
            "board" => {
                self.stated_board(columns).map(|all| all.into_iter().filter(Reading::reads_any).collect())
            }
            _ => Ok(self.stated_history(columns)),
        };
        if found.as_ref().is_ok_and(|found| !found.is_empty()) {
            return found;
        }
        if let Some(misfit) = self.misfit.take() {
            return Err(misfit.into());
        }
        self.check_grid_size(columns)?;
        found?;
        let Sample { header, rows, .. } = &**self.sample;
        let values =
            (0..rows.len().min(1)).flat_map(|row| columns.iter().filter_map(move |&it| rows.field(row, it)));
        let first = excerpt(&Vec::from_iter(values.map(|field| field.value())).join(&b','));
        Err(InputError::NoBoardIn { flags: Flags::of(flag, header.describe(columns)), first })
    }

    /// Fails if `columns` mostly hold a square board of three symbols with too many cells, such as 15x15.
    fn check_grid_size(&self, columns: &[usize]) -> Result<(), InputError> {
        for spelling in [Spelling::Characters, Spelling::Words] {
            let large_side = |row: usize| {
                let (mut cells, mut symbols) = (0usize, BTreeSet::new());
                let fields = columns.iter().filter_map(|&column| self.sample.rows.field(row, column));
                for field in fields.filter(|field| field.len <= 4 * MAX_TEXT_BYTES) {
                    spelling.for_each_cell(&field.value(), |cell| {
                        cells += 1;
                        if symbols.len() <= 3 {
                            symbols.insert(cell.to_vec());
                        }
                    });
                }
                let is_large = cells > Size::MAX_CELLS && cells.isqrt().pow(2) == cells;
                (is_large && symbols.len() == 3).then_some(cells.isqrt())
            };
            let sides = Vec::from_iter(self.sample.glance().filter_map(large_side));
            if most(sides.len(), self.sample.glance().count()) {
                Size::new(sides[0], sides[0])?;
            }
        }
        Ok(())
    }

    /// Asks if a column named as moves has no game on the usual grid, and mostly games on a larger one.
    fn check_wide_games(&self) -> Result<(), Question> {
        if !self.given.game.gravity || self.given.game.size.is_some() {
            return Ok(());
        }
        let on_grid = |size| {
            let game = GameOptions { size: Some(size), ..*self.given.game };
            let (given, names) = (UserOptions { game: &game, ..self.given }, Name::all(&self.sample.header));
            Finder { sample: self.sample, names, given, misfit: None.into() }.named_histories()
        };
        let fitting = gravity_grids().flat_map(on_grid).flatten().filter(|it| most(it.fit.sound(), it.rows));
        match fitting.min_by_key(|it| (Reverse(it.fit.sound()), it.size().cells())) {
            Some(best) if best.size() != Size::CONNECT_FOUR => {
                Err(ask_which_layout("its games don't fit on the usual grid", &[best]))
            }
            _ => Ok(()),
        }
    }

    fn unaided(&self) -> Result<Vec<Reading>, InputError> {
        if self.sample.rows.len() == 0 {
            return Err(InputError::Empty);
        }
        self.series().filter(|it| it.len() > Size::MAX_CELLS).try_for_each(|it| self.check_grid_size(&it))?;
        let Some(places) = self.barred_columns().iter().find_map(|barred| self.best_places(barred)) else {
            let all = Vec::from_iter(0..self.names.len());
            self.searched_columns().try_for_each(|column| self.check_grid_size(&[column]))?;
            self.check_grid_size(&all)?;
            self.check_wide_games()?;
            // `--each-move` says that there are lists, so a name is enough, however many of their moves are invalid.
            let is_list = |&it: &usize| self.names[it].speaks_of_moves() && !self.names[it].is_serial();
            let named = Vec::from_iter(self.searched_columns().filter(is_list));
            if self.given.audits.each_move && named.len() == 1 {
                return self.stated("history", &named);
            }
            return Err(self.misfit.take().map_or(InputError::NoBoard, InputError::from));
        };

        // Columns 1 to 9 and 2 to 10 are two guesses at one board, not two boards, so legality may choose
        // here.
        let mut places = unrefuted(&places, |own, other| {
            own[0].overlaps(&other[0]) && own[0].fit.rules_out(&other[0].fit)
        });
        let sure = Vec::from_iter(places.iter().map(|it| it[0].clone()).filter(|it| !it.is_grid_guessed));
        if sure.iter().any(|it| it.fit.fits()) {
            places.retain(|place| !place[0].is_grid_guessed || !sure.iter().any(|it| it.overlaps(&place[0])));
        }
        places.sort_by_key(|place| place[0].layout.columns.iter().copied().min());
        let mut readings = distinct(places.into_iter().flatten());
        // The columns of a NumPy array are named as a series by us, which says nothing against its other arrays.
        let are_peers = self.sample.syntax == Syntax::Numpy && readings.iter().any(|it| self.is_series(it));
        let is_named = |it: &Reading| {
            self.name_of(it).is_only_board() || self.is_series(it) || (are_peers && it.layout.has_cells())
        };
        if readings.iter().any(is_named) {
            readings.retain(is_named);
        } else if readings[0].layout.columns.len() == 1
            && (0..self.names.len()).any(|it| self.lacks_boards(it))
        {
            let seen = "its column `board` holds no board, but another does";
            return Err(ask_which_layout(seen, &readings).into());
        }
        Ok(readings)
    }

    /// The search for the board is repeated with fewer columns barred until it finds one. This gives the barred
    /// columns of each attempt. A nested key holds the board only if no column of the file does. An audited
    /// column is let in last, so that the error can say that it holds the board.
    fn barred_columns(&self) -> Vec<Vec<usize>> {
        let Sample { header, extracts, .. } = &**self.sample;
        let audited = self.given.other_columns(header);
        let nested =
            (header.values.len()..header.len()).filter(|it| extracts.iter().all(|(own, _)| own != it));
        let is_in_series = |&column: &usize| header.nested_key(column).is_some_and(|key| key.is_in_series);
        let (series, nested): (Vec<_>, Vec<_>) = nested.partition(is_in_series);
        let mut barred =
            vec![[&audited[..], &nested, &series].concat(), [&audited[..], &series].concat(), series];
        barred.dedup();
        barred
    }

    /// Whether `column` is named `board` but holds none. Reading another column instead would hide that.
    fn lacks_boards(&self, column: usize) -> bool {
        self.sample.header.name(column).eq_ignore_ascii_case("board")
            && self.sample.rows.column(column).any(|field| field.is_some())
            && self.texts(&[column]).iter().all(|it| it.fit.readable() == 0)
    }

    /// The best places outside the `barred` columns. Boards and columns named as moves come first, then boards with
    /// marks of only one side, then unnamed lists of moves.
    fn best_places(&self, barred: &[usize]) -> Option<Vec<Vec<Reading>>> {
        let is_free = |it: &Reading| !it.layout.columns.iter().any(|column| barred.contains(column));
        let some = |places: Vec<Vec<Reading>>| (!places.is_empty()).then_some(places);
        if self.given.read.code.is_some() {
            return some(keep(self.coded_places(), is_free));
        }
        let mut boards = keep(self.plain_places(), |it| is_free(it) && self.may_be_boards(it));
        if self.given.audits.each_move {
            boards.clear();
        }
        let taken = boards.iter().flat_map(|place| &place[0].layout.columns).chain(barred);
        let glance = self.glance(&Vec::from_iter(taken.copied()));
        boards.extend(keep(self.places_in_runs(&glance), |it| self.may_be_boards(it)));
        // The last columns of `move1` to `move9` may hold only three values, as the cells of a board do.
        let are_moves = |it: &Reading| it.is_grid_guessed && self.name_of(it).is_history();
        boards.retain(|place| !self.given.audits.each_move && !are_moves(&place[0]));
        let (mut boards, one_sided): (Vec<_>, Vec<_>) =
            boards.into_iter().partition(|place| place[0].layout.has_letters() || place[0].is_two_sided());
        // One side's columns of a one-hot board may pass for a board with unusual symbols, so drop those.
        let usual = Vec::from_iter(boards.iter().map(|place| place[0].clone()).filter(|it| it.is_usual));
        boards.retain(|place| {
            place[0].is_usual
                || !usual.iter().any(|it| it.layout.form == Form::OneHot && it.overlaps(&place[0]))
        });
        if usual.is_empty() {
            boards = some(keep(self.coded_places(), is_free)).unwrap_or(boards);
        }
        if self.given.read.marks.is_some() {
            return some(boards).or(some(one_sided));
        }

        let are_plain =
            boards.iter().any(|place| place[0].layout.has_letters() || self.is_declared(&place[0]));
        let moves = keep(self.named_histories(), |it| {
            // A column of small numbers would pass for games of one move, so most games must be longer.
            let games = it.boards.iter().flatten().filter(|board| !board.occupied().is_empty()).count();
            let are_games = games > 0 && 2 * it.marks() >= 3 * games;
            // If the file has boards too, the moves are offered only where they make those same boards.
            is_free(it)
                && are_games
                && (!are_plain || boards.iter().any(|place| place[0].has_same_boards(it)))
        });
        boards.extend(moves);

        let unnamed_moves = || {
            // An error such as "-k 4 doesn't fit 3x3" would mislead if the file has no moves at all.
            let misfit = self.misfit.take();
            // Many a row of small numbers is playable, so the games must be long, and several. Under gravity
            // one is enough, as moves are the usual way to write a position there.
            let fewest_rows = if self.given.game.gravity { 1 } else { FEWEST_ROWS - 1 };
            let moves = keep(self.unnamed_histories(&glance), |it| {
                nearly_all(it.fit.sound(), it.rows) && it.marks() >= 3 * it.rows.max(fewest_rows)
            });
            self.misfit.set(misfit);
            some(moves)
        };
        // A game such as `121212121` may happen to be as long as a board.
        let is_stray = |place: &Vec<Reading>| !many(place[0].fit.readable(), place[0].rows);
        if self.given.game.gravity && boards.iter().chain(&one_sided).all(is_stray) {
            return unnamed_moves().or(some(boards)).or(some(one_sided));
        }
        some(boards).or(some(one_sided)).or_else(unnamed_moves)
    }

    fn name_of(&self, reading: &Reading) -> &Name {
        &self.names[reading.layout.columns[0]]
    }

    /// Whether the cells of `reading` have names such as `c0` to `c8`.
    fn is_series(&self, reading: &Reading) -> bool {
        let (name, layout) = (self.name_of(reading), &reading.layout);
        name.is_serial() && !name.is_remark() && layout.columns.len() > 1 && layout.has_cells()
    }

    fn is_declared(&self, reading: &Reading) -> bool {
        self.name_of(reading).is_board() || self.is_series(reading)
    }

    /// Whether the reading gives real boards, rather than ids, counts or flags that happen to be readable.
    fn may_be_boards(&self, it: &Reading) -> bool {
        let (is_declared, readable) = (self.is_declared(it), it.fit.readable());
        let is_text = matches!(it.layout.form, Form::Text(..)) && it.layout.columns.len() == 1;
        if it.layout.has_letters() {
            let has_mark = it.marks() > 0;
            let is_plain = is_declared || (is_text && has_mark);
            return (is_plain && readable > 0) || (has_mark && many(readable, it.rows)) || it.reads_most();
        }
        if self.knows_cells() && it.reads_most() {
            return true;
        }
        let reads_enough = it.reads_most()
            || (is_declared && if it.is_usual { readable > 0 } else { many(readable, it.rows) })
            || (it.is_usual && !is_text && it.fit.fits() && it.marks() > 0 && many(readable, it.rows));
        let is_name_fitting =
            is_declared || !self.sample.header.is_given || (is_text && !self.name_of(it).is_remark());
        // Numbers in the usual coding are boards however many are illegal, unless the names say otherwise.
        let is_usual = it.is_usual && it.is_two_sided() && is_name_fitting && !it.is_grid_guessed;
        reads_enough && (is_usual || (it.fit.fits() && (it.is_two_sided() || is_name_fitting)))
    }
}
