//! Times as Spark stores them (INT96), which reach further than the nanoseconds that Arrow makes of them.

use std::io;
use std::sync::Arc;

use arrow_schema::{DataType, Field, TimeUnit};
use parquet::basic::Type as Physical;
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::Int96Type;
use parquet::errors::Result;

use super::ParquetFile;
use super::columns::only_in_parquet;
use super::parquet::damaged;

/// Whether some time of a column is too far off for nanoseconds, and whether some needs them.
fn extremes(file: &ParquetFile, leaf: usize) -> Result<(bool, bool)> {
    let (mut is_far, mut is_fine, mut times) = (false, false, Vec::new());
    for (group, stored) in file.metadata().row_groups().iter().enumerate() {
        let column = stored.column(leaf).column_descr_ptr();
        let mut reader = ColumnReaderImpl::<Int96Type>::new(column, file.pages(group, leaf)?);
        while reader.read_records(4096, Some(&mut Vec::new()), Some(&mut Vec::new()), &mut times)?.0 > 0 {
            for time in times.drain(..) {
                is_far |= time.to_micros().checked_mul(1000).is_none();
                is_fine |= time.to_nanos().wrapping_sub(time.to_micros().wrapping_mul(1000)) != 0;
            }
        }
    }
    Ok((is_far, is_fine))
}

/// The file's fields, in the types in which some `columns` keep their times.
pub fn exact_fields(file: &ParquetFile, columns: &[usize]) -> io::Result<Vec<Arc<Field>>> {
    let (leaves, usual) = (file.metadata().file_metadata().schema_descr(), file.arrow_schema());
    let mut fields = usual.fields().to_vec();
    for leaf in
        (0..leaves.num_columns()).filter(|&leaf| leaves.column(leaf).physical_type() == Physical::INT96)
    {
        let column = leaves.get_column_root_idx(leaf);
        if !columns.contains(&column) {
            continue;
        }
        match (extremes(file, leaf).map_err(damaged)?, fields[column].data_type()) {
            ((false, _), _) => {}
            ((true, false), DataType::Timestamp(_, zone)) => {
                let coarser = DataType::Timestamp(TimeUnit::Microsecond, zone.clone());
                fields[column] = Arc::new(Field::clone(&fields[column]).with_data_type(coarser));
            }
            _ => return Err(only_in_parquet(fields[column].name(), "times")),
        }
    }
    Ok(fields)
}
