//! The added columns, as arrays.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, DictionaryArray, FixedSizeBinaryArray, Int8Array, ListArray, StringArray,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer, ScalarBuffer};
use arrow_schema::{DataType, Field};
use enum_map::Enum;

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
    pub fn finish(&mut self) -> ArrayRef {
        // The next rows will be about as many.
        let (rows, bounds) = (Vec::with_capacity(self.rows.len()), Vec::with_capacity(self.row_bounds.len()));
        let mut rows = std::mem::replace(&mut self.rows, rows);
        let bounds = std::mem::replace(&mut self.row_bounds, bounds);
        self.row_bounds.push(0);
        let signed = |bytes: Vec<u8>| ScalarBuffer::<i8>::from(arrow_buffer::Buffer::from_vec(bytes));

        if let Some(bytes) = self.kind.bit_bytes {
            return Arc::new(FixedSizeBinaryArray::new(bytes as i32, rows.into(), None));
        }
        if self.kind.holds_lists() {
            let is_empty =
                bounds.iter().zip(&bounds[1..]).map(|(start, end)| if start == end { NULL } else { 0 });
            let (nulls, offsets) = (nulls(&Vec::from_iter(is_empty)), OffsetBuffer::new(bounds.into()));
            return match self.kind.column {
                Column::Board | Column::Canonical => Arc::new(StringArray::new(offsets, rows.into(), nulls)),
                _ => {
                    let cell = Arc::new(Field::new_list_field(DataType::Int8, true));
                    let gaps = if self.kind.column == Column::MoveScores { self::nulls(&rows) } else { None };
                    let items = Arc::new(Int8Array::new(signed(rows), gaps));
                    Arc::new(ListArray::new(cell, offsets, items, nulls))
                }
            };
        }
        let nulls = nulls(&rows);
        if self.kind.column == Column::LabelOk {
            return Arc::new(BooleanArray::new(rows.iter().map(|&code| code == 1).collect(), nulls));
        }
        // Some readers look a key up even under a null.
        rows.iter_mut().for_each(|code| *code *= u8::from(*code != NULL));
        let codes = Int8Array::new(signed(rows), nulls);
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

/// Which codes are [`NULL`], eight at a time. The multiplication gathers the lowest bit of each of
/// eight bytes into the top byte of the product.
fn nulls(codes: &[u8]) -> Option<NullBuffer> {
    let valid_bits = |eight: [u8; 8]| {
        const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
        // A byte is no null if its top bit is clear, or if adding its other bits carries into that.
        let word = u64::from_le_bytes(eight);
        let flags = (!word | ((word & LOW_BITS) + LOW_BITS)) >> 7 & 0x0101_0101_0101_0101;
        (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    };
    let (eights, rest) = codes.as_chunks::<8>();
    let last = std::array::from_fn(|index| rest.get(index).copied().unwrap_or(NULL));
    let bits: Vec<u8> = eights.iter().copied().chain([last]).map(valid_bits).collect();
    Some(NullBuffer::new(BooleanBuffer::new(bits.into(), 0, codes.len())))
        .filter(|nulls| nulls.null_count() > 0)
}
