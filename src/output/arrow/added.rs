//! The added columns, as arrays.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, DictionaryArray, FixedSizeBinaryArray, Int8Array, ListArray, StringArray,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer, ScalarBuffer};
use arrow_schema::{DataType, Field};
use enum_map::Enum;

use crate::audit::Grade;
use crate::buffer::{Buffer, copy_padded};
use crate::game::{Cells, Outcome, Player, Size};
use crate::output::added::{Answer, Value};
use crate::output::{Added, Answers, Column};
use crate::verdict::{Reason, Status};

/// The code of a null. Every other is below it.
const NULL: u8 = 0x80;

/// How a set of cells is given.
#[derive(Clone, Copy, PartialEq)]
pub enum MoveForm {
    /// As a list of their numbers.
    List,
    /// As a bit for each cell, in two bytes or in eight: for libraries that have no arrays of lists.
    #[cfg_attr(not(feature = "python"), allow(dead_code))]
    Bits,
}

/// Builds one added column. A value is worked out once for each entry of the ledger, and each row
/// then copies that of its entry.
#[derive(Clone)]
pub struct AddedColumn {
    column: Column,
    /// The categories, if its values are words. All are always there, so that chunks agree.
    words: Vec<&'static str>,
    /// The bytes of a value, if it is cells given as bits.
    bit_bytes: Option<usize>,
    /// The values of the entries, end to end: a code each, or a list of cells or symbols.
    entries: Buffer,
    /// For lists: where each entry's starts, and where the next would. An empty one is a null.
    entry_bounds: Vec<u32>,
    /// The same for the rows.
    rows: Vec<u8>,
    row_bounds: Vec<i32>,
    scratch: Buffer,
    spans: Vec<(u32, u32)>,
}

