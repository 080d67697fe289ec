//! A Parquet file, put together from column chunks that the workers have encoded.

use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use parquet::arrow::arrow_writer::ArrowColumnChunk;
use parquet::basic::{ColumnOrder, Type as Physical};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::{ColumnChunkMetaData, KeyValue};
use parquet::file::properties::WriterProperties;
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

pub struct OutputFile<'a>(SerializedFileWriter<Output<'a>>);

struct Output<'a> {
    writer: &'a mut (dyn Write + Send),
    /// Once the row groups are written, the footer is gathered here, to be patched before it goes to `writer`.
    footer: Option<Vec<u8>>,
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.footer {
            Some(footer) => footer.write(bytes),
            None => self.writer.write(bytes),
        }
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
        let output = Output { writer, footer: None };
        SerializedFileWriter::new(output, Arc::new(schema), Arc::new(properties.build())).map(OutputFile)
    }

    pub fn append_row_group(&mut self, columns: Vec<EncodedColumn>) -> Result<()> {
        let mut out = self.0.next_row_group()?;
        for column in columns {
            match column {
                EncodedColumn::Stored { file, group, leaf } => {
                    let (group, about) = (file.metadata().row_group(group), file.metadata().file_metadata());
                    let metadata = with_valid_statistics(group.column(leaf), about.column_order(leaf))?;
                    out.append_column(&file.bytes(), close_result(metadata, group.num_rows() as usize))?;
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
        out.close().map(drop)
    }

    /// The library declares newer orders for floats and INT96, for which Polars before 1.43 refuses the whole
    /// file. So each column gets the first order that Parquet had, the one that its type defines.
    pub fn finish(mut self) -> io::Result<()> {
        /// In Thrift's compact form: the empty struct in field 1 of a union.
        const TYPE_DEFINED: [u8; 3] = [0x1c, 0, 0];
        /// The orders are the last field. Its struct's end follows, then the footer's length and the magic.
        const AFTER_ORDERS: usize = 1 + 4 + 4;

        let leaves = self.0.schema_descr().num_columns();
        self.0.flush()?;
        self.0.inner_mut().footer = Some(Vec::new());
        let Output { writer, footer } = self.0.into_inner()?;
        let mut footer = footer.unwrap_or_default();
        let end = footer.len() - AFTER_ORDERS;
        for order in footer[end - 3 * leaves..end].as_chunks_mut().0 {
            if !matches!(order, [0x1c | 0x2c | 0x3c, 0, 0]) {
                return Err(io::Error::other(
                    "this version of the Parquet library is not supported; install with --locked",
                ));
            }
            *order = TYPE_DEFINED;
        }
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
        _ => chunk.clone().into_builder().clear_statistics().build(),
    }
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
