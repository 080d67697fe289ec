//! A Parquet file, read a few row groups at a time.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ProjectionMask, encode_arrow_schema};
use parquet::basic::Type as Physical;
use parquet::column::page::PageReader;
use parquet::file::metadata::{FileMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length, SerializedPageReader};

use super::columns::FileColumns;
use super::records::{self, BATCH_ROWS, BatchSlice, ColumnPlan};
use super::{DeclaredSchema, PandasMetadata, Partition, header_of};
use crate::input::source::text::FilePart;
use crate::input::{Header, InputError, Needs, Records, Request, Table, TableSlices};

/// About how many batches make a slice, unless its row group is larger.
const SLICE_BATCHES: usize = 32;
/// A row group of more batches than this is decoded in order and handed out in parts.
const MAX_SLICE_BATCHES: usize = 256;
/// A batch of wide rows has fewer, so as to take about this much.
const BATCH_BYTES: u64 = 512 << 10;

#[derive(Clone, Debug)]
pub struct ParquetFile {
    file: SharedFile,
    metadata: ArrowReaderMetadata,
    pub declared: Option<Arc<DeclaredSchema>>,
    pub columns: Arc<FileColumns>,
    batch_rows: usize,
}

type BatchReader = Box<dyn Iterator<Item = io::Result<RecordBatch>> + Send>;

impl ParquetFile {
    pub fn open(file: File, partition: &Partition) -> io::Result<ParquetFile> {
        let len = file.metadata()?.len();
        let file = SharedFile { whole: FilePart::new(file.into(), 0..len), buffer_bytes: 8 << 10 };
        let mut footer = ParquetMetaDataReader::new();
        footer.try_parse(&file).map_err(|error| {
            let hint = "If another program reads it, its footer may depart from the format; have that write it again";
            io::Error::other(format!("{}. {hint}", damaged(error)))
        })?;
        let footer_start = len.saturating_sub(footer.metadata_size().unwrap_or(0) as u64);
        let stored = footer.finish().map_err(damaged)?;
        let groups = super::mended::row_groups(&stored, footer_start).map_err(damaged)?;
        // Some writers leave the footer's count at 0, and the library reads no more rows than that.
        let (about, rows) =
            (stored.file_metadata(), stored.row_groups().iter().map(|group| group.num_rows()));
        let (mut pairs, mut declared) = (about.key_value_metadata().cloned(), None);
        if let Some(pair) = pairs.iter_mut().flatten().find(|pair| pair.key == ARROW_SCHEMA_META_KEY) {
            declared = pair.value.as_deref().and_then(DeclaredSchema::decode).map(Arc::new);
            if let Some(declared) = declared.as_ref().filter(|it| it.has_wide_integers()) {
                pair.value = Some(encode_arrow_schema(&declared.schema));
            }
        }
        let about = FileMetaData::new(
            about.version(),
            rows.fold(0, i64::saturating_add),
            about.created_by().map(String::from),
            pairs,
            about.schema_descr_ptr(),
            about.column_orders().cloned(),
        );
        let stored = Arc::new(ParquetMetaData::new(about, groups));
        let mut metadata = ArrowReaderMetadata::try_new(stored, Default::default()).map_err(|error| {
            let error = crate::text::printable(&error.to_string());
            io::Error::other(format!("one of its columns has a type that inarow can't read ({error})"))
        })?;
        let zoned = declared.as_ref().map(|declared| declared.with_zones(metadata.schema()));
        if let Some(schema) = zoned.filter(|zoned| zoned != &**metadata.schema()) {
            metadata = read_as(&metadata, schema)?;
        }
        let groups = metadata.metadata().row_groups().iter();
        let row_bytes = groups.map(|group| group.total_byte_size() / group.num_rows().max(1)).max();
        let batch_rows = (BATCH_BYTES / row_bytes.unwrap_or(0).max(1) as u64).clamp(1, BATCH_ROWS as u64);
        let stored = metadata.parquet_schema().root_schema().get_fields();
        let about = metadata.metadata().file_metadata();
        let index = PandasMetadata::of(about).and_then(|it| it.range_index(about.num_rows() as u64));
        let columns =
            Arc::new(FileColumns::new(metadata.schema(), stored, declared.as_deref(), partition, index));
        Ok(ParquetFile { file, metadata, declared, columns, batch_rows: batch_rows as usize })
    }

    pub fn metadata(&self) -> &ParquetMetaData {
        self.metadata.metadata()
    }

    /// The types that the library gives the stored columns.
    pub fn arrow_schema(&self) -> &SchemaRef {
        self.metadata.schema()
    }

