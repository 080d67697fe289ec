//! What each row of a log says of its game: its id, its ply and its move.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::audit::MoveReader;
use crate::batch::plan::Plan;
use crate::game::Board;
use crate::input::{Field, InputError, LineError, Move, Records, RowKind};

/// The values in the columns of `--game`: one short value as it is, and others as a hash of 128 bits.
pub type GameId = u128;

/// The id of a row whose values are all blank.
pub const NO_ID: GameId = 1;

#[derive(Clone, Copy)]
pub struct LogRow {
    /// Empty where boards are made from moves.
    pub board: Board,
    pub found: RowKind,
    pub played: Move,
    pub ply: Option<i64>,
}

/// Each list has an item for each of the last records, or none if the log has no such column. Without one for
/// ids, all are 0.
pub struct LogRows<'a> {
    plan: &'a Plan,
    reader: Option<MoveReader>,
    pub ids: Vec<GameId>,
    pub plies: Vec<Option<i64>>,
    pub moves: Vec<Move>,
}

impl<'a> LogRows<'a> {
    pub fn new(plan: &'a Plan) -> LogRows<'a> {
        let (ids, plies, moves) = Default::default();
        LogRows { plan, reader: plan.readers.moves.clone(), ids, plies, moves }
    }

    #[inline(never)]
    pub fn read(&mut self, records: &Records) -> Result<(), InputError> {
        let columns = &self.plan.games;
        if let Some(reader) = &mut self.reader {
            reader.read_all(records, &mut self.moves);
            if columns.makes_boards && reader.lacks_base() && self.moves.iter().any(|it| it.is_readable()) {
                return Err(MoveReader::ask_for_base().into());
            }
        }
        if let Some(column) = columns.ply {
            self.plies.clear();
            self.plies.extend(records.column(column).map(|field| ply_in(field?)));
            // Such a row would pass for one without a ply, and so escape its checks.
            let is_fraction = |row: usize| {
                let number =
                    records.field(row, column).and_then(|it| it.token().as_str().parse::<f64>().ok());
                number.is_some_and(f64::is_finite)
            };
            if let Some(row) = (0..records.len()).find(|&row| self.plies[row].is_none() && is_fraction(row)) {
                return Err(LineError::FractionalPly.at(records.line(row)));
            }
        }
        if let [first, others @ ..] = &columns.game[..] {
            self.ids.clear();
            self.ids.extend(records.column(*first).map(id_in));
            for &column in others {
                for (id, field) in self.ids.iter_mut().zip(records.column(column)) {
                    let both = [*id, id_in(field)];
                    *id = if both == [NO_ID; 2] { NO_ID } else { hashed(both) };
                }
            }
        }
        self.ids.resize(records.len(), 0);
        Ok(())
    }

    #[inline(always)]
    pub fn row(&self, row: usize, board: Board, found: RowKind) -> LogRow {
        let played = self.moves.get(row).copied().unwrap_or(Move::ABSENT);
        LogRow { board, found, played, ply: self.plies.get(row).copied().flatten() }
    }
}

#[inline]
fn ply_in(field: Field) -> Option<i64> {
    // Times never repeat, so a cache would not help.
    if (1..19).contains(&field.len) && field.raw().iter().all(u8::is_ascii_digit) {
        return Some(field.raw().iter().fold(0, |number, digit| 10 * number + i64::from(digit - b'0')));
    }
    field.token().whole_number()
}

/// It is the same however the field is quoted or padded.
#[inline(always)]
fn id_in(field: Option<Field>) -> GameId {
    let Some(field) = field else { return NO_ID };
    if let Some(packed) = field.packed()
        && packed as u8 > b'"'
        && field.raw().last().is_some_and(|&last| last > b' ')
    {
        return packed;
    }
    id_of(field.value().trim_ascii())
}

#[inline(never)]
fn id_of(value: &[u8]) -> GameId {
    if value.len() >= 16 {
        return hashed(value);
    }
    // As in `Field::packed`.
    let mut bytes = [0; 16];
    bytes[..value.len()].copy_from_slice(value);
    bytes[value.len()] = 1;
    u128::from_le_bytes(bytes)
}

fn hashed(value: impl std::hash::Hash) -> GameId {
    let [high, low] = [1, 2].map(|seed| u128::from(FixedState::with_seed(seed).hash_one(&value)));
    high << 64 | low
}
