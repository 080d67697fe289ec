//! The layouts worth scoring.

mod flags;
mod histories;

use std::collections::BTreeMap;
use std::ops::Range;

use self::flags::flag_orders;
use super::frame::spread;
use super::names::{Name, in_cell_order};
use super::symbols::{Census, Coding};
use super::{Frame, Given};
use crate::game::Size;
use crate::input::layout::Form;
use crate::input::spelling::{Spelling, drawn_rows};
use crate::input::{InputError, Layout, Records, Token};

/// What a hint from the header is worth, as a share of the rows being legal.
const NAMED: f64 = 0.3;
/// How many rows are looked at to see what a column might be.
const PROBES: usize = 24;
/// No board is spelled longer.
const MAX_TEXT_BYTES: usize = 4096;

/// A layout, and what speaks against it before any row is read.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub layout: Layout,
    pub size: Size,
    pub cost: f64,
    /// Chance alone might make it readable, so it counts only if most of its boards are legal.
    pub is_doubtful: bool,
}

impl Candidate {
    pub fn new(layout: Layout, size: Size) -> Candidate {
        Candidate { layout, size, cost: 0.0, is_doubtful: false }
    }

    fn costing(self, cost: f64) -> Candidate {
        Candidate { cost: self.cost + cost, ..self }
    }

    fn doubted_if(self, doubt: bool) -> Candidate {
        Candidate { is_doubtful: self.is_doubtful || doubt, ..self }
    }
}

pub(super) struct Proposer<'a> {
    sample: &'a Records,
    names: Vec<Name>,
    /// Some values of each column.
    probes: Vec<Vec<Token>>,
    given: Given<'a>,
}

