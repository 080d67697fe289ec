//! What stands between the records of a JSON file that is not JSON Lines. Such a file is one or more
//! arrays of records, or objects one after another.

use super::valid::{locate, validate};
use super::walk::{TooDeep, value_end};
use crate::input::LineError;

pub const NO_RECORD: &str = "expected a record, which starts with `{`";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum LastToken {
    /// No array is open.
    #[default]
    Outside,
    /// An opening bracket or a comma.
    Separator,
    Record,
}

/// How far such a file has been read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ArrayState {
    last: LastToken,
    /// The records met in the open array.
    items: usize,
    /// Whether `items` counts from the opening bracket, and not from a guessed cut.
    is_from_bracket: bool,
}

fn bad<T>(at: usize, what: &str) -> Result<T, (usize, LineError)> {
    Err((at, LineError::Json(what.to_owned())))
}

impl ArrayState {
    /// The start of the first record from offset `from` on, which then counts as read.
    #[inline]
    pub fn next_record(&mut self, text: &[u8], from: usize) -> Result<Option<usize>, (usize, LineError)> {
        for (at, &byte) in (from..).zip(&text[from..]).filter(|(_, byte)| !byte.is_ascii_whitespace()) {
            match (self.last, byte) {
                (LastToken::Outside, b'{') => return Ok(Some(at)),
                (LastToken::Outside, b'[') => {
                    *self = ArrayState { last: LastToken::Separator, items: 0, is_from_bracket: true }
                }
                (LastToken::Record, b',') => self.last = LastToken::Separator,
                (LastToken::Record | LastToken::Separator, b']') => self.last = LastToken::Outside,
                (LastToken::Record, _) => return bad(at, "expected `,` or `]` after a record"),
                (LastToken::Outside, _) | (_, b',' | b'}') => return bad(at, NO_RECORD),
                (LastToken::Separator, _) => {
                    (self.last, self.items) = (LastToken::Record, self.items + 1);
                    return Ok(Some(at));
                }
            }
        }
        Ok(None)
    }

    /// The index of the last record, if it is in an array.
    pub fn index(self) -> Option<usize> {
        (self.last == LastToken::Record).then(|| self.items - 1)
    }

    /// The same state, with records counted from here on.
    pub fn counting_from(self) -> ArrayState {
        ArrayState { last: self.last, ..ArrayState::default() }
    }

    /// A `later` state that counts [from](ArrayState::counting_from) this one, with the whole count.
    pub fn followed_by(self, later: ArrayState) -> ArrayState {
        let items = self.items + later.items;
        if later.is_from_bracket { later } else { ArrayState { last: later.last, items, ..self } }
    }

    /// The likely cut in a `text` that starts anywhere, and the state there. It takes each `{` after another
    /// value for the start of a record. A nested one leads to an error at its record's `}`, and is passed over.
    pub fn guess(text: &[u8]) -> Option<(usize, ArrayState)> {
        let mut from = 0;
        loop {
            let start = from + memchr::memchr(b'{', text.get(from..)?)?;
            from = start + 1;
            let last = match text[..start].trim_ascii_end().last() {
                Some(b',') => LastToken::Separator,
                Some(b'}') => LastToken::Outside,
                _ => continue,
            };
            let mut state = ArrayState { last, ..ArrayState::default() };
            match state.cut(&text[start..], false) {
                Ok(cut) => return Some((start + cut, state)),
                Err((at, _)) => from += at,
            }
        }
    }

    /// Reads the whole records at the start of `text`, and returns their length.
    pub fn cut(&mut self, text: &[u8], is_last: bool) -> Result<usize, (usize, LineError)> {
        let (mut state, mut cut) = (*self, 0);
        while let Some(start) = state.next_record(text, cut)? {
            match value_end(text, start).map_err(|TooDeep(at)| (at, LineError::DeepNesting))? {
                Some(end) => (cut, *self) = (end, state),
                None if is_last => return Err((start, LineError::CutShort)),
                None => return Ok(cut),
            }
        }
        if is_last && state.last != LastToken::Outside {
            return Err((text.trim_ascii_end().len(), LineError::CutShort));
        }
        *self = state;
        Ok(text.len())
    }

    /// The first syntax error in the records of `text`. [`ArrayState::cut`] goes by quotes and brackets alone,
    /// so it notices that one is missing only much later.
    #[cold]
    pub fn first_syntax_error(mut self, text: &[u8]) -> Option<(usize, LineError)> {
        let mut end = 0;
        while let Some(start) = self.next_record(text, end).ok()? {
            let found = value_end(text, start).unwrap_or_else(|TooDeep(at)| Some(at));
            // The text may stop in the middle of a word or a character, which is no fault of the record.
            let last_sign = || text.iter().rposition(|byte| b",:[]{}\"".contains(byte)).map(|at| at + 1);
            end = found.or_else(last_sign).filter(|&end| end > start)?;
            match validate(String::from_utf8_lossy(&text[start..end]).as_bytes()) {
                Ok(()) => {}
                Err(error) if error.is_syntax() => {
                    let (at, fault) = locate(&error, &text[start..end]);
                    return Some((start + at, fault));
                }
                Err(_) => break,
            }
        }
        None
    }
}
