//! The added columns that differ between rows with the same board, as arrays.

use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, BooleanArray, Int8Array, Int32Array, Int64Array};

use crate::input::{InputError, LineError, Records};
use crate::output::{AddedColumns, Column, RowValue, Rows};

pub struct RowColumnBuilder {
    column: Column,
    /// The values of any column but `agent` and `opponent`. A flag is 0 or 1.
    numbers: Vec<Option<u64>>,
    names: StringBuilder,
}

/// A copy is for another worker, which starts with no rows.
impl Clone for RowColumnBuilder {
    fn clone(&self) -> RowColumnBuilder {
        RowColumnBuilder::new(self.column)
    }
}

impl RowColumnBuilder {
    pub fn new(column: Column) -> RowColumnBuilder {
        RowColumnBuilder { column, numbers: Vec::new(), names: StringBuilder::new() }
    }

    /// Appends some rows.
    pub fn push(&mut self, added: &AddedColumns, records: &Records, rows: Rows) -> Result<(), InputError> {
        for row in rows.record_indices() {
            match added.row_value(self.column, records, rows.facts, row) {
                RowValue::Null if matches!(self.column, Column::Agent | Column::Opponent) => {
                    self.names.append_null()
                }
                RowValue::Null => self.numbers.push(None),
                RowValue::Number(number) => self.numbers.push(Some(number)),
                RowValue::Flag(flag) => self.numbers.push(Some(flag.into())),
                RowValue::Name(name) => self.names.append_value(
                    str::from_utf8(name.value().trim_ascii())
                        .map_err(|_| LineError::NotUnicode.at(records.line(row)))?,
                ),
            }
        }
        Ok(())
    }

    /// The rows since the last call.
    pub fn finish(&mut self) -> ArrayRef {
        let numbers = self.numbers.drain(..);
        match self.column {
            Column::Game => Arc::new(Int64Array::from_iter(numbers.map(|it| i64::try_from(it?).ok()))),
            Column::Ply => Arc::new(Int32Array::from_iter(numbers.map(|it| i32::try_from(it?).ok()))),
            Column::Move => Arc::new(Int8Array::from_iter(numbers.map(|it| i8::try_from(it?).ok()))),
            Column::Agent | Column::Opponent => Arc::new(self.names.finish()),
            _ => Arc::new(BooleanArray::from_iter(numbers.map(|it| Some(it? == 1)))),
        }
    }
}
