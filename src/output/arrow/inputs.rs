//! The input's own columns, as arrays.

use std::io;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{Array, ArrayRef, UInt32Array};
use arrow_cast::cast;
use arrow_schema::{DataType, Field, Schema};
use arrow_select::take::take_record_batch;

use crate::input::{Header, InputError, LineError, Records, Table};
use crate::output::Rows;
use crate::text::excerpt;

/// The columns of the first source: a table's own, or else all text. If `others_follow`, those may
/// bring nulls where it has none.
pub fn input_schema(table: Option<&dyn Table>, header: &Header, others_follow: bool) -> Schema {
    let Some(schema) = table.map(Table::schema) else {
        let text = |name| Field::new(name, DataType::Utf8, true);
        return Schema::new(Vec::from_iter(header.distinct_keys().into_iter().map(text)));
    };
    let relaxed =
        |field: &Arc<Field>| Field::clone(field).with_nullable(field.is_nullable() || others_follow);
    Schema::new_with_metadata(Vec::from_iter(schema.fields().iter().map(relaxed)), schema.metadata().clone())
}

/// The columns of some `rows` of `records`, in the types of `fields`. `history` is the one with lists of moves.
pub fn arrays(
    records: &Records,
    rows: Rows,
    fields: &[Arc<Field>],
    history: Option<usize>,
) -> Result<Vec<ArrayRef>, InputError> {
    let arrays = match records.arrays() {
        Some(batch) if rows.records.is_none() && !records.is_repeated() => batch.columns().to_vec(),
        Some(batch) => {
            let sources = rows.record_indices().map(|row| records.source(row) as u32);
            take_record_batch(batch, &UInt32Array::from_iter_values(sources))
                .map_err(io::Error::other)?
                .columns()
                .to_vec()
        }
        None => strings(records, rows, fields, history)?,
    };
    arrays.into_iter().zip(fields).map(|(array, field)| conform(array, field)).collect()
}

/// A field with nothing in it is a null, unless it is a string of JSON, or the moves of a game not yet begun:
/// a null list of moves would be unreadable.
fn strings(
    records: &Records,
    rows: Rows,
    fields: &[Arc<Field>],
    history: Option<usize>,
) -> Result<Vec<ArrayRef>, InputError> {
    let loses_values = |&row: &usize| {
        rows.records.is_none_or(|some| some.binary_search(&(row as u32)).is_ok())
            && records.surplus(row).any(|field| !field.is_blank())
    };
    if let Some(row) = records.rows_with_surplus().find(loses_values) {
        return Err(LineError::NoPlace.at(records.line(row)));
    }
    let column = |column: usize| -> Result<ArrayRef, InputError> {
        let mut strings = StringBuilder::with_capacity(rows.answer_ids.len(), 0);
        for (row, &answer) in rows.record_indices().zip(rows.answer_ids) {
            let is_game = history == Some(column)
                && rows.answers.boards[answer as usize].is_some_and(|it| it.verdict.status.is_legal());
            let field = records.field(row, column).filter(|field| {
                field.len > 0 || is_game || has_empty_string(records.json(row), fields[column].name())
            });
            let value = field.map(|field| field.value());
            let text = value.as_deref().map(str::from_utf8).transpose();
            strings.append_option(text.map_err(|_| LineError::NotUnicode.at(records.line(row)))?);
        }
        Ok(Arc::new(strings.finish()))
    };
    (0..records.width()).map(column).collect()
}

fn has_empty_string(object: Option<&[u8]>, key: &str) -> bool {
    let object = object.filter(|object| memchr::memmem::find(object, b"\"\"").is_some());
    object
        .and_then(|object| serde_json::from_slice::<serde_json::Value>(object).ok())
        .is_some_and(|object| object[key] == "")
}

/// A later file's column in the first file's type, if that changes none of its values.
fn conform(array: ArrayRef, field: &Field) -> Result<ArrayRef, InputError> {
    let (own, wanted) = (array.data_type(), field.data_type());
    if own == wanted {
        return Ok(array);
    }
    let is_lossless = |cast_array: &ArrayRef| {
        array.logical_null_count() == array.len() || cast(cast_array, own).is_ok_and(|back| *back == *array)
    };
    cast(&array, wanted).ok().filter(is_lossless).ok_or_else(|| {
        let name = excerpt(field.name().as_bytes());
        let message = format!("its column `{name}` holds {own} that doesn't fit the first file's {wanted}");
        io::Error::other(crate::text::printable(&message)).into()
    })
}
