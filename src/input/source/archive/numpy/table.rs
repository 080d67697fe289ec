//! Arrays of one length as a table. Rows that need text are spelled as CSV, which the output can copy.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::array::Array;
use super::speller::Speller;
use crate::buffer::Buffer;
use crate::input::records::Origin;
use crate::input::source::typed::{Items, TypedBoards, TypedColumns};
use crate::input::{
    Header, InputError, Needs, Records, Request, RowPath, Syntax, Table, TableSlice, TableSlices,
};

/// The sample is runs of rows from so many places, with about so many bytes in all unless one row has more.
const SAMPLE_PLACES: usize = 64;
const SAMPLE_RUN: usize = 16;
const SAMPLE_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub(crate) struct ArrayTable {
    arrays: Arc<[Array]>,
    /// For each column: its array, and its place among that array's columns.
    columns: Arc<[(usize, usize)]>,
    /// The names of the arrays, if the file has others.
    path: Option<RowPath>,
}

impl ArrayTable {
    pub(super) fn new(arrays: Arc<[Array]>, path: Option<RowPath>) -> ArrayTable {
        let of_array = |index: usize| (0..arrays[index].header.columns()).map(move |place| (index, place));
        ArrayTable { columns: (0..arrays.len()).flat_map(of_array).collect(), arrays, path }
    }

    /// About how much memory a row takes, as values or as text.
    fn row_bytes(&self) -> usize {
        self.arrays.iter().map(|array| array.header.items * array.header.width.max(2)).sum::<usize>().max(1)
    }

    fn read(&self, runs: impl Iterator<Item = Range<usize>>) -> io::Result<Rows> {
        let mut rows = Rows { table: self.clone(), values: vec![Vec::new(); self.arrays.len()], len: 0 };
        for run in runs {
            for (array, values) in self.arrays.iter().zip(&mut rows.values) {
                array.read(run.clone(), values)?;
            }
            rows.len += run.len();
        }
        Ok(rows)
    }
}

impl Table for ArrayTable {
    fn header(&self) -> Header {
        Header::given(self.arrays.iter().flat_map(|array| array.header.column_names()))
    }

    fn syntax(&self) -> Syntax {
        Syntax::Numpy
    }

    fn path(&self) -> Option<RowPath> {
        self.path.clone()
    }

    fn rows(&self) -> u64 {
        self.arrays[0].header.rows as u64
    }

    fn sample(&self) -> Result<Records, InputError> {
        let (rows, most) = (self.rows() as usize, SAMPLE_BYTES.div_ceil(self.row_bytes()));
        if rows == 0 {
            return Err(InputError::Empty);
        }
        let places = SAMPLE_PLACES.min(most);
        let start = |place: usize| place * rows / places;
        let run = |place| start(place)..start(place + 1).min(start(place) + SAMPLE_RUN.min(most / places));
        let mut records = Records::default();
        self.read((0..places).map(run))?.spell(|_| true, &mut records)?;
        Ok(records)
    }

    fn slices(&self, request: Request) -> io::Result<TableSlices> {
        let is_read = |index| request.others.iter().any(|&column| self.columns[column].0 == index);
        let needs_text =
            (0..self.arrays.len()).map(|index| request.needs != Needs::Nothing || is_read(index));
        let plan = Arc::new(Plan {
            table: self.clone(),
            boards: TypedBoards::new(&request),
            needs_text: needs_text.collect(),
        });
        Ok(Box::new(std::iter::once(Ok(Box::new(Slice { plan, rows: 0..self.rows() as usize }) as _))))
    }
}

struct Plan {
    table: ArrayTable,
    boards: Option<TypedBoards>,
    /// For each array, whether it needs text even if the boards don't.
    needs_text: Vec<bool>,
}

struct Slice {
    plan: Arc<Plan>,
    rows: Range<usize>,
}

impl TableSlice for Slice {
    fn rows(&self) -> u64 {
        self.rows.len() as u64
    }

    fn split_off(&mut self, bytes: usize) -> Option<Box<dyn TableSlice>> {
        let rest = self.rows.start + bytes.div_ceil(self.plan.table.row_bytes())..self.rows.end;
        self.rows.end = self.rows.end.min(rest.start);
        (!rest.is_empty()).then(|| Box::new(Slice { plan: Arc::clone(&self.plan), rows: rest }) as _)
    }

    fn next(&mut self, records: &mut Records) -> Result<bool, InputError> {
        let (range, Plan { table, boards, needs_text }) = (std::mem::take(&mut self.rows), &*self.plan);
        if range.is_empty() {
            return Ok(false);
        }
        // The lines are those of the CSV that is written, below its header.
        records.chunk.first_line = range.start as u64 + 2;
        let rows = table.read(std::iter::once(range))?;
        let has_boards = boards.as_ref().is_some_and(|boards| boards.read(&rows, rows.len, records));
        rows.spell(|index| needs_text[index] || !has_boards, records)?;
        if has_boards {
            records.note_typed_boards(Arc::new(rows));
        }
        Ok(true)
    }
}

/// The values of some rows, for each array.
struct Rows {
    table: ArrayTable,
    values: Vec<Vec<u8>>,
    len: usize,
}

impl Rows {
    /// Refills `records`, in which the fields of the arrays that are not wanted are missing.
    fn spell(&self, is_wanted: impl Fn(usize) -> bool, records: &mut Records) -> io::Result<()> {
        let ArrayTable { arrays, columns, .. } = &self.table;
        records.clear(columns.len());
        (records.origin, records.rows, records.quoting) = (Origin::Rows, self.len, true);
        records.regular = (0..arrays.len()).all(&is_wanted);
        if !(0..arrays.len()).any(&is_wanted) {
            return Ok(());
        }
        let speller = |index| is_wanted(index).then(|| Speller::new(&arrays[index], columns.len() == 1));
        let mut spellers = Vec::from_iter((0..arrays.len()).map(speller));
        // A row starts where the one before it ends, so a lone array is spelled in one go.
        records.stride = columns.len();
        let run = if arrays.len() == 1 { self.len.max(1) } else { 1 };
        let (text, bounds) = (&mut records.chunk.text, &mut records.bounds);
        bounds.push(0);
        for row in (0..self.len).step_by(run) {
            for ((speller, Array { header, .. }), values) in
                spellers.iter_mut().zip(&**arrays).zip(&self.values)
            {
                let size = header.items * header.width;
                match speller {
                    Some(speller) => speller.rows(&values[row * size..][..run * size], text, bounds)?,
                    None => bounds.resize(bounds.len() + header.columns(), text.len() as u32),
                }
            }
        }
        Ok(())
    }
}

impl TypedColumns for Rows {
    fn items(&self, column: usize) -> Option<Items<'_>> {
        let (index, place) = self.table.columns[column];
        let header = &self.table.arrays[index].header;
        Some(Items {
            bytes: self.values[index][place * header.width..].into(),
            coding: header.coding()?,
            width: header.width,
            stride: header.items,
            list: header.is_nested().then_some(header.items),
        })
    }

    fn text(&self, row: usize, column: usize) -> Option<Vec<u8>> {
        let ((index, place), mut text) = (self.table.columns[column], Buffer::default());
        let array @ Array { header, .. } = &self.table.arrays[index];
        let size = header.items / header.columns() * header.width;
        let values = &self.values[index][(row * header.columns() + place) * size..][..size];
        Speller::new(array, false).field(values, &mut text).ok().map(|()| text.bytes().to_vec())
    }
}
