//! The sheets of an `.xlsx` file. A row of a sheet is the line of the same number.

use std::fs::File;
use std::io::{self, BufReader};

use calamine::{DataRef, Reader, Xlsx};

use super::tables::{Archive, TemporaryCsv, damaged, no_table};
use crate::input::{InputError, LineError, MAX_COLUMNS};

/// The most rows that the format allows in a sheet.
const MAX_ROWS: usize = 1 << 20;

pub struct Workbook(Xlsx<BufReader<File>>);

impl Workbook {
    pub fn open(file: File) -> io::Result<Workbook> {
        Xlsx::new(BufReader::new(file)).map(Workbook).map_err(damaged)
    }
}

fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::DateTime(time) if !time.is_duration() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        other => calamine::Data::from(other.clone()).to_string(),
    }
}

impl Archive for Workbook {
    fn tables(&self) -> Vec<String> {
        self.0.sheet_names()
    }

    fn write_csv(&mut self, sheet: &str, csv: &mut TemporaryCsv) -> Result<(), InputError> {
        if !self.tables().iter().any(|name| name == sheet) {
            return Err(no_table(sheet, "sheets", self.tables().iter()));
        }
        // A sheet leaves out its blank cells, and the size that it states may be wrong. So the rows wait
        // in a file until the widest is known, which is quicker than parsing the sheet twice.
        let mut ragged = TemporaryCsv::new()?;
        let (mut fields, mut width, mut last_row) = (Vec::new(), 0, 0);
        let mut cells = self.0.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
            // Libraries write formulas without working them out, and a blank may pass for an empty cell or game.
            let lacks_result = cell.formula.is_some() && cell.value == DataRef::Empty;
            let text = if lacks_result { "#N/A".into() } else { text_of(&cell.value) };
            if text.is_empty() {
                continue;
            }
            if row < last_row || row >= MAX_ROWS {
                return Err(damaged("its rows are out of order").into());
            } else if column >= MAX_COLUMNS {
                return Err(LineError::ManyColumns.at(row as u64 + 1));
            }
            for _ in last_row..row {
                ragged.write(&fields.drain(..).collect())?;
            }
            (width, last_row) = (width.max(column + 1), row);
            fields.resize(fields.len().max(column + 1), String::new());
            fields[column] = text;
        }
        if width == 0 {
            return Err(InputError::Empty);
        }
        ragged.write(&fields.into())?;

        let mut rows =
            csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(ragged.finish()?);
        let mut record = csv::ByteRecord::new();
        while rows.read_byte_record(&mut record).map_err(io::Error::from)? {
            if record.as_slice().is_empty() {
                // A record without fields would be written as `""`, which is a value.
                record = vec![" "].into();
            } else {
                (record.len()..width).for_each(|_| record.push_field(b""));
            }
            csv.write(&record)?;
        }
        Ok(())
    }
}