impl<'a> Proposer<'a> {
    pub fn new(frame: &'a Frame, given: Given<'a>) -> Proposer<'a> {
        let sample = &frame.sample;
        let probe = |column| {
            let fields = spread(0..sample.len(), PROBES).filter_map(|row| sample.field(row, column));
            fields
                .map(|field| if field.len > 64 { "…".repeat(9).as_str().into() } else { field.token() })
                .collect()
        };
        Proposer {
            sample,
            names: Name::all(&frame.header),
            probes: (0..sample.width()).map(probe).collect(),
            given,
        }
    }

    /// The size of a board with so many cells, if there can be one.
    fn size(&self, cells: usize) -> Option<Size> {
        let least = if self.given.read.board.is_some() { 4 } else { 9 };
        self.given
            .game
            .size
            .or(Size::square(cells).filter(|_| cells >= least))
            .filter(|size| size.cells() == cells)
    }

    /// The ways to read the columns that `--board` names.
    pub fn boards_in(&self, columns: &[usize]) -> Result<Vec<Candidate>, InputError> {
        let count = columns.len();
        let flags = |per_cell| self.size(count / per_cell).filter(|_| count.is_multiple_of(per_cell));
        let mut candidates = Vec::new();
        if count <= self.given.game.size.map_or(8, Size::rows) {
            candidates.extend(self.texts(columns));
        }
        if let Some(size) = self.size(count) {
            candidates.extend(self.cells(columns, size));
        } else if let Some(size) = flags(2).or(flags(3)) {
            let mut named = self.named_flags();
            named.retain(|named| {
                named.size == size && named.layout.columns.iter().all(|column| columns.contains(column))
            });
            candidates.extend(if named.is_empty() { flag_orders(columns, size) } else { named });
        } else if count > 8 {
            let needs = "1 column, one a row, or 1, 2 or 3 a cell (see --size)";
            return Err(InputError::ColumnCount { flag: "--board", needs, found: count });
        }
        Ok(candidates)
    }

    /// Every layout that shows the board itself.
    pub fn boards(&self) -> Vec<Candidate> {
        let width = self.names.len();
        let mut candidates: Vec<Candidate> = (0..width).flat_map(|column| self.texts(&[column])).collect();
        let sizes: Vec<Size> = (1..=Size::MAX_CELLS).filter_map(|cells| self.size(cells)).collect();

        let series = self.series();
        for columns in series.values() {
            if let Some(size) = self.size(columns.len()) {
                candidates.extend(
                    self.cells(&in_cell_order(columns, &self.names), size).map(|cells| cells.costing(-NAMED)),
                );
            }
        }
        candidates.extend(self.named_flags());

        let has_few_values = |tokens: &[Token]| {
            let is_short = |token: &&Token| {
                token.as_str().len() <= 8 && token.whole_number().is_none_or(|number| number <= 64)
            };
            tokens.iter().filter(is_short).count() * 2 >= tokens.len().max(1)
        };
        for size in sizes {
            for window in self.runs(has_few_values).flat_map(|run| windows(run, size.cells())) {
                if self.has_three_symbols(&window) && !series.values().any(|columns| *columns == window) {
                    candidates.extend(
                        self.cells(&in_cell_order(&window, &self.names), size)
                            .filter_map(|cells| self.among_lookalikes(cells)),
                    );
                }
            }
            let is_row = |tokens: &[Token]| tokens.iter().any(|token| token.as_str().len() == size.columns());
            for window in
                self.runs(is_row).flat_map(|run| windows(run, size.rows())).filter(|window| window.len() > 1)
            {
                candidates.extend(
                    self.texts(&window)
                        .into_iter()
                        .filter(|rows| rows.size == size)
                        .map(|rows| rows.costing(0.15)),
                );
            }
            let are_flags = |tokens: &[Token]| {
                tokens.iter().filter(|token| token.flag().is_some()).count() * 4 >= tokens.len().max(1) * 3
            };
            for (run, per_cell) in self.runs(are_flags).flat_map(|run| [(run.clone(), 2), (run, 3)]) {
                let spare = run.len().saturating_sub(per_cell * size.cells());
                let orders =
                    windows(run, per_cell * size.cells()).flat_map(|window| flag_orders(&window, size));
                candidates.extend(
                    orders.map(|flags| flags.costing(0.05 * spare.min(6) as f64).doubted_if(spare > 2)),
                );
            }
        }
        let is_remark = |candidate: &Candidate| {
            candidate.layout.columns.iter().any(|&column| self.names[column].is_remark())
        };
        candidates
            .into_iter()
            .map(|candidate| if is_remark(&candidate) { candidate.costing(2.0 * NAMED) } else { candidate })
            .collect()
    }

    /// The columns with serial names, by their stem.
    fn series(&self) -> BTreeMap<&[String], Vec<usize>> {
        let mut series: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (column, name) in self.names.iter().enumerate().filter(|(_, name)| name.is_serial()) {
            series.entry(&name.stem[..]).or_default().push(column);
        }
        series
    }

    /// The stretches of neighbouring columns whose values pass a test.
    fn runs(&self, test: impl Fn(&[Token]) -> bool) -> std::vec::IntoIter<Range<usize>> {
        let passing: Vec<usize> =
            (0..self.probes.len()).filter(|&column| test(&self.probes[column])).collect();
        let runs =
            passing.chunk_by(|&column, &next| column + 1 == next).map(|run| run[0]..run[0] + run.len());
        runs.collect::<Vec<_>>().into_iter()
    }

    /// Whether three symbols make up most of some columns, as on a board. It spares scoring mere numbers.
    fn has_three_symbols(&self, columns: &[usize]) -> bool {
        let mut counts: foldhash::HashMap<&Token, usize> = Default::default();
        columns
            .iter()
            .flat_map(|&column| &self.probes[column])
            .for_each(|token| *counts.entry(token).or_default() += 1);
        // Beside letters, empty cells may show their numbers.
        let has_letters = counts.contains_key(&Token::from("x"));
        let mut counts: Vec<usize> = counts.into_values().collect();
        counts.sort_unstable_by(|a, b| b.cmp(a));
        has_letters || counts.iter().take(3).sum::<usize>() * 2 >= counts.iter().sum()
    }

    /// Cells that are cut out of a longer stretch of columns just like them are likely part of a larger board.
    fn among_lookalikes(&self, candidate: Candidate) -> Option<Candidate> {
        let Some(marks) = candidate.layout.marks() else { return Some(candidate) };
        let is_alike = |&column: &usize| {
            let tokens = &self.probes[column];
            tokens.iter().filter(|token| marks.symbol(token).fits != 0).count() * 10
                >= tokens.len().max(1) * 9
        };
        let columns = candidate.layout.columns.iter().copied();
        let (first, last) = (columns.clone().min().unwrap_or(0), columns.max().unwrap_or(0));
        let before = (0..first).rev().take(6).take_while(is_alike);
        let beside: Vec<usize> =
            before.chain((last + 1..self.probes.len()).take(6).take_while(is_alike)).collect();
        let (names, name) = (&self.names, &self.names[first]);
        let in_series =
            beside.iter().filter(|&&column| name.is_serial() && names[column].stem == name.stem).count();
        let is_part = in_series > 2 && self.given.game.size.is_none();
        (!is_part).then(|| candidate.costing(0.05 * beside.len().min(6) as f64).doubted_if(beside.len() > 2))
    }

    fn codings(&self, size: Size, census: impl FnOnce(&mut Census)) -> Vec<Coding> {
        if let Some(marks) = &self.given.read.marks {
            return vec![Coding { marks: marks.clone(), cost: 0.0 }];
        }
        let mut counted = Census::default();
        census(&mut counted);
        counted.codings(size.cells())
    }

    fn cells(&self, columns: &[usize], size: Size) -> impl Iterator<Item = Candidate> + use<> {
        let codings = self.codings(size, |census| {
            // A blank row is the empty board only if other rows show that blanks are cells.
            for row in (0..self.sample.len())
                .filter(|&row| !self.sample.all_fields(row).all(|field| field.is_blank()))
            {
                census.next_row();
                columns
                    .iter()
                    .filter_map(|&column| self.sample.field(row, column))
                    .for_each(|field| census.add(&field.value()));
            }
        });
        let columns = columns.to_vec();
        codings.into_iter().map(move |Coding { marks, cost }| {
            Candidate::new(Layout { columns: columns.clone(), form: Form::Cells(marks) }, size)
                .costing(cost)
                .doubted_if(cost > 0.0)
        })
    }

    /// A board in one column, or a row of it in each.
    fn texts(&self, columns: &[usize]) -> Vec<Candidate> {
        let fields = |row| {
            columns
                .iter()
                .filter_map(move |&column| self.sample.field(row, column))
                .filter(|field| field.len <= MAX_TEXT_BYTES)
        };
        let mut candidates = Vec::new();
        let mut tried = Vec::new();
        for spelling in Spelling::ALL {
            let count_cells = |row| {
                let mut cells = 0;
                fields(row).for_each(|field| spelling.for_each_cell(&field.value(), |_| cells += 1));
                cells
            };
            let counts: Vec<usize> = spread(0..self.sample.len(), PROBES).map(count_cells).collect();
            // Spellings that find as many cells in each row find the same ones.
            if tried.contains(&counts) {
                continue;
            }
            let drawn = |row, cells: usize| {
                let rows = fields(row).next().map_or(1, |field| drawn_rows(&field.value()));
                let is_grid = columns.len() == 1
                    && spelling == Spelling::Characters
                    && rows > 1
                    && cells >= 9.max(2 * rows)
                    && cells.is_multiple_of(rows);
                Size::new(rows, cells / rows).ok().filter(|_| is_grid && self.given.game.size.is_none())
            };
            let probes = spread(0..self.sample.len(), PROBES).zip(&counts);
            let mut sizes: Vec<Size> =
                probes.filter_map(|(row, &cells)| drawn(row, cells).or(self.size(cells))).collect();
            sizes.extend(self.given.game.size.filter(|_| counts.is_empty()));
            sizes.sort_by_key(|size| (size.cells(), size.rows()));
            sizes.dedup();
            for size in sizes.into_iter().filter(|size| size.cells().is_multiple_of(columns.len())) {
                let codings = self.codings(size, |census| {
                    for row in (0..self.sample.len()).filter(|&row| count_cells(row) == size.cells()) {
                        census.next_row();
                        fields(row).for_each(|field| {
                            spelling.for_each_cell(&field.value(), |cell| census.add(cell))
                        });
                    }
                });
                candidates.extend(codings.into_iter().map(|Coding { marks, cost }| {
                    let layout = Layout { columns: columns.to_vec(), form: Form::Text(spelling, marks) };
                    Candidate::new(layout, size).costing(cost).doubted_if(cost > 0.0)
                }));
            }
            tried.push(counts);
        }
        candidates
    }
}

/// The stretches of `len` columns in `run`. In a long run, only those near its ends.
fn windows(run: Range<usize>, len: usize) -> impl Iterator<Item = Vec<usize>> {
    let starts = run.start..(run.end + 1).saturating_sub(len);
    let is_tried =
        move |start: &usize| run.len() <= len + 12 || start - run.start < 3 || run.end - (start + len) < 3;
    starts.filter(is_tried).map(move |start| (start..start + len).collect())
}
