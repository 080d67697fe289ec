//! Rows split into fields: the one form in which every source reaches the decoder.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::field::Field;
use super::typed::TypedColumns;
use crate::buffer::Buffer;
use crate::game::Board;
use crate::input::Chunk;

/// Stands between the fields of records that are built value by value.
pub const BUILT_SEPARATOR: u8 = 0x1f;

/// A batch of rows, split into fields. Every input format ends up as this.
///
/// Field `c` of row `r` starts at `bounds[r * stride + c]` and ends one byte before the next bound.
/// Equal bounds mark a missing field.
#[derive(Clone, Debug, Default)]
pub(crate) struct Records {
    pub chunk: Chunk,
    pub bounds: Vec<u32>,
    pub stride: usize,
    pub rows: usize,
    pub width: usize,
    /// The rows with more than `width` fields, each with the bounds of the rest in `surplus_bounds`.
    pub surplus: Vec<(usize, Range<usize>)>,
    pub surplus_bounds: Vec<u32>,
    /// Whether a field that starts with a quote is in CSV's quoting.
    pub quoting: bool,
    /// Whether some quoted field has a line end in it.
    pub spans_lines: bool,
    /// Whether some quoted field goes on after its closing quote.
    pub has_text_after_quotes: bool,
    /// No row has more delimiters than this inside its quotes.
    pub most_quoted_delimiters: usize,
    /// Whether each row is `width` fields with one delimiter between them.
    pub regular: bool,
    pub empty_lines: u64,
    pub origin: Origin,
    /// Whether every row's board is in `boards`, in which case its fields may not be there.
    pub has_boards: bool,
    pub boards: Vec<Board>,
    /// If those boards are from planes that end in one of the turn: whether it is set.
    pub turns: Vec<bool>,
    /// The typed columns that those boards are from, if they are.
    pub typed: Option<Arc<dyn TypedColumns>>,
    /// After [`Records::repeat`], the row that each repeats. Otherwise empty.
    pub sources: Vec<u32>,
    pub line_cursor: LineCursor,
}

/// Where [`Records::line`] last stopped counting: the offset in the upper 32 bits, and the line breaks before
/// it in the lower. It is atomic only so that threads can share a sample.
#[derive(Debug, Default)]
pub struct LineCursor(AtomicU64);

impl Clone for LineCursor {
    fn clone(&self) -> LineCursor {
        LineCursor::default()
    }
}

/// Where the rows came from.
#[derive(Clone, Debug, Default)]
pub enum Origin {
    /// From the chunk itself.
    Chunk,
    /// From a chunk of JSON, in which each range holds the text of one record.
    Json(Chunk, Vec<Range<usize>>),
    /// From `places` inside the records of a chunk of JSON. Each was written out as one of `objects` in `lines`.
    InnerJson { source: Chunk, places: Vec<Range<usize>>, lines: Buffer, objects: Vec<Range<usize>> },
    /// From these stored records, by following nested keys and applying `--extract`.
    Derived(Box<Records>),
    /// From a table, whose rows count as lines.
    #[cfg(feature = "parquet")]
    Arrays(arrow_array::RecordBatch),
    /// From this file, whose rows count as lines.
    #[cfg(feature = "parquet")]
    Parquet(Arc<super::ParquetFile>),
    /// From values that were put together. Rows count as lines.
    #[default]
    Rows,
}

/// Where a row is in a batch. Locations sort as the rows come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct RowLocation {
    pub input: usize,
    pub line: u64,
    pub offset: u64,
}

/// One row, for reading many of its fields.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    text: &'a [u8],
    bounds: &'a [u32],
    quoting: bool,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn field(self, column: usize) -> Option<Field<'a>> {
        self.span(column..column + 1)
    }

    #[inline]
    fn span(self, columns: Range<usize>) -> Option<Field<'a>> {
        let (next, start) = (self.bounds[columns.end], self.bounds[columns.start]);
        let len = (next - start).checked_sub(1)? as usize;
        Some(Field { padded: &self.text[start as usize..], len, quoting: self.quoting })
    }
}

