//! The row groups of a Parquet file, without the known faults of their writers.

use parquet::errors::Result;
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};

/// `footer_start` is where the last column must end.
pub fn row_groups(stored: &ParquetMetaData, footer_start: u64) -> Result<Vec<RowGroupMetaData>> {
    let (mut groups, mut starts) = (stored.row_groups().to_vec(), vec![footer_start]);
    for chunk in groups.iter_mut().flat_map(RowGroupMetaData::columns_mut) {
        // Some writers give 0 for no dictionary.
        if chunk.dictionary_page_offset() == Some(0) {
            *chunk = chunk.clone().into_builder().set_dictionary_page_offset(None).build()?;
        }
        starts.push(chunk.byte_range().0);
    }
    // The first releases of parquet-mr left the header of a dictionary out of the length of its column.
    let writer = stored.file_metadata().created_by().unwrap_or_default();
    let version = writer.strip_prefix("parquet-mr version 1.").and_then(|rest| rest.split('.').next());
    if writer == "parquet-mr" || matches!(version, Some("0" | "1" | "2")) {
        starts.sort_unstable();
        for chunk in groups.iter_mut().flat_map(RowGroupMetaData::columns_mut) {
            let start = chunk.byte_range().0;
            if let Some(next) = starts.get(starts.partition_point(|&other| other <= start)) {
                *chunk =
                    chunk.clone().into_builder().set_total_compressed_size((next - start) as i64).build()?;
            }
        }
    }
    Ok(groups)
}
