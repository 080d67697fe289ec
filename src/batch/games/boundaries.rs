//! Where one game ends and the next starts, among rows that hold a move each.

use foldhash::HashSet;

use crate::audit::RowFacts;
use crate::detect::GameColumns;
use crate::input::{Field, InputError, LineError, Memo, Records, RowKind, Token};

/// What the rows so far leave for the next to be compared with.
#[derive(Default)]
pub struct LastRow {
    /// The values in the columns of `--game`. `None` before the first row.
    key: Option<Vec<Vec<u8>>>,
    /// The last number in the column of `--ply`.
    ply: Option<i64>,
    /// The number of its source, and whether all rows of that are one game which started there.
    source: usize,
    is_only_game: bool,
}

pub struct Boundaries<'a> {
    columns: &'a GameColumns,
    plies: Memo<Option<i64>>,
    /// The number of each of the last records in the column of `--ply`.
    pub stated_plies: Vec<Option<i64>>,
}

/// The rows of some records that are compared with those of other records.
pub struct EdgeRows<'a> {
    key: &'a [usize],
    /// The first row and the last.
    rows: Option<(usize, usize)>,
    /// The first row that has a ply with that ply, and the last ply.
    first_ply: Option<(usize, i64)>,
    last_ply: Option<i64>,
}

fn trimmed(field: Option<Field>) -> Vec<u8> {
    field.map_or(Vec::new(), |field| field.value().trim_ascii().into())
}

/// Whether two fields hold the same value, however it is quoted or padded.
#[inline(never)]
fn are_alike(own: Option<Field>, other: Option<Field>) -> bool {
    match own.zip(other) {
        Some((own, other)) => {
            own.raw() == other.raw() || own.value().trim_ascii() == other.value().trim_ascii()
        }
        None => trimmed(own) == trimmed(other),
    }
}

/// A short field with no quotes or padding. Two such are compared with no branch on whether they differ.
#[inline]
fn plain(field: Option<Field>) -> Option<u128> {
    let (first, last) = field.and_then(|field| field.raw().first().zip(field.raw().last()))?;
    if *first > b'"' && *last > b' ' { field?.packed() } else { None }
}

impl<'a> Boundaries<'a> {
    pub fn new(columns: &'a GameColumns) -> Boundaries<'a> {
        Boundaries { columns, plies: Memo::new(None), stated_plies: Vec::new() }
    }

    /// Marks the rows that start a game, as far as these records alone tell.
    pub fn mark(&mut self, records: &Records, found: &[RowKind], facts: &mut [RowFacts]) -> EdgeRows<'a> {
        let rows = || (0..records.len()).filter(|&row| !matches!(found[row], RowKind::Skipped(_)));
        let (first, last) = (rows().next(), rows().next_back());
        let mut edges =
            EdgeRows { key: &self.columns.game, rows: first.zip(last), first_ply: None, last_ply: None };
        for &column in edges.key {
            let Some(first) = first else { break };
            let mut earlier = (first, plain(records.field(first, column)));
            for row in rows() {
                let own = plain(records.field(row, column));
                facts[row].starts_game |= match (own, earlier) {
                    (Some(own), (_, Some(other))) => own != other,
                    (_, (other, _)) => !are_alike(records.field(row, column), records.field(other, column)),
                };
                earlier = (row, own);
            }
        }
        let Some(column) = self.columns.ply else { return edges };
        let number = |field: Option<Field>| self.plies.get(field?, |value| Token::new(value).whole_number());
        self.stated_plies.clear();
        self.stated_plies.extend(records.column(column).map(number));
        for row in rows() {
            if let Some(ply) = self.stated_plies[row] {
                facts[row].starts_game |= edges.last_ply.is_some_and(|last| ply < last);
                edges.first_ply.get_or_insert((row, ply));
                edges.last_ply = Some(ply);
            }
        }
        edges
    }

    /// Fails if many games go on after other games, or in rows without an id. Each piece would pass for a
    /// game of its own. An id may be used again once its game has had the `fewest_moves` that can end it.
    pub fn refuse_scattered_games(
        &self,
        records: &Records,
        facts: &[RowFacts],
        fewest_moves: usize,
        is_start: bool,
    ) -> Result<(), InputError> {
        // Where most runs are long enough for a game, there is no need to compare their ids.
        let runs = 1 + facts.iter().filter(|row| row.starts_game).count();
        if facts.is_empty() || self.columns.game.is_empty() || facts.len() > runs * fewest_moves {
            return Ok(());
        }
        let starts = Vec::from_iter((0..facts.len()).filter(|&row| row == 0 || facts[row].starts_game));
        let (mut cut_short, mut resumed) = (HashSet::default(), Vec::new());
        for (&row, &end) in starts.iter().zip(starts[1..].iter().chain([&facts.len()])) {
            let key = Vec::from_iter(self.columns.game.iter().map(|&it| trimmed(records.field(row, it))));
            let ply = self.columns.ply.and_then(|column| records.field(row, column)?.token().whole_number());
            if (cut_short.remove(&key) || key.iter().all(Vec::is_empty)) && ply.is_none_or(|ply| ply > 1) {
                resumed.push(row);
            }
            if end - row < fewest_moves {
                cut_short.insert(key);
            }
        }
        // A small file is judged by what it has. A few rows at the end of a long one prove little.
        let enough = if is_start { 2 } else { 24 };
        match resumed[..] {
            [first, ..] if resumed.len() >= enough && 3 * resumed.len() >= starts.len() => {
                Err(LineError::ScatteredGame.at(records.line(first)))
            }
            _ => Ok(()),
        }
    }
}

impl EdgeRows<'_> {
    /// Marks the rows that start a game given the `last` of all earlier rows, and moves that on.
    pub fn join(&self, (records, source): (&Records, usize), last: &mut LastRow, facts: &mut [RowFacts]) {
        let key = |row| Some(Vec::from_iter(self.key.iter().map(|&it| trimmed(records.field(row, it)))));
        let Some((first_row, last_row)) = self.rows else { return };
        let is_new_source = last.key.is_none() || last.source != source;
        // Files that hold a game each may all give it the same id. Only plies can show that one goes on.
        let has_plies = self.first_ply.zip(last.ply).is_some_and(|((_, ply), last)| ply > last);
        facts[first_row].starts_game |=
            last.key != key(first_row) || (is_new_source && last.is_only_game && !has_plies);
        if let Some((row, ply)) = self.first_ply {
            facts[row].starts_game |= last.ply.is_some_and(|last| ply < last);
            last.ply = self.last_ply;
        }
        let is_same_game = if is_new_source {
            facts[first_row].starts_game
        } else {
            last.is_only_game && !facts[first_row].starts_game
        };
        last.is_only_game = is_same_game && !facts[first_row + 1..].iter().any(|row| row.starts_game);
        (last.key, last.source) = (key(last_row), source);
    }
}
