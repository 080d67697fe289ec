//! Parquet out. Each worker encodes its own row groups, and only their bytes are written in turn.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use parquet::arrow::{ARROW_SCHEMA_META_KEY, encode_arrow_schema};
use parquet::file::metadata::KeyValue;

use super::encoder::Encoder;
use super::file::{EncodedColumn, OutputFile};
use super::writer::{ArrayWriter, ArrowChunk};
use crate::input::{InputError, Needs, Records, Syntax};
use crate::output::{Rows, Sink, Writer};

/// Fewer rows than this, as `--keep` may leave, wait for more to share a row group with.
const MIN_GROUP_ROWS: usize = 1 << 14;
/// Waiting rows are written anyway once they take this much memory.
const MAX_WAITING_BYTES: usize = 16 << 20;

pub struct ParquetSink<'a> {
    file: OutputFile<'a>,
    writer: RowGroupWriter,
    waiting: Batches,
}

#[derive(Clone)]
pub struct RowGroupWriter {
    arrays: ArrayWriter,
    encoder: Arc<Encoder>,
}

#[derive(Default)]
pub struct RowGroup {
    chunk: ArrowChunk,
    /// Rows that are too few for a row group of their own.
    rows: Batches,
    encoded: Vec<Vec<EncodedColumn>>,
}

#[derive(Default)]
struct Batches {
    batches: Vec<RecordBatch>,
    count: usize,
    bytes: usize,
}

impl Batches {
    fn extend(&mut self, batches: Vec<RecordBatch>) {
        for batch in batches.into_iter().filter(|batch| batch.num_rows() > 0) {
            self.count += batch.num_rows();
            let sizes = batch.columns().iter().map(|array| array.to_data().get_slice_memory_size());
            self.bytes += sizes.flatten().sum::<usize>();
            self.batches.push(batch);
        }
    }

    fn are_enough(&self) -> bool {
        self.count >= MIN_GROUP_ROWS || self.bytes >= MAX_WAITING_BYTES
    }
}

impl<'a> ParquetSink<'a> {
    pub fn new(output: &'a mut (dyn Write + Send), arrays: ArrayWriter) -> io::Result<ParquetSink<'a>> {
        let encoder = Arc::new(Encoder::new(Arc::clone(&arrays.schema))?);
        let types = KeyValue::new(ARROW_SCHEMA_META_KEY.into(), encode_arrow_schema(&arrays.schema));
        let metadata =
            arrays.schema.metadata().iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
        let file = OutputFile::new(output, encoder.columns().into(), metadata.chain([types]).collect())?;
        Ok(ParquetSink { file, writer: RowGroupWriter { arrays, encoder }, waiting: Batches::default() })
    }

    fn append_waiting(&mut self) -> io::Result<()> {
        let groups = self.writer.encode(std::mem::take(&mut self.waiting))?;
        self.append(groups)
    }

    fn append(&mut self, groups: Vec<Vec<EncodedColumn>>) -> io::Result<()> {
        Ok(groups.into_iter().try_for_each(|columns| self.file.append_row_group(columns))?)
    }
}

impl Sink for ParquetSink<'_> {
    type Writer = RowGroupWriter;

    const CHUNK_BYTES: usize = 4 << 20;

    fn writer(&self) -> RowGroupWriter {
        self.writer.clone()
    }

    fn needs(&self) -> Needs {
        Needs::Arrays
    }

    fn deliver(&mut self, group: &mut RowGroup) -> io::Result<()> {
        if !group.encoded.is_empty() {
            self.append_waiting()?;
            return self.append(std::mem::take(&mut group.encoded));
        }
        self.waiting.extend(std::mem::take(&mut group.rows).batches);
        if self.waiting.are_enough() {
            self.append_waiting()?;
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        self.append_waiting()?;
        self.file.finish()
    }
}

impl RowGroupWriter {
    /// Batches with different categories go to different row groups, since a joint dictionary might outgrow its keys.
    fn encode(&self, rows: Batches) -> io::Result<Vec<Vec<EncodedColumn>>> {
        let groups = rows.batches.chunk_by(have_same_categories);
        Ok(groups
            .map(|group| self.encoder.encode(&Vec::from_iter(group.iter().map(RecordBatch::columns))))
            .collect::<Result<_, _>>()?)
    }
}

fn have_same_categories(batch: &RecordBatch, other: &RecordBatch) -> bool {
    let columns = batch.columns().iter().zip(other.columns());
    let mut categories =
        columns.filter_map(|(a, b)| a.as_any_dictionary_opt().zip(b.as_any_dictionary_opt()));
    categories.all(|(a, b)| a.values().to_data().ptr_eq(&b.values().to_data()) || a.values() == b.values())
}

impl Writer for RowGroupWriter {
    type Product = RowGroup;

    fn write(
        &mut self,
        records: &mut Records,
        syntax: Syntax,
        rows: Rows,
        group: &mut RowGroup,
    ) -> Result<(), InputError> {
        self.arrays.write(records, syntax, rows, &mut group.chunk)
    }

    fn seal(&mut self, group: &mut RowGroup) -> io::Result<()> {
        self.arrays.seal(&mut group.chunk)?;
        group.rows.extend(std::mem::take(&mut group.chunk.batches));
        if group.rows.are_enough() {
            group.encoded = self.encode(std::mem::take(&mut group.rows))?;
        }
        Ok(())
    }
}
