//! The added columns, as arrays.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, DictionaryArray, FixedSizeBinaryArray, Int8Array, ListArray, StringArray,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field};
use enum_map::Enum;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::store::Store;
use crate::audit::{BlunderKind, Grade};
use crate::buffer::{Buffer, copy_padded};
use crate::game::{Cells, Game, Outcome, Size};
use crate::output::added::Value;
use crate::output::rendered::{RenderedAnswers, Span};
use crate::output::split::SplitPart;
use crate::output::{AddedColumns, Answer, Column, NO_SCORE, Rows};
use crate::verdict::{Reason, Status};

/// The code of a null, also within a list.
const NULL: u8 = NO_SCORE as u8;

/// How a set of cells is given.
#[derive(Clone, Copy, PartialEq)]
pub enum MoveForm {
    /// As a list of their numbers.
    List,
    /// As a bit for each cell, in two bytes or in eight: for libraries that have no arrays of lists.
    #[cfg_attr(not(feature = "python"), allow(dead_code))]
    Bits,
}

/// Builds the array of one added column.
#[derive(Clone)]
pub struct ColumnBuilder {
    kind: ColumnKind,
    /// Each answer's value: one byte, or for a list its cells or symbols. An empty list is a null.
    values: RenderedAnswers,
    /// The same for the rows, end to end.
    rows: Vec<u8>,
    /// For lists: where each row's starts, and where the next would.
    row_bounds: Vec<i32>,
    scratch: Buffer,
    spans: Vec<Span>,
}

#[derive(Clone)]
struct ColumnKind {
    column: Column,
    /// The categories, if its values are words. All are always there, so that chunks agree.
    words: Vec<&'static str>,
    /// The bytes of a value, if it is cells given as bits.
    bit_bytes: Option<usize>,
}

