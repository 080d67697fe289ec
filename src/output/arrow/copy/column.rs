//! Some rows of a stored column, in the very type in which they are stored.

use std::sync::Arc;

use arrow_schema::DataType as ArrowType;
use parquet::basic::{Compression, Type as Physical};
use parquet::column::writer::{get_column_writer, get_typed_column_writer};
use parquet::data_type::{
    BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType, Int32Type, Int64Type,
    Int96Type,
};
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};

use super::categories;
use super::selection::{Selection, Values};
use crate::input::ParquetFile;
use crate::output::arrow::file::EncodedColumn;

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
