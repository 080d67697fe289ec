//! Rows as text: each record as it came, and the suffix for its answer.

use fearless_simd::{Level, dispatch};

use super::record::{Piece, write_delimited, write_json};
use super::suffix_cache::Suffixes;
use crate::buffer::{Buffer, copy_padded};
use crate::input::{Header, InputError, LineError, Records, Syntax};
use crate::output::{AddedColumns, Rows, Writer};

#[derive(Clone)]
pub(crate) struct TextWriter {
    /// `None` for JSON Lines.
    delimiter: Option<u8>,
    /// Each column's name as the start of a JSON member.
    keys: Vec<String>,
    suffixes: Suffixes,
}

impl TextWriter {
    pub fn new(
        delimiter: Option<u8>,
        header: &Header,
        added: &AddedColumns,
        has_few_rows: bool,
    ) -> TextWriter {
        let keys = if delimiter.is_none() { header.distinct_keys() } else { Vec::new() };
        let keys = keys.into_iter().map(|key| format!("{}:", serde_json::Value::from(key))).collect();
        TextWriter { delimiter, keys, suffixes: Suffixes::new(added, delimiter, has_few_rows) }
    }
}

/// The usual case, and the hot loop: a row and each piece of its suffix are one copy of a fixed size.
/// `lines` gives where each row's own text is in the chunk. Most have up to `OWN` bytes, and up to `LAST` in
/// their last piece.
#[inline(always)]
fn copy<const OWN: usize, const LAST: usize>(
    records: &Records,
    lines: impl Iterator<Item = (usize, usize)> + Clone,
    (pieces, last): (&[Piece], Piece),
    out: &mut Buffer,
) {
    let text = &records.chunk.text;
    let own_bytes = if records.is_repeated() { lines.clone().map(|(_, len)| len).sum() } else { text.len() };
    let added_bytes = last.most_bytes + pieces.iter().map(|piece| piece.most_bytes).sum::<usize>();
    let (text, mut room) = (text.padded(), out.room(own_bytes + added_bytes));
    let room_before = room.len();
    for (index, ((start, len), end)) in lines.zip(last.spans).enumerate() {
        room = copy_padded::<OWN>(room, text, start, len);
        for piece in pieces {
            let span = piece.spans[index];
            room = copy_padded::<32>(room, piece.bytes, span.start as usize, span.len as usize);
        }
        room = copy_padded::<LAST>(room, last.bytes, end.start as usize, end.len as usize);
    }
    let written = room_before - room.len();
    out.advance(written);
}

impl Writer for TextWriter {
    type Product = Buffer;

    fn write(
        &mut self,
        records: &mut Records,
        syntax: Syntax,
        rows: Rows,
        out: &mut Buffer,
    ) -> Result<(), InputError> {
        let all_pieces = self.suffixes.of(records, rows)?;
        let (&last, pieces) = all_pieces.split_last().expect("a piece ends the line");
        let is_verbatim = match (syntax, self.delimiter) {
            (Syntax::Delimited(from), Some(to)) => from == to || records.replace_delimiter(from, to),
            (Syntax::Numpy, Some(to)) => to == b',' || records.replace_delimiter(b',', to),
            _ => false,
        };
        if is_verbatim && records.is_regular() {
            let all = || records.spans(0..records.width());
            // The first rows tell which sizes will do. That only bears on the speed.
            let are_short = records.chunk.text.len() < 31 * records.len()
                && last.spans.iter().take(64).filter(|span| span.len > 32).count() < 3;
            dispatch!(Level::new(), _simd => match (rows.records, pieces) {
                (None, []) if are_short && !records.is_repeated() => copy::<32, 32>(records, all(), (&[], last), out),
                (None, []) => copy::<64, 48>(records, all(), (&[], last), out),
                (None, _) => copy::<64, 48>(records, all(), (pieces, last), out),
                (Some(some), _) => copy::<64, 48>(records, records.spans_of(some), (pieces, last), out),
            });
            return Ok(());
        }
        for (index, row) in rows.record_indices().enumerate() {
            let suffix = (&all_pieces[..], index);
            match self.delimiter {
                Some(delimiter) => write_delimited(out, records, row, delimiter, is_verbatim, suffix),
                None => write_json(out, records, row, &self.keys, suffix)
                    .map_err(|_| LineError::NotUnicode.at(records.line(row)))?,
            }
        }
        Ok(())
    }
}
