//! Some rows of a stored column, in the very type in which they are stored.

use std::sync::Arc;

use arrow_schema::DataType as ArrowType;
use parquet::basic::{Compression, Type as Physical};
use parquet::column::page::PageReader;
use parquet::column::reader::ColumnReaderImpl;
use parquet::column::writer::{get_column_writer, get_typed_column_writer};
use parquet::data_type::{
    BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType, Int32Type, Int64Type,
    Int96Type,
};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::categories;
use crate::input::ParquetFile;
use crate::output::arrow::file::EncodedColumn;

/// How many rows are decoded at a time.
const WINDOW_ROWS: usize = 4096;

/// Values, with the levels by which Parquet marks nulls and the starts of lists.
#[derive(Default)]
pub struct Values<T> {
    pub values: Vec<T>,
    pub definitions: Vec<i16>,
    pub repetitions: Vec<i16>,
}

/// Some rows of a column chunk. They never fall, and may repeat.
pub struct Selection<'a> {
    pub column: ColumnDescPtr,
    /// Opens its pages.
    pub pages: &'a dyn Fn() -> Result<Box<dyn PageReader>>,
    pub rows: &'a [usize],
}

/// Some `rows` of every column of a row group.
pub fn copy_all(file: &Arc<ParquetFile>, group: usize, rows: &[usize]) -> Result<Vec<EncodedColumn>> {
    let stored = file.metadata().row_group(group);
    let is_whole = rows.len() as i64 == stored.num_rows()
        && rows.iter().enumerate().fold(0, |moved, (place, row)| moved | place ^ row) == 0;
    let mut has_categories = Vec::new();
    file.arrow_schema().fields().filter_leaves(|_, leaf| {
        has_categories.push(matches!(leaf.data_type(), ArrowType::Dictionary(..)));
        true
    });
    let copy = |(index, chunk): (usize, &ColumnChunkMetaData)| {
        if is_whole {
            return Ok(EncodedColumn::Stored { file: Arc::clone(file), group, leaf: index });
        }
        let encode = match chunk.column_type() {
            Physical::BYTE_ARRAY if has_categories.get(index) == Some(&true) => categories::encode,
            Physical::BYTE_ARRAY => encode::<ByteArrayType>,
            Physical::FIXED_LEN_BYTE_ARRAY => encode::<FixedLenByteArrayType>,
            Physical::BOOLEAN => encode::<BoolType>,
            Physical::INT32 => encode::<Int32Type>,
            Physical::INT64 => encode::<Int64Type>,
            Physical::INT96 => encode::<Int96Type>,
            Physical::FLOAT => encode::<FloatType>,
            Physical::DOUBLE => encode::<DoubleType>,
        };
        encode(Selection { column: chunk.column_descr_ptr(), pages: &|| file.pages(group, index), rows })
    };
    stored.columns().iter().enumerate().map(copy).collect()
}

fn encode<T: DataType>(selection: Selection) -> Result<EncodedColumn> {
    let (mut out, rows) = (TrackedWrite::new(Vec::new()), selection.rows.len());
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk);
    let (column, pages) = (Arc::clone(&selection.column), Box::new(SerializedPageWriter::new(&mut out)));
    let mut writer =
        get_typed_column_writer::<T>(get_column_writer(column, properties.build().into(), pages));
    selection.for_each::<T>(|Values { values, definitions, repetitions }| {
        let levels = |levels| Some(levels).filter(|levels: &&[i16]| !levels.is_empty());
        writer.write_batch(&values, levels(&definitions), levels(&repetitions)).map(drop)
    })?;
    let metadata = writer.close()?.metadata.into();
    Ok(EncodedColumn::Bytes { bytes: out.into_inner()?.into(), metadata, rows })
}

impl Selection<'_> {
    /// Hands over the values of the rows, some at a time.
    pub fn for_each<T: DataType>(self, mut take: impl FnMut(Values<T::T>) -> Result<()>) -> Result<()> {
        let defined = self.column.max_def_level();
        let (mut reader, mut at) = (ColumnReaderImpl::<T>::new(self.column, (self.pages)()?), 0);
        for rows in self.rows.chunk_by(|a, b| a / WINDOW_ROWS == b / WINDOW_ROWS) {
            let (first, count) = (rows[0], rows[rows.len() - 1] + 1 - rows[0]);
            let (mut all, mut kept) = (Values::default(), Values::default());
            let skipped = reader.skip_records(first - at)?;
            let (read, _, levels) = reader.read_records(
                count,
                Some(&mut all.definitions),
                Some(&mut all.repetitions),
                &mut all.values,
            )?;
            if at + skipped + read != first + count {
                return Err(ParquetError::EOF("a column has fewer rows than its row group".into()));
            }
            at = first + count;

            // Where each row starts among the levels, and among the values, which leave out nulls.
            let (mut starts, mut value) = (Vec::with_capacity(count + 1), 0);
            for level in 0..levels {
                if all.repetitions.get(level).is_none_or(|&repetition| repetition == 0) {
                    starts.push((level, value));
                }
                value += usize::from(all.definitions.get(level).is_none_or(|&depth| depth == defined));
            }
            starts.push((levels, value));
            for row in rows {
                let (start, end) = (starts[row - first], starts[row - first + 1]);
                kept.values.extend_from_slice(&all.values[start.1..end.1]);
                kept.definitions.extend(all.definitions.get(start.0..end.0).unwrap_or_default());
                kept.repetitions.extend(all.repetitions.get(start.0..end.0).unwrap_or_default());
            }
            take(kept)?;
        }
        Ok(())
    }
}
