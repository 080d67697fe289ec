//! Times that the Parquet library would change in silence. It reads Spark's INT96 timestamps as nanoseconds,
//! which overflow outside the years 1677 to 2262, and it drops the months of an interval.

use std::io;
use std::sync::Arc;

use arrow_schema::{DataType, Field, TimeUnit};
use parquet::basic::{ConvertedType, Type as Physical};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::{DataType as StoredType, FixedLenByteArrayType, Int96Type};
use parquet::errors::Result;

use super::ParquetFile;
use super::columns::only_in_parquet;
use super::parquet::damaged;

fn for_each<T: StoredType>(file: &ParquetFile, leaf: usize, mut take: impl FnMut(T::T)) -> Result<()> {
    let mut values = Vec::new();
    for (group, stored) in file.metadata().row_groups().iter().enumerate() {
        let column = stored.column(leaf).column_descr_ptr();
        let mut reader = ColumnReaderImpl::<T>::new(column, file.pages(group, leaf)?);
        while reader.read_records(4096, Some(&mut Vec::new()), Some(&mut Vec::new()), &mut values)?.0 > 0 {
            values.drain(..).for_each(&mut take);
        }
    }
    Ok(())
}

/// Whether some time of a column is too far off for nanoseconds, and whether some needs them.
fn extremes(file: &ParquetFile, leaf: usize) -> Result<(bool, bool)> {
    let (mut is_far, mut is_fine) = (false, false);
    for_each::<Int96Type>(file, leaf, |time| {
        is_far |= time.to_micros().checked_mul(1000).is_none();
        is_fine |= time.to_nanos().wrapping_sub(time.to_micros().wrapping_mul(1000)) != 0;
    })?;
    Ok((is_far, is_fine))
}

fn has_months(file: &ParquetFile, leaf: usize) -> Result<bool> {
    let mut found = false;
    for_each::<FixedLenByteArrayType>(file, leaf, |it| found |= !it.data().starts_with(&[0; 4]))?;
    Ok(found)
}

/// The file's fields, in the types in which some `columns` keep their times.
pub fn exact_fields(file: &ParquetFile, columns: &[usize]) -> io::Result<Vec<Arc<Field>>> {
    let (leaves, usual) = (file.metadata().file_metadata().schema_descr(), file.arrow_schema());
    let mut fields = usual.fields().to_vec();
    for (leaf, stored) in leaves.columns().iter().enumerate() {
        let column = leaves.get_column_root_idx(leaf);
        if columns.binary_search(&column).is_err() {
            continue;
        }
        if stored.converted_type() == ConvertedType::INTERVAL && has_months(file, leaf).map_err(damaged)? {
            return Err(only_in_parquet(fields[column].name(), "intervals of months"));
        }
        if stored.physical_type() != Physical::INT96 {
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
