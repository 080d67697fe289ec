//! The text of the added columns that differ between rows with the same board, such as `game`.

use super::record::{write_csv, write_json_string};
use crate::buffer::Buffer;
use crate::input::{InputError, LineError, Records};
use crate::output::rendered::Span;
use crate::output::{AddedColumns, Column, RowValue, Rows};

/// Cells and nearly all plies are below this.
const SMALL: usize = 100;

#[derive(Clone)]
pub struct RowColumn {
    column: Column,
    /// `None` for JSON.
    delimiter: Option<u8>,
    /// What stands before each value.
    start: Vec<u8>,
    /// The common values, which stay, and then the others of the rows at hand.
    text: Buffer,
    /// The small numbers, then false, true and null.
    common: Vec<Span>,
}

impl RowColumn {
    pub fn new(column: Column, name: &str, delimiter: Option<u8>) -> RowColumn {
        let start = delimiter.map_or_else(|| format!(",\"{name}\":").into(), |delimiter| vec![delimiter]);
        let mut own = RowColumn { column, delimiter, start, text: Buffer::default(), common: Vec::new() };
        let words = ["false", "true", if delimiter.is_some() { "" } else { "null" }].map(String::from);
        let values = (0..SMALL).map(|number| number.to_string()).chain(words);
        own.common = values.map(|value| own.add(|text| text.push(value.as_bytes()))).collect();
        own
    }

    /// With a [`Buffer`]'s slack.
    pub fn bytes(&self) -> &[u8] {
        self.text.padded()
    }

    /// Fills `spans` with where the text of each row is. Fails on a name that JSON can't hold.
    #[inline(never)]
    pub fn render(
        &mut self,
        added: &AddedColumns,
        rows: (&Records, Rows),
        spans: &mut [Span],
    ) -> Result<(), InputError> {
        // Each usual column gets a loop with nothing else in it.
        match self.column {
            Column::Game => self.render_as(Column::Game, added, rows, spans),
            Column::Ply => self.render_as(Column::Ply, added, rows, spans),
            Column::Move => self.render_as(Column::Move, added, rows, spans),
            column => self.render_as(column, added, rows, spans),
        }
    }

    #[inline(always)]
    fn render_as(
        &mut self,
        column: Column,
        added: &AddedColumns,
        (records, rows): (&Records, Rows),
        spans: &mut [Span],
    ) -> Result<(), InputError> {
        let (delimiter, null) = (self.delimiter, self.common[SMALL + 2]);
        self.text.truncate((null.start + null.len) as usize);
        // The rows of a game share its number.
        let mut last = (0, null);
        for (row, span) in rows.record_indices().zip(spans) {
            *span = match added.row_value(column, records, rows.facts, row) {
                RowValue::Number(number) if number < SMALL as u64 => self.common[number as usize],
                RowValue::Number(number) => {
                    if number != last.0 {
                        last = (number, self.add(|text| _ = serde_json::to_writer(text, &number)));
                    }
                    last.1
                }
                RowValue::Flag(flag) => self.common[SMALL + usize::from(flag)],
                RowValue::Null => null,
                RowValue::Name(name) => {
                    let (name, mut written) = (name.value(), Ok(()));
                    let span = self.add(|text| match delimiter {
                        Some(delimiter) => write_csv(text, delimiter, [name.trim_ascii()].into_iter()),
                        None => written = write_json_string(text, name.trim_ascii()),
                    });
                    written.map_err(|_| LineError::NotUnicode.at(records.line(row)))?;
                    span
                }
            };
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, write: impl FnOnce(&mut Buffer)) -> Span {
        let start = self.text.len();
        self.text.push(&self.start);
        write(&mut self.text);
        Span { start: start as u32, len: (self.text.len() - start) as u32 }
    }
}