    /// The bytes of the file, with a buffer that suits copying whole columns.
    pub fn bytes(&self) -> impl ChunkReader {
        SharedFile { buffer_bytes: 256 << 10, ..self.file.clone() }
    }

    /// The pages of one leaf column in one row group.
    pub fn pages(&self, group: usize, leaf: usize) -> parquet::errors::Result<Box<dyn PageReader>> {
        let (file, group) = (Arc::new(self.file.clone()), self.metadata().row_group(group));
        Ok(Box::new(SerializedPageReader::new(file, group.column(leaf), group.num_rows() as usize, None)?))
    }

    pub fn group_rows(&self) -> Vec<usize> {
        self.metadata.metadata().row_groups().iter().map(|group| group.num_rows().max(0) as usize).collect()
    }

    /// How many rows of some `columns` make a batch in some row `groups`. A value that a dictionary stores once
    /// takes its length in every row, which the footer doesn't tell.
    fn batch_rows_in(&self, groups: Range<usize>, columns: &[usize]) -> parquet::errors::Result<usize> {
        let (leaves, mut most) = (self.metadata.parquet_schema(), 1);
        let has_texts = |&leaf: &usize| {
            leaves.column(leaf).physical_type() == Physical::BYTE_ARRAY
                && columns.binary_search(&leaves.get_column_root_idx(leaf)).is_ok()
        };
        for group in groups {
            let (stored, mut bytes) = (self.metadata().row_group(group), 0u64);
            for leaf in (0..leaves.num_columns()).filter(has_texts) {
                let mut pages = self.pages(group, leaf)?;
                if pages.peek_next_page()?.is_some_and(|page| page.is_dict)
                    && let Some(words) = pages.get_next_page()?
                {
                    let mean = words.buffer().len() as u64 / u64::from(words.num_values().max(1));
                    bytes =
                        bytes.saturating_add(mean.saturating_mul(stored.column(leaf).num_values() as u64));
                }
            }
            most = most.max(bytes / stored.num_rows().max(1) as u64);
        }
        Ok(self.batch_rows.min(BATCH_BYTES.div_ceil(most) as usize))
    }

    /// Some `columns`, which ascend, of the row groups that start at `first_row`.
    fn reader(
        &self,
        groups: Range<usize>,
        mut first_row: usize,
        columns: &[usize],
        needs: Needs,
        rows: usize,
    ) -> io::Result<BatchReader> {
        let stored = columns.iter().copied().filter(|&column| column < self.arrow_schema().fields().len());
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(self.file.clone(), self.metadata.clone())
                .with_projection(ProjectionMask::roots(self.metadata.parquet_schema(), stored));
        let batches =
            builder.with_row_groups(groups.collect()).with_batch_size(rows).build().map_err(damaged)?;
        let (all, columns) = (Arc::clone(&self.columns), columns.to_vec());
        Ok(Box::new(batches.map(move |batch| {
            let (batch, start) = (batch.map_err(damaged)?, first_row);
            first_row += batch.num_rows();
            all.complete(batch, start, &columns, needs)
        })))
    }
}

/// A view of a string in a page's dictionary is made far quicker than a copy, and takes no memory.
fn viewed(field: &Field) -> Field {
    match field.data_type() {
        DataType::Utf8 | DataType::LargeUtf8 => field.clone().with_data_type(DataType::Utf8View),
        _ => field.clone(),
    }
}

fn read_as(metadata: &ArrowReaderMetadata, schema: Schema) -> io::Result<ArrowReaderMetadata> {
    let options = ArrowReaderOptions::new().with_schema(Arc::new(schema));
    ArrowReaderMetadata::try_new(Arc::clone(metadata.metadata()), options).map_err(damaged)
}

pub fn damaged(error: impl std::fmt::Display) -> io::Error {
    let error = crate::text::printable(&error.to_string());
    io::Error::other(format!("its Parquet data is cut short, damaged or encrypted ({error})"))
}

impl Table for ParquetFile {
    fn header(&self) -> Header {
        header_of(&self.columns.schema)
    }

    fn schema(&self) -> SchemaRef {
        Arc::clone(&self.columns.schema)
    }

    fn parquet_file(&self) -> Option<&ParquetFile> {
        Some(self)
    }

    fn rows(&self) -> u64 {
        self.group_rows().into_iter().map(|rows| rows as u64).sum()
    }

