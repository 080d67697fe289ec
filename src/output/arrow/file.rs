//! A Parquet file, put together from column chunks that the workers have encoded.

use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use parquet::arrow::arrow_writer::ArrowColumnChunk;
use parquet::basic::{ColumnOrder, SortOrder, Type as Physical};
use parquet::bloom_filter::Sbbf;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::{
    ColumnChunkMetaData, KeyValue, ParquetMetaData, ParquetMetaDataWriter, SortingColumn,
};
use parquet::file::properties::WriterProperties;
use parquet::file::statistics::{Statistics, ValueStatistics};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{Type, TypePtr};

use crate::input::ParquetFile;

/// A column chunk that is ready to be written.
pub enum EncodedColumn {
    /// As an input stores it.
    Stored {
        file: Arc<ParquetFile>,
        group: usize,
        leaf: usize,
    },
    Bytes {
        bytes: Bytes,
        metadata: Box<ColumnChunkMetaData>,
        rows: usize,
    },
    /// By the library, from arrays.
    Arrays(Box<ArrowColumnChunk>),
}

pub struct OutputFile<'a> {
    file: SerializedFileWriter<Output<'a>>,
    /// How each row group is sorted. The library would state one order for all.
    sortings: Vec<Option<Vec<SortingColumn>>>,
}

struct Output<'a> {
    writer: &'a mut (dyn Write + Send),
    /// Once it is, the library's own footer is dropped; see [`OutputFile::finish`].
    is_past_rows: bool,
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_past_rows { Ok(bytes.len()) } else { self.writer.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'a> OutputFile<'a> {
    pub fn new(
        writer: &'a mut (dyn Write + Send),
        columns: Vec<TypePtr>,
        metadata: Vec<KeyValue>,
    ) -> Result<OutputFile<'a>> {
        let schema = Type::group_type_builder("schema").with_fields(columns).build()?;
        // A page index must cover all columns, and the copied ones have none.
        let properties = WriterProperties::builder()
            .set_offset_index_disabled(true)
            .set_key_value_metadata(Some(metadata));
        let output = Output { writer, is_past_rows: false };
        let file = SerializedFileWriter::new(output, Arc::new(schema), Arc::new(properties.build()))?;
        Ok(OutputFile { file, sortings: Vec::new() })
    }

    pub fn append_row_group(&mut self, columns: Vec<EncodedColumn>) -> Result<()> {
        let (mut out, mut sorting) = (self.file.next_row_group()?, None);
        for column in columns {
            match column {
                EncodedColumn::Stored { file, group, leaf } => {
                    let (group, about) = (file.metadata().row_group(group), file.metadata().file_metadata());
                    let metadata = with_valid_statistics(group.column(leaf), about.column_order(leaf))?;
                    let mut column = close_result(metadata, group.num_rows() as usize);
                    // A filter only saves time, so one in a form that the library doesn't know is left out.
                    column.bloom_filter =
                        Sbbf::read_from_column_chunk(group.column(leaf), &file.bytes()).unwrap_or(None);
                    out.append_column(&file.bytes(), column)?;
                    sorting = group.sorting_columns().cloned();
                }
                EncodedColumn::Bytes { bytes, metadata, rows } => {
                    let metadata = with_valid_statistics(&metadata, library_order(&metadata))?;
                    out.append_column(&bytes, close_result(metadata, rows))?;
                }
                EncodedColumn::Arrays(mut chunk) => {
                    let metadata = &mut chunk.close_mut().metadata;
                    *metadata = with_valid_statistics(metadata, library_order(metadata))?;
                    chunk.append_to_row_group(&mut out)?;
                }
            }
        }
        self.sortings.push(sorting);
        out.close().map(drop)
    }

    /// Writes the footer. The library declares newer orders for floats and INT96, for which Polars before 1.43 refuses the whole
    /// file. So each column gets the first order that Parquet had, the one that its type defines.
    pub fn finish(mut self) -> io::Result<()> {
        /// In Thrift's compact form: the empty struct in field 1 of a union.
        const TYPE_DEFINED: [u8; 3] = [0x1c, 0, 0];
        /// The orders are the last field. Its struct's end follows, then the footer's length and the magic.
        const AFTER_ORDERS: usize = 1 + 4 + 4;

        let leaves = self.file.schema_descr().num_columns();
        self.file.flush()?;
        self.file.inner_mut().is_past_rows = true;
        let written = self.file.finish()?;
        let groups = written.row_groups().iter().cloned().zip(self.sortings);
        let groups = groups.map(|(group, sorting)| group.into_builder().set_sorting_columns(sorting).build());
        let metadata = ParquetMetaData::new(written.file_metadata().clone(), groups.collect::<Result<_>>()?);
        let mut footer = Vec::new();
        ParquetMetaDataWriter::new(&mut footer, &metadata).finish()?;
        let end = footer.len() - AFTER_ORDERS;
        for order in footer[end - 3 * leaves..end].as_chunks_mut().0 {
            if !matches!(order, [0x1c | 0x2c | 0x3c, 0, 0]) {
                return Err(io::Error::other(
                    "this version of the Parquet library is not supported; install with --locked",
                ));
            }
            *order = TYPE_DEFINED;
        }
        let writer = &mut self.file.inner_mut().writer;
        writer.write_all(&footer)?;
        writer.flush()
    }
}

fn library_order(chunk: &ColumnChunkMetaData) -> ColumnOrder {
    let column = chunk.column_descr();
    ColumnOrder::column_order_for_type(
        column.logical_type_ref(),
        column.converted_type(),
        column.physical_type(),
    )
}

/// `chunk`, with its least and greatest values only if the `order` in which they were found is the file's.
fn with_valid_statistics(chunk: &ColumnChunkMetaData, order: ColumnOrder) -> Result<ColumnChunkMetaData> {
    match order {
        ColumnOrder::TYPE_DEFINED_ORDER(_) if chunk.column_type() != Physical::INT96 => Ok(chunk.clone()),
        // A file that declares no order, as from fastparquet, compares signed numbers as any other does.
        ColumnOrder::UNDEFINED
            if chunk.column_descr().sort_order() != SortOrder::UNSIGNED
                && chunk.column_descr().sort_order() != SortOrder::UNDEFINED
                && let Some(statistics) = chunk.statistics().and_then(of_numbers_in_both_forms) =>
        {
            chunk.clone().into_builder().set_statistics(statistics).build()
        }
        _ => chunk.clone().into_builder().clear_statistics().build(),
    }
}

/// Under a declared order, readers ignore statistics that have only the old form.
fn of_numbers_in_both_forms(statistics: &Statistics) -> Option<Statistics> {
    fn both<T: Copy>(old: &ValueStatistics<T>) -> ValueStatistics<T> {
        let (least, greatest) = (old.min_opt().copied(), old.max_opt().copied());
        ValueStatistics::new(least, greatest, old.distinct_count(), old.null_count_opt(), false)
            .with_backwards_compatible_min_max(true)
    }
    Some(match statistics {
        Statistics::Int32(old) => Statistics::Int32(both(old)),
        Statistics::Int64(old) => Statistics::Int64(both(old)),
        Statistics::Float(old) => Statistics::Float(both(old)),
        Statistics::Double(old) => Statistics::Double(both(old)),
        _ => return None,
    })
}

fn close_result(metadata: ColumnChunkMetaData, rows: usize) -> ColumnCloseResult {
    ColumnCloseResult {
        bytes_written: metadata.compressed_size() as u64,
        rows_written: rows as u64,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    }
}
