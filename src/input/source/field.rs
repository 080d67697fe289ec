//! One field of a row, and its value without the quoting.

use std::borrow::Cow;
use std::ops::Range;

use crate::buffer::Buffer;
use crate::input::Token;

/// The text of a field as it stands in the file.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    /// The field, and at least [`crate::buffer::SLACK`] bytes after it.
    pub padded: &'a [u8],
    pub len: usize,
    pub(super) quoting: bool,
}

impl<'a> Field<'a> {
    /// Some bytes of a buffer, with no quoting.
    #[inline]
    pub fn within(text: &'a Buffer, range: Range<u32>) -> Field<'a> {
        Field { padded: &text.padded()[range.start as usize..], len: range.len(), quoting: false }
    }

    #[inline]
    pub fn raw(self) -> &'a [u8] {
        &self.padded[..self.len]
    }

    /// The field with its quoting undone, as the `csv` crate reads it.
    #[inline]
    pub fn value(self) -> Cow<'a, [u8]> {
        match self.raw() {
            [b'"', rest @ ..] if self.quoting => unquote(rest),
            raw => raw.into(),
        }
    }

    /// A field of under 16 bytes as one number, in which a set bit above the bytes tells the length.
    #[inline]
    pub fn packed(self) -> Option<u128> {
        Field::pack(self.padded, self.len)
    }

    /// The same for the first `len` bytes of `padded`.
    #[inline(always)]
    pub(super) fn pack(padded: &[u8], len: usize) -> Option<u128> {
        if len >= 16 {
            return None;
        }
        let bytes = padded.first_chunk()?;
        // Shifting so wide a number takes longer than looking it up.
        const ENDS: [[u128; 2]; 16] = {
            let (mut ends, mut len) = ([[0; 2]; 16], 0);
            while len < 16 {
                ends[len] = [(1 << (8 * len)) - 1, 1 << (8 * len)];
                len += 1;
            }
            ends
        };
        let [below, end] = ENDS[len];
        Some(u128::from_le_bytes(*bytes) & below | end)
    }

    pub fn token(self) -> Token {
        Token::new(&self.value())
    }

    pub fn is_blank(self) -> bool {
        match self.raw() {
            // Without undoing the quoting of what may be a long text.
            [b'"', rest @ ..]
                if self.quoting && rest.iter().any(|byte| *byte != b'"' && !byte.is_ascii_whitespace()) =>
            {
                false
            }
            _ => self.value().trim_ascii().is_empty(),
        }
    }
}

/// Takes what follows an opening quote.
fn unquote(mut rest: &[u8]) -> Cow<'_, [u8]> {
    let mut value = Vec::new();
    while let Some(quote) = memchr::memchr(b'"', rest) {
        if value.is_empty() && quote + 1 == rest.len() {
            return rest[..quote].into();
        }
        let doubled = rest.get(quote + 1) == Some(&b'"');
        value.extend(&rest[..quote + usize::from(doubled)]);
        rest = &rest[quote + 1 + usize::from(doubled)..];
        if !doubled {
            break;
        }
    }
    value.extend(rest);
    value.into()
}