impl Records {
    /// The records of `chunk`, yet to be split.
    pub fn of(chunk: Chunk) -> Records {
        Records { chunk, ..Records::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rows
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn is_regular(&self) -> bool {
        self.regular
    }

    /// Whether the rows are lines of delimited text, which may also be comments, titles or totals.
    pub fn is_text(&self) -> bool {
        self.stored().quoting
    }

    /// The rows as the source has them, without any [derived](super::Deriver) values.
    #[inline]
    pub fn stored(&self) -> &Records {
        if let Origin::Derived(stored) = &self.origin { stored } else { self }
    }

    /// The JSON that the rows come from and, if its records are the rows, the first of those.
    pub fn json_source(&self) -> Option<(&Chunk, Option<&[u8]>)> {
        match &self.origin {
            Origin::Json(source, objects) => {
                Some((source, Some(&source.text.bytes()[objects.first()?.clone()])))
            }
            Origin::InnerJson { source, .. } => Some((source, None)),
            Origin::Derived(stored) => stored.json_source(),
            _ => None,
        }
    }

    /// Leaves only the [stored](Records::stored) rows.
    pub fn drop_derived(&mut self) {
        if let Origin::Derived(stored) = &mut self.origin {
            *self = std::mem::take(stored);
        }
    }

    pub fn empty_lines(&self) -> u64 {
        self.empty_lines
    }

    #[inline]
    pub fn row(&self, row: usize) -> Row<'_> {
        self.bounded_by(&self.bounds[row * self.stride..][..=self.width])
    }

    #[inline]
    fn bounded_by<'a>(&'a self, bounds: &'a [u32]) -> Row<'a> {
        Row { text: self.chunk.text.padded(), bounds, quoting: self.quoting }
    }

    #[inline]
    pub fn field(&self, row: usize, column: usize) -> Option<Field<'_>> {
        self.span(row, column..column + 1)
    }

