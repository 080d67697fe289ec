//! Two stray quotes on different lines make one CSV record of all the lines between them. This finds such
//! records, whose rows would otherwise be lost without notice.

use super::{Decoded, Decoder, RowKind};
use crate::input::{Deriver, Field, Form, InputError, LineError, Records, split_delimited};

/// Whether a quoted field of several lines has text after its closing quote.
fn ends_badly(field: Field) -> bool {
    match field.raw() {
        [b'"', rest @ ..] if memchr::memchr2(b'\n', b'\r', rest).is_some() => {
            // A sound field has quotes only in pairs, and one at its end.
            let runs = rest.trim_ascii_end().chunk_by(|a, b| (*a == b'"') == (*b == b'"'));
            runs.rev().skip(1).any(|run| run[0] == b'"' && run.len() % 2 == 1)
        }
        _ => false,
    }
}

/// Whether a field is a letter, or has a digit and is no sentence.
fn may_be_move(field: Field) -> bool {
    let token = field.token();
    let text = token.as_str();
    text.len() == 1 || (text.contains(char::is_numeric) && text.split_whitespace().count() <= 2)
}

/// The lines of a record as records of their own: without the quotes that hold several lines together.
fn bare_lines(records: &Records, row: usize, delimiter: u8) -> Records {
    let bare = |field: Field| match memchr::memchr2(b'\n', b'\r', field.raw()) {
        Some(_) => field.value().into_owned(),
        None => field.raw().to_vec(),
    };
    let mut lines = Records::default();
    lines.chunk.text.push(&Vec::from_iter(records.all_fields(row).map(bare)).join(&delimiter));
    lines.chunk.text.push(b"\n");
    split_delimited(&mut lines, delimiter, records.width());
    lines
}

impl Decoder {
    /// Fails on a record that stray quotes have made of several lines.
    pub fn refuse_stray_quotes(
        &mut self,
        records: &Records,
        delimiter: u8,
        deriver: &mut Deriver,
    ) -> Result<(), InputError> {
        let records = records.stored();
        if !(records.quoting && records.spans_lines) {
            return Ok(());
        }
        if records.has_text_after_quotes
            && let Some(row) = (0..records.len()).find(|&row| records.all_fields(row).any(ends_badly))
        {
            return Err(LineError::StrayQuote.at(records.line(row)));
        }
        let row = self.record_of_several_boards(records, delimiter, deriver);
        row.map_or(Ok(()), |row| Err(LineError::QuotedRows.at(records.line(row))))
    }

    /// The first record that is sound CSV, but whose lines would be whole rows with boards without its quotes.
    fn record_of_several_boards(
        &mut self,
        records: &Records,
        delimiter: u8,
        deriver: &mut Deriver,
    ) -> Option<usize> {
        let (chunk, width) = (&records.chunk, records.width());
        // Such a record has the delimiters of a whole row inside its quotes, as few files do.
        if records.is_regular() && records.most_quoted_delimiters + 1 < width {
            return None;
        }
        for row in 0..records.len() {
            let Some(record) = records.span(row, 0..width).map(|record| record.raw()) else { continue };
            if bytecount::count(record, delimiter) < 2 * (width - 1) {
                continue;
            }
            let (mut filled, mut whole, mut start) = (0, 0, 0);
            let ends = memchr::memchr_iter(chunk.line_break, record).chain([record.len()]);
            let lines_of_record = ends.map(|end| &record[std::mem::replace(&mut start, end + 1)..end]);
            for line in lines_of_record.filter(|line| line.len() > 1) {
                filled += 1;
                let is_long = width > 1 || line.len() >= self.game.size().cells();
                whole += usize::from(is_long && bytecount::count(line, delimiter) + 1 == width);
            }
            // Prose over several lines seldom gets past this, and so costs little.
            if whole < 2 || 2 * whole < filled {
                continue;
            }
            let (mut lines, mut decoded) = (bare_lines(records, row, delimiter), Decoded::default());
            deriver.apply(&mut lines);
            self.decode(&lines, &mut decoded);
            // A sentence has a space after its commas, which tells it from rows that have none.
            let column = self.header.stored_column(self.layout.columns[0]);
            let is_spaced = |field: Field| field.raw().starts_with(b" ");
            let are_rows_tight = records
                .field(row, column)
                .is_some_and(|own| !is_spaced(own) && !own.raw().contains(&chunk.line_break));
            let is_row = |&(line, found): &(usize, &RowKind)| match found {
                RowKind::Unreadable(_) | RowKind::Skipped(_) => false,
                _ if are_rows_tight && lines.stored().field(line, column).is_some_and(is_spaced) => false,
                // In a log of moves any line gets a board, so only its move shows that it is a row.
                _ if self.layout.form == Form::Moves => {
                    lines.field(line, self.layout.columns[0]).is_some_and(may_be_move)
                }
                _ => true,
            };
            if decoded.found.iter().enumerate().filter(is_row).count() > 1 {
                return Some(row);
            }
        }
        None
    }
}
