//! Workbooks and NumPy files. Each of their tables is written out as CSV, and then read like any other.

mod numpy;
mod workbook;

use std::fs::File;
use std::io::{self, Read, Seek};

use self::numpy::Arrays;
use self::workbook::Workbook;
use super::{InputError, TextStream};
use crate::text::excerpt;

/// Records of any length, in a file without a name.
pub(crate) struct TemporaryCsv(csv::Writer<File>);

impl TemporaryCsv {
    fn new() -> io::Result<TemporaryCsv> {
        let mut builder = csv::WriterBuilder::new();
        Ok(TemporaryCsv(builder.flexible(true).buffer_capacity(1 << 16).from_writer(tempfile::tempfile()?)))
    }

    fn write(&mut self, record: &csv::ByteRecord) -> io::Result<()> {
        Ok(self.0.write_byte_record(record)?)
    }

    /// The file, to be read from its start.
    fn finish(self) -> io::Result<File> {
        let mut file = self.0.into_inner().map_err(csv::IntoInnerError::into_error)?;
        file.rewind()?;
        Ok(file)
    }
}

/// A file with one or more tables.
pub(crate) trait Archive {
    /// The names of its tables.
    fn tables(&self) -> Vec<String>;

    fn write_csv(&mut self, table: &str, csv: &mut TemporaryCsv) -> Result<(), InputError>;
}

impl dyn Archive {
    /// One table as text. `stored` is the length of the whole file.
    pub fn open(&mut self, table: &str, stored: u64) -> Result<TextStream<'static>, InputError> {
        let mut csv = TemporaryCsv::new()?;
        self.write_csv(table, &mut csv)?;
        Ok(TextStream::converted(csv.finish()?, stored)?)
    }
}

/// An `.xlsx` or an `.npz` file.
pub(super) fn open_zip(file: File) -> Result<Box<dyn Archive>, InputError> {
    let other = || {
        InputError::Binary("a zip archive or a spreadsheet other than .xlsx; unpack it, or save it as CSV")
    };
    let mut zip = zip::ZipArchive::new(file).map_err(|_| other())?;
    if zip.index_for_name("xl/workbook.xml").is_some() {
        return Ok(Box::new(Workbook::open(zip.into_inner())?));
    }
    let mut arrays = Arrays::default();
    for index in 0..zip.len() {
        let member = zip.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        arrays.add(name.strip_suffix(".npy").ok_or_else(other)?, member)?;
    }
    Ok(Box::new(arrays))
}

/// An `.npy` file.
pub(super) fn open_array(file: impl Read) -> Result<Box<dyn Archive>, InputError> {
    let mut arrays = Arrays::default();
    arrays.add("array", file)?;
    Ok(Box::new(arrays))
}

fn damaged(cause: impl ToString) -> io::Error {
    io::Error::other(format!("it is cut short or damaged ({})", excerpt(cause.to_string().as_bytes())))
}

fn no_table<'a>(name: &str, kind: &str, known: impl Iterator<Item = &'a String>) -> InputError {
    let known = Vec::from_iter(known.map(|name| excerpt(name.as_bytes())));
    InputError::NoRows { path: name.into(), hint: format!("its {kind} are {}", known.join(", ")) }
}
