//! The cells of a sheet, laid out as CSV. A row of the sheet is the line of the same number.
//!
//! A sheet leaves out its blank cells, and the size that it states may be wrong. So the cells wait in a file until
//! all columns are known, which is quicker than parsing the sheet twice.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use calamine::{DataRef, Dimensions};

use super::parts::past_limit;
use super::values::{MIDNIGHT, spell};
use super::{Place, check_running};
use crate::game::Size;
use crate::input::source::archive::tables::damaged;
use crate::input::{InputError, LineError, MAX_COLUMNS, MAX_RECORD_BYTES, MAX_ROWS_BYTES};

/// The most rows that the format allows in a sheet.
const MAX_ROWS: u32 = 1 << 20;
/// A shared string of this length is not copied until the sheet is known to be within its limit.
const LONG_BYTES: usize = 128;

// The kinds of a waiting cell.
const TEXT: u32 = 0;
const DATE: u32 = 1;
const LONG: u32 = 2;

pub struct Grid<'a> {
    /// For each cell its row, its column, its kind and the length of its text, and then that text.
    cells: BufWriter<File>,
    /// The texts of the `LONG` cells, in their order.
    long_texts: Vec<&'a str>,
    columns: Vec<Column>,
    last_row: u32,
    filled_rows: u64,
    row_bytes: usize,
    size: CsvSize,
}

#[derive(Clone, Copy, Default)]
struct Column {
    is_used: bool,
    /// The length of its longest date.
    date_len: usize,
}

/// About how long the CSV will be.
#[derive(Default)]
struct CsvSize(u64);

impl CsvSize {
    fn add(&mut self, bytes: u64) -> io::Result<()> {
        self.0 += bytes;
        if self.0 > MAX_ROWS_BYTES as u64 {
            return Err(past_limit("written as CSV, one of its sheets", MAX_ROWS_BYTES as u64));
        }
        Ok(())
    }
}

