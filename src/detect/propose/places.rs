//! Which columns may hold the board.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;

use super::finder::Finder;
use crate::detect::evidence::{FEWEST_ROWS, GLANCE_ROWS, most, nearly_all};
use crate::detect::names::{Axis, in_cell_order};
use crate::detect::reading::Reading;
use crate::game::Size;
use crate::input::{Form, InputError, Token};

/// How many columns beside a board may look like cells, as a label or a turn does. With more, the board may
/// be a larger one.
const SPARE_COLUMNS: usize = 2;
/// About how many values a glance at all columns takes in, at most.
const GLANCE_VALUES: usize = 1 << 16;

/// The stretches of neighbouring columns that pass a test.
fn runs(width: usize, test: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let passing = Vec::from_iter((0..width).filter(|&column| test(column)));
    passing.chunk_by(|&column, &next| column + 1 == next).map(|run| run[0]..run[0] + run.len()).collect()
}

fn share_is_most(tokens: &[Token], test: impl Fn(&Token) -> bool) -> bool {
    most(tokens.iter().filter(|token| test(token)).count(), tokens.len())
}

/// The columns from `start` on that mostly hold the three commonest symbols of the columns in `seed`.
fn alike_run(glance: &[Vec<Token>], start: usize, seed: &[Vec<Token>]) -> Vec<usize> {
    let mut counts: HashMap<&Token, usize> = HashMap::default();
    seed.iter().flatten().for_each(|token| *counts.entry(token).or_default() += 1);
    let mut symbols = Vec::from_iter(counts.keys().copied());
    symbols.sort_by_key(|&token| (std::cmp::Reverse(counts[token]), token));
    let has_letters = symbols.iter().any(|token| token.side().is_some());
    let is_alike = |&column: &usize| {
        let tokens = &glance[column];
        // Beside letters, an empty cell may show its own number.
        let mut numbers = tokens.iter().filter_map(Token::whole_number);
        let is_numbered =
            has_letters && numbers.next().is_some_and(|first| numbers.all(|other| other == first));
        let is_symbol = |token: &Token| {
            symbols.iter().take(3).any(|symbol| *symbol == token)
                || token.side().is_some()
                || (is_numbered && token.is_number())
        };
        share_is_most(tokens, is_symbol)
    };
    (start..glance.len()).take_while(is_alike).collect()
}

