//! The values of an array as fields of CSV, for the output and for columns that are no typed boards.

use std::io;

use npyz::TypeChar;

use super::array::Array;
use crate::buffer::Buffer;

/// A number's bits, and its text with a comma.
#[derive(Clone, Copy, Default)]
struct Spelled {
    bits: u64,
    len: usize,
    text: [u8; SPELLED_BYTES],
}

const SPELLED_BYTES: usize = 16;
/// How many values get their room in the text at once.
const RUN: usize = 256;

pub struct Speller<'a> {
    array: &'a Array,
    has_strings: bool,
    /// Whether it makes the only column. A blank field then has quotes, which tell it from an empty line.
    is_alone: bool,
    /// Whether a string of plain letters is written as the low bytes of its code points.
    copies_letters: bool,
    /// Cells have few values, and formatting one takes far longer than looking it up.
    recent: [Spelled; 64],
}

fn needs_quotes(byte: u8) -> bool {
    matches!(byte, b',' | b'"' | b'\r' | b'\n')
}

impl Speller<'_> {
    pub fn new(array: &Array, is_alone: bool) -> Speller<'_> {
        let header = &array.header;
        let copies_letters = header.native_kind() == Some(TypeChar::UnicodeStr) && !header.is_nested();
        let recent = [Spelled::default(); 64];
        Speller { array, has_strings: header.has_strings(), is_alone, copies_letters, recent }
    }

    /// Appends the fields of whole rows, each with a comma, and where each ends.
    #[inline]
    pub fn rows(&mut self, values: &[u8], text: &mut Buffer, bounds: &mut Vec<u32>) -> io::Result<()> {
        let (header, before) = (&self.array.header, bounds.len());
        if !header.is_nested() && !self.has_strings {
            bounds.resize(before + values.len() / header.width, 0);
            let ends = &mut bounds[before..];
            return self.values(values, text, move |index, end| ends[index] = end as u32);
        }
        for field in values.chunks_exact(header.items / header.columns() * header.width) {
            let start = text.len();
            if !self.has_strings && header.items > 1 {
                text.push(b"\"");
                self.field(field, text)?;
                text.push(b"\"");
            } else if !(self.copies_letters && copy_letters(field, text)) {
                self.field(field, text)?;
                quote(text, start);
            }
            if text.len() == start && self.is_alone {
                text.push(b"\"\"");
            }
            text.push(b",");
            bounds.push(text.len() as u32);
        }
        Ok(())
    }

    /// Appends one field, without CSV's quotes.
    pub fn field(&mut self, values: &[u8], text: &mut Buffer) -> io::Result<()> {
        let header = &self.array.header;
        if header.is_nested() {
            self.list(values, &header.shape, text)
        } else {
            (self.array.format)(values, text)
        }
    }

    fn list(&mut self, values: &[u8], shape: &[usize], text: &mut Buffer) -> io::Result<()> {
        text.push(b"[");
        if let [len, inner @ ..] = shape
            && !inner.is_empty()
        {
            let size = values.len() / len;
            for index in 0..*len {
                self.list(&values[index * size..][..size], inner, text)?;
                text.push(b",");
            }
        } else {
            self.values(values, text, |_, _| {})?;
        }
        text.truncate(text.len() - 1);
        text.push(b"]");
        Ok(())
    }

    /// Appends each value with a comma, and tells its index and where it `ended`.
    #[inline(always)]
    fn values(
        &mut self,
        values: &[u8],
        text: &mut Buffer,
        ended: impl FnMut(usize, usize),
    ) -> io::Result<()> {
        match self.array.header.width {
            1 => self.short_values::<1>(values, text, ended),
            2 => self.short_values::<2>(values, text, ended),
            4 => self.short_values::<4>(values, text, ended),
            8 => self.short_values::<8>(values, text, ended),
            // Only strings have other widths, and only those in lists come here.
            width => values.chunks(width).try_for_each(|value| self.format(value, text).map(drop)),
        }
    }

    #[inline(always)]
    fn short_values<const WIDTH: usize>(
        &mut self,
        values: &[u8],
        text: &mut Buffer,
        mut ended: impl FnMut(usize, usize),
    ) -> io::Result<()> {
        let (values, mut index) = (values.as_chunks::<WIDTH>().0, 0);
        while index < values.len() {
            // This loop has no call, so that it keeps its place in registers.
            let (start, room, mut len) = (text.len(), text.room(RUN * SPELLED_BYTES), 0);
            for value in &values[index..values.len().min(index + RUN)] {
                let (bits, slot) = bits_and_slot(value);
                let known = &self.recent[slot];
                if known.bits != bits || known.len == 0 {
                    break;
                }
                room[len..len + SPELLED_BYTES].copy_from_slice(&known.text);
                len += known.len;
                ended(index, start + len);
                index += 1;
            }
            text.advance(len);
            if let Some(value) = values.get(index) {
                let (bits, slot) = bits_and_slot(value);
                self.recent[slot] = Spelled { bits, ..self.format(value, text)? };
                ended(index, text.len());
                index += 1;
            }
        }
        Ok(())
    }

    /// Appends a value and a comma. Returns that text, or none if it is long.
    #[cold]
    fn format(&self, value: &[u8], text: &mut Buffer) -> io::Result<Spelled> {
        let (start, mut spelled) = (text.len(), Spelled::default());
        (self.array.format)(value, text)?;
        text.push(b",");
        if let Some(room) = spelled.text.get_mut(..text.len() - start) {
            room.copy_from_slice(&text.bytes()[start..]);
            spelled.len = room.len();
        }
        Ok(spelled)
    }
}

#[inline(always)]
fn bits_and_slot<const WIDTH: usize>(value: &[u8; WIDTH]) -> (u64, usize) {
    let mut bits = [0; 8];
    bits[..WIDTH].copy_from_slice(value);
    let bits = u64::from_le_bytes(bits);
    // The bits of small floats differ at the top, and those of small integers at the bottom.
    (bits, ((bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as usize)
}

/// Appends a string of UTF-32, unless it has more than ASCII that needs no quotes. Zeros pad it.
#[inline]
fn copy_letters(value: &[u8], text: &mut Buffer) -> bool {
    let letters = value.as_chunks().0.iter().map(|&letter| u32::from_ne_bytes(letter));
    let (len, mut are_plain) =
        (letters.clone().rposition(|letter| letter != 0).map_or(0, |last| last + 1), true);
    for (letter, byte) in letters.zip(&mut text.room(len)[..len]) {
        *byte = letter as u8;
        are_plain &= (letter < 128) & !needs_quotes(*byte);
    }
    text.advance(if are_plain { len } else { 0 });
    are_plain
}

/// Puts what follows `start` in quotes, if CSV needs them.
fn quote(text: &mut Buffer, start: usize) {
    if text.bytes()[start..].iter().copied().any(needs_quotes) {
        let value = String::from_utf8_lossy(&text.bytes()[start..]).replace('"', "\"\"");
        text.truncate(start);
        text.push(format!("\"{value}\"").as_bytes());
    }
}
