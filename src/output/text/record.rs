//! One record with its suffix, in the cases that a plain copy doesn't cover.

use std::io;

use crate::buffer::Buffer;
use crate::input::{Records, on_one_line};
use crate::output::rendered::Span;

/// The member of a JSON record that holds what no column does.
const SURPLUS_KEY: &[u8] = b"\"inarow_surplus\":";

/// One piece of the suffix of each of some rows.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// With a [`Buffer`]'s slack.
    pub bytes: &'a [u8],
    pub spans: &'a [Span],
    /// Together the rows have no more bytes than this.
    pub most_bytes: usize,
}

/// The pieces of the suffixes of some rows, and the index of one row among those.
pub type Suffix<'a> = (&'a [Piece<'a>], usize);

#[inline]
fn write_suffix(out: &mut Buffer, (pieces, index): Suffix) {
    for piece in pieces {
        let span = piece.spans[index];
        out.push_padded(&piece.bytes[span.start as usize..], span.len as usize);
    }
}

/// `is_verbatim` tells whether the record's own text is valid with this delimiter.
#[inline]
pub fn write_delimited(
    out: &mut Buffer,
    records: &Records,
    row: usize,
    delimiter: u8,
    is_verbatim: bool,
    suffix: Suffix,
) {
    match records.span(row, 0..records.width()) {
        Some(record) if is_verbatim => {
            out.push_padded(record.padded, record.len);
            let is_missing = |&column: &usize| records.field(row, column).is_none();
            (0..records.width()).rev().take_while(is_missing).for_each(|_| out.push(&[delimiter]));
        }
        _ => write_csv(
            out,
            delimiter,
            records.fields(row).map(|field| field.map(|field| field.value()).unwrap_or_default()),
        ),
    }
    write_suffix(out, suffix);
    for field in records.surplus(row) {
        out.truncate(out.len() - 1);
        out.push(&[delimiter]);
        if is_verbatim {
            out.push(field.raw())
        } else {
            write_csv(out, delimiter, [field.value()].into_iter())
        }
        out.push(b"\n");
    }
}

/// Writes fields with no line end.
#[inline]
pub fn write_csv(out: &mut Buffer, delimiter: u8, values: impl Iterator<Item = impl AsRef<[u8]>>) {
    for (index, value) in values.enumerate() {
        let value = value.as_ref();
        out.push(&[delimiter][..index.min(1)]);
        if value.iter().any(|&byte| byte == delimiter || matches!(byte, b'"' | b'\r' | b'\n')) {
            let room = out.room(2 * value.len() + 2);
            let (_, _, len) = csv_core::quote(value, &mut room[1..], b'"', b'\\', true);
            (room[0], room[len + 1]) = (b'"', b'"');
            out.advance(len + 2);
        } else {
            out.push(value);
        }
    }
}

#[inline]
pub fn write_json_string(out: &mut Buffer, value: &[u8]) -> io::Result<()> {
    Ok(serde_json::to_writer(out, str::from_utf8(value).map_err(io::Error::other)?)?)
}

/// `keys` holds each column's name as the start of a member. Fails on bytes that are not UTF-8.
#[inline]
pub fn write_json(
    out: &mut Buffer,
    records: &Records,
    row: usize,
    keys: &[String],
    suffix: Suffix,
) -> io::Result<()> {
    let (start, mut surplus) = (out.len(), records.surplus(row).peekable());
    if let Some(object) = records.json(row)
        && surplus.peek().is_none()
    {
        out.push(&on_one_line(object[..object.len() - 1].trim_ascii_end()));
    } else {
        out.push(b"{");
        for (key, field) in
            keys.iter().zip(records.fields(row)).filter_map(|(key, field)| Some((key, field?)))
        {
            out.push(&b","[..usize::from(out.len() > start + 1)]);
            out.push(key.as_bytes());
            write_json_string(out, &field.value())?;
        }
        if surplus.peek().is_some() {
            out.push(&b","[..usize::from(out.len() > start + 1)]);
            out.push(SURPLUS_KEY);
            for (index, field) in surplus.enumerate() {
                out.push(if index == 0 { b"[" } else { b"," });
                write_json_string(out, &field.value())?;
            }
            out.push(b"]");
        }
    }
    let is_empty = out.len() == start + 1;
    write_suffix(out, suffix);
    if is_empty && out.bytes()[start + 1] == b',' {
        out.bytes_mut().copy_within(start + 2.., start + 1);
        out.truncate(out.len() - 1);
    }
    Ok(())
}
