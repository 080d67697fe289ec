//! Record batches as [`Records`].

use std::io;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{RecordBatch, StructArray};
use arrow_schema::{ArrowError, DataType};

use super::ParquetFile;
use super::cells;
use super::texts::{Style, TextColumn};
use crate::buffer::copy_padded;
use crate::input::records::Origin;
use crate::input::source::typed::{Items, TypedBoards, TypedColumns};
use crate::input::{Chunk, InputError, Needs, Records, Request, TableSlice, TableSlices};

/// The most rows in one set of records, which then stays in the second-level cache.
pub const BATCH_ROWS: usize = 4096;

/// What is to be made of the batches of a table.
pub struct ColumnPlan {
    width: usize,
    /// The columns that a batch must have, in order.
    pub fetched: Vec<usize>,
    /// The columns whose values are read, in order.
    read: Vec<usize>,
    /// Reads the boards straight from their types, if the layout allows. Only these columns then need text.
    quick: Option<(TypedBoards, Vec<usize>)>,
    pub needs: Needs,
    /// The place of a column of move lists. Its nulls are missing fields, since a blank is a game of no moves.
    games: Option<usize>,
    file: Option<Arc<ParquetFile>>,
}

impl ColumnPlan {
    pub fn new(width: usize, request: Request, file: Option<Arc<ParquetFile>>) -> Arc<ColumnPlan> {
        let Request { layout, others, needs, .. } = request;
        let among = |is_wanted: &dyn Fn(&usize) -> bool| Vec::from_iter((0..width).filter(is_wanted));
        let others = among(&|column| needs == Needs::Values || others.contains(column));
        let read = among(&|column| others.binary_search(column).is_ok() || layout.columns.contains(column));
        let fetched = if needs == Needs::Nothing { read.clone() } else { (0..width).collect() };
        let quick = TypedBoards::new(&request).map(|boards| (boards, others));
        let mut plan = ColumnPlan { width, fetched, read, quick, needs, games: None, file };
        plan.games =
            (layout.base().is_some() && layout.columns.len() == 1).then(|| plan.place(layout.columns[0]));
        Arc::new(plan)
    }

    /// Where a column of the table is in a batch.
    fn place(&self, column: usize) -> usize {
        self.fetched.partition_point(|&other| other < column)
    }
}

/// A batch with the columns that a plan has fetched.
struct Fetched(RecordBatch, Arc<ColumnPlan>);

impl TypedColumns for Fetched {
    fn items(&self, column: usize) -> Option<Items<'_>> {
        cells::items(self.0.column(self.1.place(column)), 0..self.0.num_rows())
    }

    fn text(&self, row: usize, column: usize) -> Option<Vec<u8>> {
        let mut texts = TextColumn::default();
        texts.spell(&self.0.column(self.1.place(column)).slice(row, 1), Style::Field).ok()?;
        texts.value(0).map(Vec::from)
    }
}

/// Batches that follow each other in a table.
pub struct BatchSlice<I> {
    batches: I,
    /// What is left of the current batch.
    rest: Option<RecordBatch>,
    plan: Arc<ColumnPlan>,
    /// The rows of the table that are still to be read.
    rows: Range<usize>,
    texts: Vec<TextColumn>,
}

impl<I: Iterator<Item = io::Result<RecordBatch>> + Send + 'static> BatchSlice<I> {
    pub fn boxed(batches: I, plan: &Arc<ColumnPlan>, rows: Range<usize>) -> Box<dyn TableSlice> {
        let texts = plan.read.iter().map(|_| TextColumn::default()).collect();
        Box::new(BatchSlice { batches, rest: None, plan: Arc::clone(plan), rows, texts })
    }
}

impl<I: Iterator<Item = io::Result<RecordBatch>> + Send> TableSlice for BatchSlice<I> {
    fn rows(&self) -> u64 {
        self.rows.len() as u64
    }

    fn next(&mut self, records: &mut Records) -> Result<bool, InputError> {
        let Some(rest) = self.rest.take().map(Ok).or_else(|| self.batches.next()) else { return Ok(false) };
        let rest = rest?;
        let stored = rest.slice(0, rest.num_rows().min(BATCH_ROWS));
        let typed = Arc::new(Fetched(cells::with_shapes(&stored), Arc::clone(&self.plan)));
        let batch = &typed.0;
        let left = rest.num_rows() - batch.num_rows();
        self.rest = (left > 0).then(|| rest.slice(batch.num_rows(), left));

        let plan = &*self.plan;
        let quick = plan.quick.as_ref().filter(|(boards, _)| boards.read(&*typed, batch.num_rows(), records));
        let columns = quick.map_or(&plan.read, |(_, others)| others);
        for (texts, place) in self.texts.iter_mut().zip(columns.iter().map(|&column| plan.place(column))) {
            texts.omits_nulls = plan.games == Some(place);
            texts.spell(batch.column(place), Style::Field).map_err(|error| {
                let name = crate::text::excerpt(batch.schema_ref().field(place).name().as_bytes());
                io::Error::other(format!("its column `{name}` can't be read as text ({error})"))
            })?;
        }
        records.set_columns(plan.width, batch.num_rows(), columns, &mut self.texts[..columns.len()]);
        records.chunk.first_line = self.rows.start as u64 + 1;
        self.rows.start += batch.num_rows();
        match plan.needs {
            Needs::Object => records.set_objects(batch.clone()).map_err(io::Error::other)?,
            Needs::Arrays => records.origin = Origin::Arrays(stored),
            Needs::Nothing => records.origin = plan.file.clone().map_or(Origin::Rows, Origin::Parquet),
            Needs::Values => {}
        }
        if quick.is_some() {
            records.note_typed_boards(typed);
        }
        Ok(true)
    }
}