fn all<T: Enum>(word: impl Fn(T) -> &'static str) -> Vec<&'static str> {
    (0..T::LENGTH).map(T::from_usize).map(word).collect()
}

impl AddedColumn {
    pub fn new(column: Column, size: Size, moves: MoveForm) -> AddedColumn {
        let words = match column {
            Column::Status => all::<Status>(Into::into),
            Column::Reason => all(Reason::code),
            Column::ToMove => all::<Player>(Into::into),
            Column::Outcome => all::<Outcome>(Into::into),
            Column::Grade => all::<Grade>(Into::into),
            _ => Vec::new(),
        };
        let is_bits = moves == MoveForm::Bits && matches!(column, Column::BestMoves | Column::SafeMoves);
        let bit_bytes = is_bits.then_some(if size.cells() <= 16 { 2 } else { 8 });
        let (entries, rows, scratch, spans) = Default::default();
        AddedColumn {
            column,
            words,
            bit_bytes,
            entries,
            entry_bounds: vec![0],
            rows,
            row_bounds: vec![0],
            scratch,
            spans,
        }
    }

    fn holds_lists(&self) -> bool {
        matches!(self.column, Column::BestMoves | Column::SafeMoves | Column::Board | Column::Canonical)
    }

    /// Appends the rows of `answers`.
    pub fn push(&mut self, added: &Added, answers: &Answers) {
        if matches!(self.column, Column::LabelOk | Column::Grade) {
            // These belong to the row, not to its board.
            self.entries.clear();
            (0..answers.ids.len()).for_each(|row| self.enter(added, answers.of(row)));
            return self.rows.extend(self.entries.bytes());
        }
        if !answers.ids_last {
            self.entries.clear();
            self.entry_bounds.truncate(1);
        }
        let known = if self.holds_lists() { self.entry_bounds.len() - 1 } else { self.entries.len() };
        answers.seen[known..].iter().for_each(|seen| self.enter(added, seen.as_ref().map(Answer::from)));

        let (entries, ids) = (self.entries.padded(), answers.ids.iter().map(|&id| id as usize));
        if !self.holds_lists() {
            let rows_before = self.rows.len();
            self.rows.resize(rows_before + ids.len(), 0);
            return gather(entries, answers.ids, &mut self.rows[rows_before..]);
        }
        // Look-ups that wait for stores to places not yet known are slow, so they all come first.
        let bounds = &self.entry_bounds[..];
        self.spans.clear();
        self.spans.extend(ids.map(|id| (bounds[id], bounds[id + 1] - bounds[id])));
        let (before, rows_before) = (self.rows.len(), self.row_bounds.len());
        self.row_bounds.resize(rows_before + self.spans.len(), 0);
        let (room, mut at) = (self.scratch.room(self.spans.len() * added.size.cells().max(8)), 0);
        for (&(start, len), bound) in self.spans.iter().zip(&mut self.row_bounds[rows_before..]) {
            copy_padded::<16>(&mut room[at..], entries, start as usize, len as usize);
            at += len as usize;
            *bound = (before + at) as i32;
        }
        self.rows.extend(&room[..at]);
    }

    #[inline(always)]
    fn enter(&mut self, added: &Added, answer: Option<Answer>) {
        let code = match answer.map_or(Value::Null, |answer| added.value(self.column, answer)) {
            Value::Null if self.holds_lists() => return self.enter_cells(Cells::NONE),
            Value::Cells(cells) => return self.enter_cells(cells),
            Value::Board(board) => return self.enter_list(board.symbols(added.size)),
            Value::Null => NULL,
            Value::Number(number) => number,
            Value::Flag(flag) => flag.into(),
            Value::Word(word) => {
                let place = self.words.iter().position(|&known| std::ptr::eq(known, word) || known == word);
                place.expect("every word is a category") as u8
            }
        };
        self.entries.push(&[code]);
    }

    #[inline(always)]
    fn enter_cells(&mut self, cells: Cells) {
        match self.bit_bytes {
            Some(bytes) => self.enter_list(cells.0.to_le_bytes().into_iter().take(bytes)),
            None => self.enter_list(cells.iter().map(|cell| cell as u8)),
        }
    }

    #[inline(always)]
    fn enter_list(&mut self, items: impl Iterator<Item = u8>) {
        let len = self.entries.room(64).iter_mut().zip(items).map(|(byte, item)| *byte = item).count();
        self.entries.advance(len);
        self.entry_bounds.push(self.entries.len() as u32);
    }

    /// The rows since the last call.
    pub fn finish(&mut self) -> ArrayRef {
        // The next rows will be about as many.
        let (rows, bounds) = (Vec::with_capacity(self.rows.len()), Vec::with_capacity(self.row_bounds.len()));
        let mut rows = std::mem::replace(&mut self.rows, rows);
        let bounds = std::mem::replace(&mut self.row_bounds, bounds);
        self.row_bounds.push(0);
        let signed = |bytes: Vec<u8>| ScalarBuffer::<i8>::from(arrow_buffer::Buffer::from_vec(bytes));

        if let Some(bytes) = self.bit_bytes {
            return Arc::new(FixedSizeBinaryArray::new(bytes as i32, rows.into(), None));
        }
        if self.holds_lists() {
            let is_empty =
                bounds.iter().zip(&bounds[1..]).map(|(start, end)| if start == end { NULL } else { 0 });
            let (nulls, offsets) = (nulls(&Vec::from_iter(is_empty)), OffsetBuffer::new(bounds.into()));
            return match self.column {
                Column::Board | Column::Canonical => Arc::new(StringArray::new(offsets, rows.into(), nulls)),
                _ => {
                    let cell = Arc::new(Field::new_list_field(DataType::Int8, true));
                    Arc::new(ListArray::new(
                        cell,
                        offsets,
                        Arc::new(Int8Array::new(signed(rows), None)),
                        nulls,
                    ))
                }
            };
        }
        let nulls = nulls(&rows);
        if self.column == Column::LabelOk {
            return Arc::new(BooleanArray::new(rows.iter().map(|&code| code == 1).collect(), nulls));
        }
        // Some readers look a key up even under a null.
        rows.iter_mut().for_each(|code| *code &= !NULL);
        let codes = Int8Array::new(signed(rows), nulls);
        match &self.words[..] {
            [] => Arc::new(codes),
            words => {
                let words = Arc::new(StringArray::from_iter_values(words));
                // SAFETY: each code is the place of a word, or 0 under a null.
                Arc::new(unsafe { DictionaryArray::new_unchecked(codes, words) })
            }
        }
    }
}

/// Eight codes go in one store.
fn gather(entries: &[u8], ids: &[u32], codes: &mut [u8]) {
    let ((eights, last_ids), (words, last_codes)) = (ids.as_chunks::<8>(), codes.as_chunks_mut::<8>());
    for (ids, word) in eights.iter().zip(words) {
        *word = ids.iter().rfold(0u64, |word, &id| word << 8 | u64::from(entries[id as usize])).to_le_bytes();
    }
    last_ids.iter().zip(last_codes).for_each(|(&id, code)| *code = entries[id as usize]);
}

/// Which codes are [`NULL`], eight at a time.
fn nulls(codes: &[u8]) -> Option<NullBuffer> {
    let valid_bits = |eight: [u8; 8]| {
        let flags = !u64::from_le_bytes(eight) >> 7 & 0x0101_0101_0101_0101;
        (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    };
    let (eights, rest) = codes.as_chunks::<8>();
    let last = std::array::from_fn(|index| rest.get(index).copied().unwrap_or(NULL));
    let bits: Vec<u8> = eights.iter().copied().chain([last]).map(valid_bits).collect();
    Some(NullBuffer::new(BooleanBuffer::new(bits.into(), 0, codes.len())))
        .filter(|nulls| nulls.null_count() > 0)
}
