//! What workbooks and NumPy files have in common.

use std::fs::File;
use std::io::{self, Seek};

use crate::input::{InputError, TextStream};
use crate::text::excerpt;

/// Records of any length, in a file without a name.
pub(crate) struct TemporaryCsv(csv::Writer<File>);

impl TemporaryCsv {
    pub(super) fn new() -> io::Result<TemporaryCsv> {
        let mut builder = csv::WriterBuilder::new();
        Ok(TemporaryCsv(builder.flexible(true).buffer_capacity(1 << 16).from_writer(tempfile::tempfile()?)))
    }

    pub(super) fn write(&mut self, record: &csv::ByteRecord) -> io::Result<()> {
        Ok(self.0.write_byte_record(record)?)
    }

    /// The file, to be read from its start.
    pub(super) fn finish(self) -> io::Result<File> {
        let mut file = self.0.into_inner().map_err(csv::IntoInnerError::into_error)?;
        file.rewind()?;
        Ok(file)
    }
}

/// A file with one or more tables.
pub(crate) trait Archive: Send {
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

pub(super) fn damaged(cause: impl ToString) -> io::Error {
    io::Error::other(format!("it is cut short or damaged ({})", excerpt(cause.to_string().as_bytes())))
}

pub(super) fn no_table<'a>(name: &str, kind: &str, known: impl Iterator<Item = &'a String>) -> InputError {
    let known = Vec::from_iter(known.map(|name| excerpt(name.as_bytes())));
    InputError::NoRows { path: name.into(), hint: format!("its {kind} are {}", known.join(", ")) }
}
