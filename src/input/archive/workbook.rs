//! The sheets of an `.xlsx` file. A row of a sheet is the line of the same number.

use std::fs::File;
use std::io::{self, BufReader};

use calamine::{DataRef, Reader, Xlsx};

use super::{Archive, CsvWriter, damaged, no_table};
use crate::input::{InputError, LineError, MAX_COLUMNS};

/// The most rows that the format allows in a sheet.
const MAX_ROWS: usize = 1 << 20;

pub struct Workbook(Xlsx<BufReader<File>>);

impl Workbook {
    pub fn open(file: File) -> io::Result<Workbook> {
        Xlsx::new(BufReader::new(file)).map(Workbook).map_err(damaged)
    }

    /// Calls `visit` with the row, the column and the text of each cell that has a value, row by row.
    fn for_each_cell(
        &mut self,
        sheet: &str,
        mut visit: impl FnMut(usize, usize, String) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let mut cells = self.0.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let ((row, column), text) = (cell.get_position(), text_of(cell.get_value()));
            if !text.is_empty() {
                visit(row as usize, column as usize, text)?;
            }
        }
        Ok(())
    }
}

fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::DateTime(time) if !time.is_duration() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => calamine::Data::from(other.clone()).to_string(),
    }
}

impl Archive for Workbook {
    fn tables(&self) -> Vec<String> {
        self.0.sheet_names()
    }

    fn write_csv(&mut self, sheet: &str, csv: &mut CsvWriter) -> Result<(), InputError> {
        if !self.tables().iter().any(|name| name == sheet) {
            return Err(no_table(sheet, "sheets", self.tables().iter()));
        }
        // A sheet leaves out its blank cells, and the size that it states may be wrong.
        let (mut width, mut last_row) = (0, 0);
        self.for_each_cell(sheet, |row, column, _| {
            if row < last_row || row >= MAX_ROWS {
                return Err(damaged("its rows are out of order").into());
            }
            (width, last_row) = (width.max(column + 1), row);
            if width > MAX_COLUMNS { Err(LineError::ManyColumns.at(row as u64 + 1)) } else { Ok(()) }
        })?;

        let mut write =
            |fields: &mut Vec<String>| csv.write_record(fields.drain(..)).map_err(io::Error::from);
        let (mut fields, mut rows_written) = (Vec::new(), 0);
        self.for_each_cell(sheet, |row, column, text| {
            for _ in rows_written..row {
                // A record without fields would be written as `""`, which is a value.
                fields.resize(fields.len().max(1), " ".into());
                write(&mut fields)?;
            }
            rows_written = row;
            fields.resize(width, String::new());
            fields[column] = text;
            Ok(())
        })?;
        if width == 0 { Err(InputError::Empty) } else { Ok(write(&mut fields)?) }
    }
}