impl<'a> Grid<'a> {
    pub fn new() -> io::Result<Grid<'a>> {
        Ok(Grid {
            cells: BufWriter::with_capacity(1 << 16, tempfile::tempfile()?),
            long_texts: Vec::new(),
            columns: Vec::new(),
            last_row: 0,
            filled_rows: 1,
            row_bytes: 0,
            size: CsvSize::default(),
        })
    }

    pub fn push(&mut self, (row, column): Place, value: DataRef<'a>) -> Result<(), InputError> {
        let (text, is_date) = spell(value);
        if text.is_empty() {
            return Ok(());
        } else if !(self.last_row..MAX_ROWS).contains(&row) {
            return Err(damaged("its rows are out of order").into());
        } else if column as usize >= MAX_COLUMNS {
            return Err(LineError::ManyColumns.at(u64::from(row) + 1));
        }
        if row > self.last_row {
            (self.last_row, self.row_bytes) = (row, 0);
            self.filled_rows += 1;
        }
        self.row_bytes += text.len();
        if self.row_bytes > MAX_RECORD_BYTES {
            return Err(LineError::LongRecord.at(u64::from(row) + 1));
        }
        self.size.add(text.len() as u64)?;

        self.columns.resize(self.columns.len().max(column as usize + 1), Column::default());
        let own = &mut self.columns[column as usize];
        own.is_used = true;
        let (kind, text) = match text {
            Cow::Borrowed(long) if long.len() >= LONG_BYTES => {
                self.long_texts.push(long);
                (LONG, "")
            }
            _ if is_date => {
                own.date_len = own.date_len.max(text.len());
                (DATE, &*text)
            }
            _ => (TEXT, &*text),
        };
        self.cells.write_all([row, column, kind, text.len() as u32].map(u32::to_le_bytes).as_flattened())?;
        Ok(self.cells.write_all(text.as_bytes())?)
    }

    /// For each column of the sheet, how many fields come before its own; and last how many there are.
    /// Blank columns may be a board's empty cells. More of them than that only set a stray cell apart, and become one.
    fn fields_before(&self) -> Vec<usize> {
        let (mut before, mut fields) = (Vec::new(), 0);
        for run in self.columns.chunk_by(|a, b| a.is_used == b.is_used) {
            let kept = if !run[0].is_used && run.len() > Size::MAX_CELLS { 1 } else { run.len() };
            before.extend((0..run.len()).map(|column| fields + column.min(kept)));
            fields += kept;
        }
        before.push(fields);
        before
    }

    /// The CSV, in a file without a name.
    pub fn into_csv(mut self, mut merges: Vec<Dimensions>, cancel: &AtomicBool) -> Result<File, InputError> {
        if self.columns.is_empty() {
            return Err(InputError::Empty);
        }
        let before = self.fields_before();
        let field_of = |column: usize| before[column.min(before.len() - 1)];
        let mut fields = vec![Vec::new(); field_of(MAX_COLUMNS)];
        self.size.add(self.filled_rows * fields.len() as u64)?;
        merges.sort_by_key(|area| area.start);
        let (mut merges, mut open) = (merges.iter().peekable(), Vec::<Merged>::new());
        let mut long_texts = self.long_texts.iter();
        let mut cells =
            BufReader::with_capacity(1 << 16, rewound(self.cells.into_inner().map_err(io::Error::from)?)?);
        let mut csv = csv::WriterBuilder::new().flexible(true).from_writer(tempfile::tempfile()?);

        let mut next = read_cell(&mut cells)?;
        for row in 0..MAX_ROWS {
            check_running(cancel)?;
            open.retain(|merged| merged.last_row >= row);
            if next.is_none() && open.is_empty() {
                break;
            }
            let mut values = 0;
            while let Some([_, column, kind, len]) = next.filter(|cell| cell[0] == row) {
                let field = &mut fields[field_of(column as usize)];
                field.resize(len as usize, 0);
                cells.read_exact(field)?;
                field.extend(match kind {
                    LONG => long_texts.next().expect("each long cell has a text").as_bytes(),
                    DATE => &MIDNIGHT.as_bytes()[len as usize..self.columns[column as usize].date_len],
                    _ => &[],
                });
                (next, values) = (read_cell(&mut cells)?, values + 1);
            }
            while let Some(area) = merges.next_if(|area| area.start.0 == row) {
                let own = field_of(area.start.1 as usize)..field_of(area.end.1 as usize + 1);
                let Some(value) = fields[own.clone()].first().filter(|value| !value.is_empty()) else {
                    continue;
                };
                // A wide range with nothing beside it is a title or a remark, and no value of each column.
                if own.len() > 1 && values == 1 && open.is_empty() {
                    continue;
                }
                let row_bytes = own.len() as u64 * (value.len() as u64 + 1);
                self.size.add(u64::from(area.end.0 - row + 1) * row_bytes)?;
                open.push(Merged { value: value.clone(), fields: own, last_row: area.end.0 });
            }
            if values == 0 && open.is_empty() {
                // A record without fields would be written as `""`, which is a value.
                csv.write_record([" "]).map_err(io::Error::from)?;
                continue;
            }
            let lengths = open.iter().map(|merged| merged.fields.len().saturating_mul(merged.value.len()));
            if lengths.sum::<usize>() > MAX_RECORD_BYTES {
                return Err(LineError::LongRecord.at(u64::from(row) + 1));
            }
            if values == 0 {
                self.size.add(fields.len() as u64)?;
            }
            for merged in &open {
                fields[merged.fields.clone()].fill(merged.value.clone());
            }
            csv.write_record(&fields).map_err(io::Error::from)?;
            for field in &mut fields {
                field.clear();
                // Else each column would keep the room of its longest value.
                field.shrink_to(256);
            }
        }
        Ok(rewound(csv.into_inner().map_err(csv::IntoInnerError::into_error)?)?)
    }
}

/// A merged range, whose first cell's value stands in all the others.
struct Merged {
    value: Vec<u8>,
    fields: Range<usize>,
    last_row: u32,
}

fn read_cell(cells: &mut impl BufRead) -> io::Result<Option<[u32; 4]>> {
    if cells.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut numbers = [[0; 4]; 4];
    cells.read_exact(numbers.as_flattened_mut())?;
    Ok(Some(numbers.map(u32::from_le_bytes)))
}

fn rewound(mut file: File) -> io::Result<File> {
    file.rewind().map(|()| file)
}