impl Finder<'_> {
    /// The ways to read the columns that `--board` names.
    pub fn stated_board(&self, columns: &[usize]) -> Result<Vec<Reading>, InputError> {
        let (count, coded) = (columns.len(), self.coded(columns));
        let wrong_count = |needs| Err(InputError::ColumnCount { flag: "board", needs, found: count });
        match self.given.read.code {
            Some(code) if code.is_by_side() && count != 2 => {
                return wrong_count("two columns with this {code}");
            }
            Some(code) if !code.is_by_side() && count != 1 => {
                return wrong_count("one column with this {code}");
            }
            code if code.is_some() || !coded.is_empty() => return Ok(coded),
            _ => {}
        }
        let may_be_rows = count <= self.given.game.size.map_or(8, Size::rows);
        let rows = if may_be_rows { self.texts(columns) } else { Vec::new() };
        if rows.iter().any(|it| it.size().cells() > count && it.reads_most()) {
            return Ok(rows);
        }
        let of_flags = |per_cell| self.size(count / per_cell).filter(|size| size.cells() * per_cell == count);
        let cells = match (self.size(count), of_flags(2).or(of_flags(3))) {
            (None, Some(size)) => {
                let is_within = |it: &Reading| {
                    it.size() == size && it.layout.columns.iter().all(|column| columns.contains(column))
                };
                let named = self.named_one_hot().find(|named| named.iter().any(is_within));
                named.unwrap_or_else(|| self.one_hot(columns, size))
            }
            _ => self.on_any_grid(count, |size| self.cells(columns, size)),
        };
        if may_be_rows && cells.iter().all(|it| it.fit.readable() == 0) {
            Ok([rows, cells].concat())
        } else if cells.is_empty() {
            wrong_count("1 column, one a row, or 1, 2 or 3 a cell (see {size})")
        } else {
            Ok(cells)
        }
    }

    /// The groups of columns whose names make a series, such as `c0` to `c8`.
    pub fn series(&self) -> impl Iterator<Item = Vec<usize>> {
        let mut series: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (column, name) in self.names.iter().enumerate().filter(|(_, name)| name.is_serial()) {
            series.entry(name.stem.clone()).or_default().push(column);
        }
        series.into_values()
    }

    /// Flags whose names tell the side, such as `c0_x`.
    fn named_one_hot(&self) -> impl Iterator<Item = Vec<Reading>> {
        let mut series: BTreeMap<Vec<String>, [Vec<usize>; 3]> = BTreeMap::new();
        for (column, name) in self.names.iter().enumerate() {
            if let Some((side, stem)) = name.flag() {
                series.entry(stem).or_default()[side].push(column);
            }
        }
        series.into_values().filter(|[x, o, _]| x.len() == o.len() && !x.is_empty()).map(|planes| {
            let whole = planes.iter().filter(|plane| plane.len() == planes[0].len());
            let planes = Vec::from_iter(whole.map(|plane| in_cell_order(plane, &self.names).0));
            let columns = (0..planes[0].len()).flat_map(|cell| planes.iter().map(move |plane| plane[cell]));
            let columns = Vec::from_iter(columns);
            self.on_any_grid(planes[0].len(), |size| {
                Vec::from_iter(self.attempt(&columns, Form::OneHot, size))
            })
        })
    }

    /// The candidates that need no search for runs: each column as a whole board, and each series of names.
    pub fn plain_places(&self) -> Vec<Vec<Reading>> {
        let named_cells = self.series().filter_map(|columns| {
            let (columns, grid) = in_cell_order(&columns, &self.names);
            match grid {
                Some(lists) if self.given.game.size.is_none() && columns.len() >= Size::CLASSIC.cells() => {
                    Some(self.cells(&columns, self.grid_of(lists)))
                }
                None if (3..=8).contains(&columns.len())
                    && self.names[columns[0]].axis() == Some(Axis::Row) =>
                {
                    Some(self.texts(&columns))
                }
                _ => Some(self.cells(&columns, self.size(columns.len())?)),
            }
        });
        let texts = self.searched_columns().map(|column| self.texts(&[column]));
        texts.chain(named_cells).chain(self.named_one_hot()).collect()
    }

    /// A few values of each column. Empty for those that are `taken`, have a name such as `label`, or are not searched.
    pub fn glance(&self, taken: &[usize]) -> Vec<Vec<Token>> {
        // Fewer rows of a very wide table, whose values would take much time and memory.
        let count = (GLANCE_VALUES / self.names.len().max(1)).max(FEWEST_ROWS);
        let rows = Vec::from_iter(self.sample.glance().take(count));
        let values = |column: usize| {
            let fields = rows.iter().filter_map(|&row| self.sample.rows.field(row, column));
            fields.map(|field| Token::new(&field.raw()[..field.len.min(32)])).collect()
        };
        let is_free = |column: usize| !taken.contains(&column) && !self.names[column].is_remark();
        let mut glance = vec![Vec::new(); self.names.len()];
        self.searched_columns().filter(|&it| is_free(it)).for_each(|column| glance[column] = values(column));
        glance
    }

    /// The candidates within runs of columns that look alike, each column holding a cell, a flag or a board's
    /// row.
    pub fn places_in_runs(&self, glance: &[Vec<Token>]) -> Vec<Vec<Reading>> {
        let (mut places, rows) = (Vec::new(), Vec::from_iter(self.sample.glance()));
        let sizes = Vec::from_iter((1..=Size::MAX_CELLS).filter_map(|cells| self.size(cells)));
        for run in self.runs_of_cells(glance, sizes[0].cells()) {
            let read = |columns: &[usize], size| self.cells(&in_cell_order(columns, &self.names).0, size);
            if self.size(run.len()).is_none() {
                places.push(self.on_any_grid(run.len(), |size| read(&Vec::from_iter(run.clone()), size)));
            }
            let is_tried = |size: &&Size| **size == sizes[0] || run.len() <= size.cells() + SPARE_COLUMNS;
            for &size in sizes.iter().filter(is_tried) {
                places.extend(self.windows(&run, size.cells(), |columns| read(columns, size)));
            }
        }
        for run in runs(glance.len(), |column| share_is_most(&glance[column], |token| token.flag().is_some()))
        {
            for (&size, per_cell) in sizes.iter().flat_map(|size| [(size, 2), (size, 3)]) {
                if size == sizes[0] || run.len() <= per_cell * size.cells() + SPARE_COLUMNS {
                    places.extend(
                        self.windows(&run, per_cell * size.cells(), |columns| self.one_hot(columns, size)),
                    );
                }
            }
        }
        for size in sizes.into_iter().filter(|size| size.rows() > 1) {
            let is_row = |column: usize| {
                let mut fields = rows.iter().filter_map(|&row| self.sample.rows.field(row, column));
                !glance[column].is_empty() && fields.any(|field| field.value().len() == size.columns())
            };
            for run in runs(glance.len(), is_row) {
                places.extend(self.windows(&run, size.rows(), |columns| {
                    self.texts(&in_cell_order(columns, &self.names).0)
                }));
            }
        }
        places
    }

    /// Reads each window of `len` neighbouring columns in `run`. In a much longer run any window has the right
    /// symbols, so there it must be at one end, and be a legal board on nearly every row.
    fn windows(
        &self,
        run: &Range<usize>,
        len: usize,
        read: impl Fn(&[usize]) -> Vec<Reading>,
    ) -> Vec<Vec<Reading>> {
        let Some(spare) = run.len().checked_sub(len) else { return Vec::new() };
        let needs_proof = spare > SPARE_COLUMNS && self.given.game.size.is_none();
        let mut places = Vec::new();
        let is_one_board = self.names[run.start].is_serial() || self.size(run.len()).is_some();
        if needs_proof && (is_one_board || self.given.game.gravity) {
            return places;
        }
        for offset in 0..=spare {
            if offset.min(spare - offset) <= if needs_proof { 0 } else { SPARE_COLUMNS } {
                let mut place = read(&Vec::from_iter(run.start + offset..run.start + offset + len));
                let is_proved = |it: &Reading| nearly_all(it.fit.sound(), it.rows.max(GLANCE_ROWS));
                place.retain(|it| !needs_proof || (is_proved(it) && it.is_two_sided()));
                places.push(place);
            }
        }
        places
    }

    /// The runs of at least `least` columns that share three symbols.
    fn runs_of_cells(&self, glance: &[Vec<Token>], least: usize) -> Vec<Range<usize>> {
        let (mut found, mut start) = (Vec::new(), 0);
        while let Some(seed) = glance.get(start..start + least) {
            let mut run = alike_run(glance, start, seed);
            if run.len() > least + SPARE_COLUMNS {
                // The first cells of a large board may lack a symbol, as the top rows do under gravity.
                let wider =
                    alike_run(glance, start, &glance[start..glance.len().min(start + Size::MAX_CELLS)]);
                run = if wider.len() > run.len() { wider } else { run };
            }
            // If a series such as `c0` to `c8` is long enough by itself, the columns beside it are not cells.
            let series =
                run.chunk_by(|&a, &b| self.names[a].is_serial() && self.names[a].stem == self.names[b].stem);
            let series = Vec::from_iter(series.filter(|series| series.len() >= least));
            if run.len() >= least {
                let runs = if series.is_empty() { vec![&run[..]] } else { series };
                found.extend(runs.iter().map(|run| run[0]..run[0] + run.len()));
            }
            start += if run.len() >= least { run.len() } else { 1 };
        }
        found
    }

    /// The readings of the columns whose names, such as `moves` or `move_1`, say that they list moves.
    pub fn named_histories(&self) -> Vec<Vec<Reading>> {
        let singles = (0..self.names.len())
            .filter(|&column| !self.names[column].is_serial())
            .map(|column| vec![column]);
        let named = self.series().filter(|columns| columns.len() > 1).chain(singles);
        let named = named.filter(|columns| self.names[columns[0]].is_history());
        named.map(|columns| self.history(&in_cell_order(&columns, &self.names).0)).collect()
    }

    /// The readings of columns that look like lists of moves, though their names don't say so.
    pub fn unnamed_histories(&self, glance: &[Vec<Token>]) -> Vec<Vec<Reading>> {
        let is_move = |token: &Token| {
            let is_word = token.as_str().len() <= 1 || (self.given.game.gravity && token.is_tagged_number());
            token.whole_number().map_or(is_word, |number| (-1..=64).contains(&number))
        };
        // Only the longest games reach the last columns, and the rows looked at may include none of those.
        let is_unseen = |column: usize| {
            !self.sample.header.is_given
                && self.sample.glance().all(|row| self.sample.rows.field(row, column).is_none())
        };
        let may_hold_move = |column: usize| {
            // Under gravity nearly any small numbers make a game, so a name such as `q1` speaks against one.
            (!self.sample.header.is_given || (self.names[column].is_serial() && !self.given.game.gravity))
                && (share_is_most(&glance[column], is_move) || is_unseen(column))
        };
        let mut places = Vec::from_iter(
            self.searched_columns()
                .filter(|&column| !glance[column].is_empty())
                .map(|column| self.history(&[column])),
        );
        for run in runs(glance.len(), may_hold_move)
            .into_iter()
            .filter(|run| (3..=Size::MAX_CELLS).contains(&run.len()))
        {
            // An id before the moves or a result after them may look like one more. Any part of a game is
            // playable, so a column is left out only if the rows can't be read with it.
            let trimmed = |&(front, back): &(usize, usize)| {
                self.history(&Vec::from_iter(run.start + front..run.end - back))
            };
            let reads = |place: &Vec<Reading>| place.iter().any(Reading::reads_most);
            let trims: [&[_]; 3] = [&[(0, 0)], &[(1, 0), (0, 1)], &[(1, 1)]];
            let readable =
                trims.into_iter().map(|trims| Vec::from_iter(trims.iter().map(trimmed).filter(reads)));
            places.extend(readable.into_iter().find(|places| !places.is_empty()).unwrap_or_default());
        }
        places
    }
}
