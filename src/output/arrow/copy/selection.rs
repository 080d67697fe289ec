//! Reads some rows of a stored column.

use parquet::column::page::PageReader;
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescPtr;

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