fn all<T: Enum>(word: impl Fn(T) -> &'static str) -> Vec<&'static str> {
    (0..T::LENGTH).map(T::from_usize).map(word).collect()
}

impl ColumnBuilder {
    pub fn new(column: Column, game: &Game, moves: MoveForm) -> ColumnBuilder {
        let words = match column {
            Column::Status => all::<Status>(Into::into),
            Column::Reason => {
                let reasons = (0..Reason::LENGTH).map(Reason::from_usize);
                let needs_gravity = |it: &Reason| matches!(it, Reason::Illegal(rule) if rule.needs_gravity());
                reasons.filter(|it| game.has_gravity() || !needs_gravity(it)).map(Reason::code).collect()
            }
            Column::Split => all::<SplitPart>(Into::into),
            // pandas and Polars compare two columns only if they have the same categories.
            Column::ToMove | Column::Outcome => all::<Outcome>(Into::into),
            Column::Grade => all::<Grade>(Into::into),
            Column::Mistake => all::<BlunderKind>(Into::into),
            _ => Vec::new(),
        };
        let is_bits = moves == MoveForm::Bits && matches!(column, Column::BestMoves | Column::SafeMoves);
        let bit_bytes = is_bits.then_some(if game.move_count() <= 16 { 2 } else { 8 });
        let (values, rows, scratch, spans) = Default::default();
        ColumnBuilder {
            kind: ColumnKind { column, words, bit_bytes },
            values,
            rows,
            row_bounds: vec![0],
            scratch,
            spans,
        }
    }

    /// Appends some rows.
    pub fn push(&mut self, added: &AddedColumns, rows: Rows) {
        self.values.update(rows.answers, |out, answer| self.kind.render(out, added, answer));
        let (values, ids) = (self.values.bytes(), rows.answer_ids.iter().map(|&id| id as usize));
        if !self.kind.holds_lists() {
            return self.rows.extend(ids.map(|id| values[id]));
        }
        // In a loop of their own, the look-ups wait for the cache together.
        let spans = self.values.spans();
        self.spans.clear();
        self.spans.extend(ids.map(|id| spans[id]));
        let (before, rows_before) = (self.rows.len(), self.row_bounds.len());
        self.row_bounds.resize(rows_before + self.spans.len(), 0);
        let (room, mut at) = (self.scratch.room(self.spans.len() * self.values.longest()), 0);
        for (span, bound) in self.spans.iter().zip(&mut self.row_bounds[rows_before..]) {
            copy_padded::<16>(&mut room[at..], values, span.start as usize, span.len as usize);
            at += span.len as usize;
            *bound = (before + at) as i32;
        }
        self.rows.extend(&room[..at]);
    }

    /// The rows since the last call.
    pub fn finish(&mut self, store: &mut Store) -> ArrayRef {
        let array = self.array(store);
        self.rows.clear();
        self.row_bounds.truncate(1);
        array
    }

    fn array(&mut self, store: &mut Store) -> ArrayRef {
        let (rows, bounds) = (&mut self.rows, &self.row_bounds);
        if let Some(bytes) = self.kind.bit_bytes {
            return Arc::new(FixedSizeBinaryArray::new(bytes as i32, store.copy::<u8>(rows).into(), None));
        }
        if self.kind.holds_lists() {
            let is_empty =
                bounds.iter().zip(&bounds[1..]).map(|(start, end)| if start == end { NULL } else { 0 });
            let nulls = take_nulls(&mut Vec::from_iter(is_empty), store);
            let offsets = OffsetBuffer::new(store.copy(bounds));
            return match self.kind.column {
                Column::Board | Column::Canonical => {
                    Arc::new(StringArray::new(offsets, store.copy::<u8>(rows).into(), nulls))
                }
                _ => {
                    let cell = Arc::new(Field::new_list_field(DataType::Int8, true));
                    let gaps = take_nulls(rows, store);
                    Arc::new(ListArray::new(
                        cell,
                        offsets,
                        Arc::new(Int8Array::new(store.copy(rows), gaps)),
                        nulls,
                    ))
                }
            };
        }
        let nulls = take_nulls(rows, store);
        if self.kind.column == Column::LabelOk {
            return Arc::new(BooleanArray::new(rows.iter().map(|&code| code == 1).collect(), nulls));
        }
        let codes = Int8Array::new(store.copy(rows), nulls);
        match &self.kind.words[..] {
            [] => Arc::new(codes),
            words => {
                let words = Arc::new(StringArray::from_iter_values(words));
                // SAFETY: each code is the index of a word, or 0 under a null. Checking that again
                // would add a tenth to the time for a frame.
                Arc::new(unsafe { DictionaryArray::new_unchecked(codes, words) })
            }
        }
    }
}

impl ColumnKind {
    fn holds_lists(&self) -> bool {
        matches!(
            self.column,
            Column::BestMoves
                | Column::SafeMoves
                | Column::MoveScores
                | Column::Cells
                | Column::Board
                | Column::Canonical
        )
    }

    #[inline]
    fn render(&self, out: &mut Buffer, added: &AddedColumns, answer: &Answer) {
        let code = match added.value(self.column, answer) {
            Value::Null if self.holds_lists() => return self.render_cells(out, Cells::NONE, 0),
            Value::Moves(cells) => return self.render_cells(out, cells, added.number_from),
            Value::Board(board) => return render_list(out, board.symbols(added.game.size())),
            Value::Signs(board) => {
                return render_list(out, board.signs(added.game.size()).map(|sign| sign as u8));
            }
            Value::Scores(scores) => return render_list(out, scores.iter().map(|&score| score as u8)),
            Value::Null => NULL,
            Value::Number(number) => number as u8,
            Value::Flag(flag) => flag.into(),
            Value::Word(word) => {
                let place = self.words.iter().position(|&known| std::ptr::eq(known, word) || known == word);
                place.expect("every word is a category") as u8
            }
        };
        out.push(&[code]);
    }

    #[inline]
    fn render_cells(&self, out: &mut Buffer, cells: Cells, first: u8) {
        match self.bit_bytes {
            Some(bytes) => render_list(out, cells.0.to_le_bytes().into_iter().take(bytes)),
            None => render_list(out, cells.iter().map(|cell| cell as u8 + first)),
        }
    }
}

#[inline]
fn render_list(out: &mut Buffer, items: impl Iterator<Item = u8>) {
    let len = out.room(Size::MAX_CELLS).iter_mut().zip(items).map(|(byte, item)| *byte = item).count();
    out.advance(len);
}

/// Finds the codes that are [`NULL`], and makes them 0: some readers look a key up even under a null.
fn take_nulls(codes: &mut Vec<u8>, store: &mut Store) -> Option<NullBuffer> {
    let len = codes.len();
    codes.resize(len.next_multiple_of(64), 0);
    let mut valid = vec![0u64; codes.len() / 64];
    dispatch!(Level::new(), simd => for (codes, valid) in codes.as_chunks_mut::<64>().0.iter_mut().zip(&mut valid) {
        *valid = !u8x64::from_slice(simd, codes).simd_eq(NULL).to_bitmask().to_le();
        codes.iter_mut().for_each(|code| *code = if *code == NULL { 0 } else { *code });
    });
    codes.truncate(len);
    let has_nulls = valid.iter().any(|&bits| bits != u64::MAX);
    has_nulls.then(|| NullBuffer::new(BooleanBuffer::new(store.copy::<u8>(&valid).into(), 0, len)))
}