    fn sample(&self) -> Result<Records, InputError> {
        let all = Vec::from_iter(0..self.columns.schema.fields().len());
        let first_groups = self.runs_of_groups().first().map_or(0..0, |(groups, _)| groups.clone());
        let rows = (4 * self.batch_rows_in(first_groups, &all).map_err(damaged)?).max(64);
        // The sample spans row groups, whose categories together may be too many for their keys.
        let widened = self.arrow_schema().fields().iter().map(|field| match field.data_type() {
            DataType::Dictionary(_, values) => Field::clone(field)
                .with_data_type(DataType::Dictionary(DataType::Int32.into(), values.clone())),
            _ => viewed(field),
        });
        let (widened, mut file) = (Schema::new(Vec::from_iter(widened)), self.clone());
        if widened.fields() != self.arrow_schema().fields() {
            file.metadata = read_as(&self.metadata, widened)?;
        }
        let first =
            file.reader(0..self.group_rows().len(), 0, &all, Needs::Nothing, rows)?.next().transpose()?;
        Ok(records::sample(&first.unwrap_or_else(|| RecordBatch::new_empty(self.schema()))))
    }

    fn slices(&self, request: Request) -> io::Result<TableSlices> {
        let mut file = self.clone();
        let board = if request.takes_boards { request.layout.columns.clone() } else { Vec::new() };
        let plan = ColumnPlan::new(self.schema().fields().len(), request, Some(Arc::new(self.clone())));
        // Boards are short, so looking at their dictionaries would only hold up the workers.
        let long = Vec::from_iter(plan.fetched.iter().copied().filter(|it| !board.contains(it)));
        let mut fields = super::times::exact_fields(self, &plan.fetched)?;
        if plan.needs == Needs::Nothing {
            fields = fields.iter().map(|field| viewed(field).into()).collect();
        }
        if fields[..] != self.arrow_schema().fields()[..] {
            file.metadata = read_as(&self.metadata, Schema::new(fields))?;
        }
        let mut rows_before = 0;
        Ok(Box::new(file.runs_of_groups().into_iter().flat_map(move |(groups, rows)| {
            rows_before += rows;
            match file.batch_rows_in(groups.clone(), &long) {
                Ok(batch_rows) => ParquetFile { batch_rows, ..file.clone() }.slices_of(
                    groups,
                    rows_before - rows..rows_before,
                    &plan,
                ),
                Err(error) => Box::new(std::iter::once(Err(damaged(error)))),
            }
        })))
    }
}

impl ParquetFile {
    /// The row groups, with small neighbours joined, and the number of rows in each run.
    fn runs_of_groups(&self) -> Vec<(Range<usize>, usize)> {
        let mut runs: Vec<(Range<usize>, usize)> = Vec::new();
        for (group, more) in self.group_rows().into_iter().enumerate().filter(|&(_, rows)| rows > 0) {
            match runs.last_mut() {
                Some((groups, rows)) if *rows + more <= SLICE_BATCHES * self.batch_rows => {
                    (groups.end, *rows) = (group + 1, *rows + more);
                }
                _ => runs.push((group..group + 1, more)),
            }
        }
        runs
    }

    /// Some row `groups`, which hold `rows`, as one slice for a worker to decode, or else as several decoded ones.
    fn slices_of(&self, groups: Range<usize>, rows: Range<usize>, plan: &Arc<ColumnPlan>) -> TableSlices {
        let (file, own_plan, mut first_row) = (self.clone(), Arc::clone(plan), rows.start);
        // A batch that spanned row groups would lose their unused categories, and the order of the others.
        let batches = groups.flat_map(move |group| {
            let ColumnPlan { fetched, needs, .. } = &*own_plan;
            let reader = file.reader(group..group + 1, first_row, fetched, *needs, file.batch_rows);
            first_row += file.metadata().row_group(group).num_rows().max(0) as usize;
            reader.unwrap_or_else(|error| Box::new(std::iter::once(Err(error))))
        });
        if rows.len() > MAX_SLICE_BATCHES * self.batch_rows {
            return records::gather(batches, SLICE_BATCHES * self.batch_rows, Arc::clone(plan), rows.start);
        }
        Box::new(std::iter::once(Ok(BatchSlice::boxed(batches, plan, rows))))
    }
}

/// A file that threads read at places of their own.
#[derive(Clone, Debug)]
struct SharedFile {
    whole: FilePart,
    buffer_bytes: usize,
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.whole.len()
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<FilePart>;

    fn get_read(&self, at: u64) -> parquet::errors::Result<Self::T> {
        Ok(BufReader::with_capacity(self.buffer_bytes, self.whole.after(at)))
    }

    fn get_bytes(&self, at: u64, len: usize) -> parquet::errors::Result<Bytes> {
        if len as u64 > self.whole.after(at).len() {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let mut bytes = vec![0; len];
        self.whole.after(at).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
