//! Steps over JSON values by their quotes and brackets alone. It checks nothing, so on text that is not
//! valid JSON it finds some of the values or none.

use std::borrow::Cow;

use crate::input::MAX_NESTING;

/// A member of an object, or an item of a list, as written.
#[derive(Clone, Copy)]
pub struct Child<'a> {
    /// The key in its quotes.
    pub name: Option<&'a [u8]>,
    pub value: &'a [u8],
}

/// The offset of a bracket that opens more levels than the limit.
pub struct TooDeep(pub usize);

/// The offset of the first byte from `at` on that is a quote, a backslash or not printable ASCII.
#[inline]
pub fn plain_end(text: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    // Eight bytes at a time: subtracting sets the top bit of each byte that is too small.
    while let Some(bytes) = text.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*bytes);
        let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
        let special = (word | word.wrapping_sub(ONES * 0x20) | equal(b'"') | equal(b'\\')) & (ONES << 7);
        if special != 0 {
            return at + special.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + text
        .iter()
        .skip(at)
        .take_while(|byte| matches!(byte, b' '..=0x7f) && !b"\"\\".contains(byte))
        .count()
}

/// The end of the string whose content starts at `at`.
#[inline]
pub fn string_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = plain_end(text, at);
        match text.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// The end of the value that starts at `at`, or `None` if the text ends first.
#[inline]
pub fn value_end(text: &[u8], mut at: usize) -> Result<Option<usize>, TooDeep> {
    if !matches!(text[at], b'"' | b'[' | b'{') {
        let len = text[at + 1..].iter().position(|byte| matches!(byte, b',' | b']' | b'}' | ..=b' '));
        return Ok(len.map(|len| at + 1 + len));
    }
    let mut depth = 0;
    while let Some(byte) = text.get(at) {
        at += 1;
        match byte {
            b'"' => match string_end(text, at) {
                Some(end) => at = end,
                None => break,
            },
            b'[' | b'{' if depth == MAX_NESTING => return Err(TooDeep(at - 1)),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

pub fn is_object(value: &[u8]) -> bool {
    value.starts_with(b"{")
}

/// Whether it is an object or a list.
pub fn is_container(value: &[u8]) -> bool {
    matches!(value, [b'{' | b'[', ..])
}

/// What an object or a list holds. Any other value holds nothing.
#[inline]
pub fn children(value: &[u8]) -> impl Iterator<Item = Child<'_>> {
    let mut at = if is_container(value) { 1 } else { value.len() };
    let mut next = move || {
        let start = at + value[at..].iter().position(|byte| !matches!(byte, b',' | b':' | ..=b' '))?;
        if matches!(value[start], b']' | b'}') {
            return None;
        }
        at = value_end(value, start).ok()??;
        Some(&value[start..at])
    };
    std::iter::from_fn(move || {
        let name = if is_object(value) { Some(next()?) } else { None };
        Some(Child { name, value: next()? })
    })
}

impl Child<'_> {
    #[inline]
    pub fn is_named(self, key: &str) -> bool {
        self.name.is_some_and(|name| *text_of(name) == *key.as_bytes())
    }

    /// The key, or nothing for an item of a list.
    pub fn key(self) -> String {
        String::from_utf8_lossy(&text_of(self.name.unwrap_or_default())).into()
    }
}

/// Where `part`, which is a slice of `text`, stands in it.
pub fn range_in(text: &[u8], part: &[u8]) -> std::ops::Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// A JSON value as a field: a string's content, nothing for null, and anything else as written.
#[inline]
pub fn text_of(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        b"null" => Cow::Borrowed(b""),
        [b'"', content @ .., b'"'] if !content.contains(&b'\\') => content.into(),
        [b'"', ..] => {
            serde_json::from_slice::<String>(value).map_or(value.into(), |text| text.into_bytes().into())
        }
        _ => value.into(),
    }
}
