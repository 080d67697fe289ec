//! Parquet to Parquet. The input's columns never become Arrow arrays, which can't hold all that a file
//! says. A row group whose rows all stay is copied byte for byte, unless it is so large that it is read in
//! parts. Any other is copied value by value.

mod categories;
mod column;
mod footer;
mod selection;

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array};

pub(crate) use self::footer::Footer;
use super::encoder::Encoder;
use super::file::{EncodedColumn, OutputFile};
use super::writer::{ArrayWriter, ArrowChunk};
use crate::input::{InputError, Needs, ParquetFile, RangeIndex, Records, Syntax};
use crate::output::{Rows, Sink, Writer};

pub struct CopySink<'a> {
    file: OutputFile<'a>,
    writer: CopyWriter,
}

#[derive(Clone)]
pub struct CopyWriter {
    /// Makes the added columns alone.
    arrays: ArrayWriter,
    /// For the partition columns, the added ones, and then the index if it is written out.
    encoder: Arc<Encoder>,
    /// The task's file, and the numbers of the rows to write, which never fall.
    source: Option<Arc<ParquetFile>>,
    rows: Vec<usize>,
}

/// The input's columns and the added ones, for each row group of a task.
type RowGroups = Vec<Vec<EncodedColumn>>;

impl<'a> CopySink<'a> {
    /// `footer` is that of the first file. See [`Footer::extended`] for `writes_index`.
    pub fn new(
        output: &'a mut (dyn Write + Send),
        footer: &Footer,
        arrays: ArrayWriter,
        writes_index: bool,
    ) -> io::Result<CopySink<'a>> {
        let (added, metadata) = footer.extended(&arrays.schema, writes_index);
        let encoder = Arc::new(Encoder::new(added)?);
        let file = OutputFile::new(output, [&footer.columns, encoder.columns()].concat(), metadata)?;
        let writer = CopyWriter { arrays, encoder, source: None, rows: Vec::new() };
        Ok(CopySink { file, writer })
    }
}

impl Sink for CopySink<'_> {
    type Writer = CopyWriter;

    fn writer(&self) -> CopyWriter {
        self.writer.clone()
    }

    fn needs(&self) -> Needs {
        Needs::Nothing
    }

    fn deliver(&mut self, groups: &mut RowGroups) -> io::Result<()> {
        Ok(groups.drain(..).try_for_each(|columns| self.file.append_row_group(columns))?)
    }

    fn finish(self) -> io::Result<()> {
        self.file.finish()
    }
}

impl Writer for CopyWriter {
    type Product = RowGroups;

    fn write(
        &mut self,
        records: &mut Records,
        syntax: Syntax,
        rows: Rows,
        _: &mut RowGroups,
    ) -> Result<(), InputError> {
        self.source = records.parquet_file().cloned();
        rows.extend_places(records, &mut self.rows);
        self.arrays.write(records, syntax, rows, &mut ArrowChunk::default())
    }

    fn seal(&mut self, groups: &mut RowGroups) -> io::Result<()> {
        let (added, rows) = (self.arrays.finish_added(), &mut self.rows);
        let Some(file) = self.source.take() else { return Ok(()) };
        let mut arrays = [file.columns.partition_arrays(rows.len()), added].concat();
        if self.encoder.schema.fields().len() > arrays.len() {
            let index = Footer::of(&file).range_index.unwrap_or(RangeIndex::PLAIN);
            arrays.push(Arc::new(Int64Array::from_iter_values(rows.iter().map(|&row| index.at(row)))));
        }
        let (mut first_row, mut done) = (0, 0);
        for (group, len) in file.group_rows().into_iter().enumerate() {
            let count = rows[done..].partition_point(|&row| row < first_row + len);
            if count > 0 {
                let own = &mut rows[done..][..count];
                own.iter_mut().for_each(|row| *row -= first_row);
                let added: Vec<ArrayRef> = arrays.iter().map(|array| array.slice(done, count)).collect();
                let copied = column::copy_all(&file, group, own).map_err(crate::input::damaged_parquet)?;
                groups.push(copied.into_iter().chain(self.encoder.encode(&[&added])?).collect());
            }
            (first_row, done) = (first_row + len, done + count);
        }
        rows.clear();
        Ok(())
    }
}