    /// [`Records::field`] for a hot loop, which then keeps all that it needs in registers.
    #[inline]
    pub fn field_finder<'a>(&'a self) -> impl Fn(usize, usize) -> Option<Field<'a>> + Copy {
        let (all, stride) = (self.bounded_by(&self.bounds), self.stride);
        move |row, column| all.field(row * stride + column)
    }

    /// The text of some neighbouring fields of a row, with what stands between them.
    #[inline]
    pub fn span(&self, row: usize, columns: Range<usize>) -> Option<Field<'_>> {
        let base = row * self.stride;
        self.bounded_by(&self.bounds).span(base + columns.start..base + columns.end)
    }

    /// The start and length of [`Records::span`] in the chunk, for every row.
    #[inline]
    pub fn spans(&self, columns: Range<usize>) -> impl Iterator<Item = (usize, usize)> + Clone + '_ {
        // With slices of one length, a row takes one bounds check.
        let (nexts, stride) = (self.bounds.get(columns.end..).unwrap_or_default(), self.stride);
        let starts = &self.bounds.get(columns.start..).unwrap_or_default()[..nexts.len()];
        (0..self.rows).map(move |row| {
            let (start, next) = (starts[row * stride], nexts[row * stride]);
            // For missing fields this wraps to a huge length, so that no template matches them.
            (start as usize, (next - start).wrapping_sub(1) as usize)
        })
    }

    /// The start and length of some whole rows in the chunk. The records must be regular.
    #[inline]
    pub fn spans_of(&self, rows: &[u32]) -> impl Iterator<Item = (usize, usize)> + Clone {
        let (bounds, stride, width) = (&self.bounds[..], self.stride, self.width);
        rows.iter().map(move |&row| {
            let (start, next) = (bounds[row as usize * stride], bounds[row as usize * stride + width]);
            (start as usize, (next - start - 1) as usize)
        })
    }

    /// The fields of every row in one column.
    #[inline]
    pub fn column(&self, column: usize) -> impl Iterator<Item = Option<Field<'_>>> + Clone {
        let field = self.field_finder();
        (0..self.rows).map(move |row| field(row, column))
    }

    /// The same, [packed](Field::packed).
    #[inline]
    pub fn packed(&self, column: usize) -> impl Iterator<Item = Option<u128>> {
        let text = self.chunk.text.padded();
        self.spans(column..column + 1).map(move |(start, len)| Field::pack(&text[start..start + 16], len))
    }

    /// The `width` fields of a row.
    pub fn fields(&self, row: usize) -> impl Iterator<Item = Option<Field<'_>>> + Clone {
        (0..self.width).map(move |column| self.field(row, column))
    }

    /// The fields of a row past `width`.
    pub fn surplus(&self, row: usize) -> impl Iterator<Item = Field<'_>> + Clone {
        let found = self.surplus.binary_search_by_key(&row, |(row, _)| *row);
        let bounds = &self.surplus_bounds[found.map_or(0..0, |at| self.surplus[at].1.clone())];
        let rest = self.bounded_by(bounds);
        (1..bounds.len()).filter_map(move |next| rest.field(next - 1))
    }

    /// The fields that a row has, surplus included.
    pub fn all_fields(&self, row: usize) -> impl Iterator<Item = Field<'_>> + Clone {
        self.fields(row).flatten().chain(self.surplus(row))
    }

    /// Whether a row has only blanks. CSV writers quote a lone blank field, to tell it from such a line.
    #[inline]
    pub fn is_blank_line(&self, row: usize) -> bool {
        let is_lone_value = |field: Field| self.width == 1 && field.raw().starts_with(b"\"");
        self.all_fields(row).all(|field| field.is_blank() && !is_lone_value(field))
    }

    pub fn rows_with_surplus(&self) -> impl Iterator<Item = usize> + '_ {
        self.surplus.iter().map(|(row, _)| *row)
    }

    /// The text of a row that came from JSON.
    #[inline]
    pub fn json(&self, row: usize) -> Option<&[u8]> {
        match &self.origin {
            Origin::Json(chunk, objects) => Some(&chunk.text.bytes()[objects[row].clone()]),
            Origin::InnerJson { lines, objects, .. } => Some(&lines.bytes()[objects[row].clone()]),
            _ => None,
        }
    }

    /// The text that a row came from and its range there, unless it came from no text.
    #[inline]
    fn text_of(&self, row: usize) -> Option<(&Chunk, Range<usize>)> {
        let stored = self.stored();
        match &stored.origin {
            Origin::Chunk => Some((&stored.chunk, stored.range(row))),
            Origin::Json(source, places) | Origin::InnerJson { source, places, .. } => {
                Some((source, places[row].clone()))
            }
            _ => None,
        }
    }

    fn range(&self, row: usize) -> Range<usize> {
        self.offset(row)..self.bounds[row * self.stride + self.width] as usize
    }

    /// Where a row starts in the chunk.
    pub fn offset(&self, row: usize) -> usize {
        self.bounds[row * self.stride] as usize
    }

    /// The line on which a row starts. Quick when rows are asked for in order.
    pub fn line(&self, row: usize) -> u64 {
        let Some((chunk, Range { start: offset, .. })) = self.text_of(row) else {
            return self.chunk.first_line + self.source(row) as u64;
        };
        let cursor = self.line_cursor.0.load(Relaxed);
        let last = ((cursor >> 32) as usize, u64::from(cursor as u32));
        let (from, breaks) = if last.0 <= offset { last } else { (0, 0) };
        let breaks = breaks + chunk.breaks_in(from..offset);
        self.line_cursor.0.store((offset as u64) << 32 | breaks, Relaxed);
        chunk.first_line + breaks
    }

    /// Changes the delimiter in place, if that needs no change of quoting. Returns whether it did.
    pub fn replace_delimiter(&mut self, from: u8, to: u8) -> bool {
        let text = self.chunk.text.bytes_mut();
        // Without quotes, every such byte is a delimiter.
        let is_simple = from != b'\n' && memchr::memchr2(b'"', to, text).is_none();
        if is_simple {
            text.iter_mut().for_each(|byte| *byte = if *byte == from { to } else { *byte });
        }
        is_simple
    }

    /// Where a row of the source numbered `input` is.
    pub fn place(&self, input: usize, row: usize) -> RowLocation {
        let offset = self.text_of(row).map_or(0, |_| self.extent(row).start);
        RowLocation { input, line: self.line(row), offset }
    }

    /// Forgets the rows, but not the text.
    pub fn reset(&mut self, width: usize) {
        (self.width, self.stride, self.rows, self.empty_lines) = (width, width + 1, 0, 0);
        (self.regular, self.has_boards, self.typed) = (false, false, None);
        self.sources.clear();
        self.surplus.clear();
        self.surplus_bounds.clear();
        self.line_cursor = LineCursor::default();
    }

    /// Adds a row, given the start of each field and one more bound.
    pub fn push_bounds(&mut self, bounds: &[u32]) {
        let kept = &bounds[..bounds.len().min(self.stride)];
        self.bounds.truncate(self.rows * self.stride);
        self.bounds.extend(kept);
        self.bounds.resize((self.rows + 1) * self.stride, kept[kept.len() - 1]);
        if bounds.len() > self.stride {
            let from = self.surplus_bounds.len();
            self.surplus_bounds.extend(&bounds[self.width..]);
            self.surplus.push((self.rows, from..self.surplus_bounds.len()));
        }
        self.rows += 1;
    }

    /// Starts again with no rows and no text, to be built by [`Records::push_row`].
    pub fn clear(&mut self, width: usize) {
        self.reset(width);
        self.chunk.text.clear();
        self.bounds.clear();
        self.quoting = false;
    }

    /// Adds a row of values, `None` for a missing one. It may be short or have surplus.
    #[inline]
    pub fn push_row(&mut self, values: impl Iterator<Item = Option<impl AsRef<[u8]>>>) {
        let (text, from) = (&mut self.chunk.text, self.bounds.len());
        self.bounds.push(text.len() as u32);
        for value in values {
            if let Some(value) = value {
                text.push(value.as_ref());
                text.push(&[BUILT_SEPARATOR]);
            }
            self.bounds.push(text.len() as u32);
        }
        if self.bounds.len() - from == self.stride {
            self.rows += 1;
        } else {
            let bounds = self.bounds.split_off(from);
            self.push_bounds(&bounds);
        }
    }

    /// No rows yet, of `width` fields.
    pub fn with_width(width: usize) -> Records {
        let mut records = Records::default();
        records.clear(width);
        records
    }

    /// Adds copies of some rows of `other`, which may have another width.
    pub fn append(&mut self, other: &Records, rows: impl Iterator<Item = usize>) {
        for row in rows {
            // Only JSON can lack a field in the middle of a row.
            let fields = other.fields(row).filter(|field| field.is_some() || !other.quoting);
            self.push_row(fields.chain(other.surplus(row).map(Some)).map(|field| field.map(Field::raw)));
        }
        self.quoting = other.quoting;
    }

    /// Notes that `boards` have been read from `columns`, so that their fields need no text.
    pub fn note_typed_boards(&mut self, columns: Arc<dyn TypedColumns>) {
        (self.has_boards, self.typed) = (true, Some(columns));
    }

    /// The bytes that a row takes up in its source, if that is text.
    pub fn extent(&self, row: usize) -> Range<u64> {
        let (chunk, range) = self.text_of(row).unwrap_or_else(|| (&self.chunk, self.range(row)));
        chunk.first_byte + range.start as u64..chunk.first_byte + range.end as u64
    }
}