/// Joins `batches` into slices of up to `max_rows`. They start at the table's row `start`.
pub fn gather(
    batches: impl Iterator<Item = io::Result<RecordBatch>> + Send + 'static,
    max_rows: usize,
    plan: Arc<ColumnPlan>,
    mut start: usize,
) -> TableSlices {
    // An error ends its slice, whose worker reports it.
    let rows_in =
        move |batch: &io::Result<RecordBatch>| batch.as_ref().map_or(max_rows, RecordBatch::num_rows);
    let mut batches = batches.peekable();
    Box::new(std::iter::from_fn(move || {
        let first = batches.next()?;
        let (mut rows, mut joined) = (rows_in(&first), vec![first]);
        while let Some(batch) = batches.next_if(|batch| rows + rows_in(batch) <= max_rows) {
            rows += rows_in(&batch);
            joined.push(batch);
        }
        start += rows;
        Some(Ok(BatchSlice::boxed(joined.into_iter(), &plan, start - rows..start)))
    }))
}

/// Every column of `batch`. One that has no text, or far too much for a board, is left blank.
pub fn sample(batch: &RecordBatch) -> Records {
    const MAX_MEAN_BYTES: usize = 4096;
    let spell = |array: &arrow_array::ArrayRef| {
        let (mut texts, limit) = (TextColumn::default(), MAX_MEAN_BYTES * array.len());
        let is_long = array.as_string_view_opt().is_some_and(|views| views.total_bytes_len() > limit);
        if is_long || texts.spell(array, Style::Field).is_err() || texts.text.len() > limit {
            _ = texts.spell(&arrow_array::new_null_array(&DataType::Utf8, array.len()), Style::Field);
        }
        texts
    };
    let mut texts: Vec<TextColumn> = cells::with_shapes(batch).columns().iter().map(spell).collect();
    let mut records = Records::default();
    records.set_columns(texts.len(), batch.num_rows(), &Vec::from_iter(0..texts.len()), &mut texts);
    records
}

impl Records {
    /// The rows in their own types, if they were asked for as [`Needs::Arrays`] and have types.
    pub fn arrays(&self) -> Option<&RecordBatch> {
        match &self.origin {
            Origin::Arrays(batch) => Some(batch),
            _ => None,
        }
    }

    /// The file that stores the rows, if that is Parquet and they were asked for as [`Needs::Nothing`].
    pub fn parquet_file(&self) -> Option<&Arc<ParquetFile>> {
        if let Origin::Parquet(file) = &self.origin { Some(file) } else { None }
    }

    /// Makes rows of the values of some columns, which ascend. Only the fields from the first of
    /// those to the last may be asked for: a row's bounds leave out all others, and share the last
    /// with the next row, so that a wide table costs no more than a narrow one.
    fn set_columns(&mut self, width: usize, rows: usize, columns: &[usize], texts: &mut [TextColumn]) {
        self.clear(width);
        (self.origin, self.rows) = (Origin::Rows, rows);
        let (Some(&first), Some(&last)) = (columns.first(), columns.last()) else { return };
        self.stride = last + 1 - first;
        // Even the last row is looked at through a whole row's bounds.
        let len = rows * self.stride + width + 1;
        self.bounds.resize(first, 0);
        if let [only] = texts {
            std::mem::swap(&mut self.chunk.text, &mut only.text);
            self.bounds.extend(&only.bounds);
            return self.bounds.resize(len, self.chunk.text.len() as u32);
        }

        self.bounds.resize(len, 0);
        // Each column's values, and how many bounds end with one: its own, and those of missing columns.
        let reaches = columns.windows(2).map(|pair| pair[1] - pair[0]).chain([1]);
        let sources: Vec<_> = texts
            .iter()
            .zip(reaches)
            .map(|(texts, reach)| (texts.text.padded(), &texts.bounds[..], reach))
            .collect();
        let room = self.chunk.text.room(texts.iter().map(|texts| texts.text.len()).sum());
        let (mut bounds, mut at) = (self.bounds[first + 1..].iter_mut(), 0);
        for row in 0..self.rows {
            for &(text, starts, reach) in &sources {
                let (start, len) = (starts[row] as usize, (starts[row + 1] - starts[row]) as usize);
                copy_padded::<16>(&mut room[at..], text, start, len);
                at += len;
                bounds.next().into_iter().for_each(|bound| *bound = at as u32);
                if reach > 1 {
                    bounds.by_ref().take(reach - 1).for_each(|bound| *bound = at as u32);
                }
            }
        }
        self.chunk.text.advance(at);
    }

    /// Gives each row the JSON that it would have come from, a line each.
    fn set_objects(&mut self, batch: RecordBatch) -> Result<(), ArrowError> {
        let mut objects = TextColumn::default();
        objects.spell(&StructArray::from(batch), Style::Item)?;
        let ranges: Vec<_> =
            objects.bounds.windows(2).map(|pair| pair[0] as usize..pair[1] as usize - 1).collect();
        ranges.iter().for_each(|range| objects.text.bytes_mut()[range.end] = b'\n');
        let chunk = Chunk {
            text: objects.text,
            first_line: self.chunk.first_line,
            line_break: b'\n',
            ..Chunk::default()
        };
        self.origin = Origin::Json(chunk, ranges);
        Ok(())
    }
}
