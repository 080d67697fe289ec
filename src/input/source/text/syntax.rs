//! Finding where records and fields end.

use crate::buffer::Buffer;
use crate::input::json::{self, ArrayState, Keys};
use crate::input::source::csv::{self, Scan};
use crate::input::{InputError, LineError, Records};

/// How a file parts its records and fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// CSV as the `csv` crate reads it. A space stands for any run of spaces, and a newline makes
    /// each line one field.
    Delimited(u8),
    /// A JSON object on each line.
    JsonLines,
    /// JSON objects in an array, or one after another, laid out in any way.
    JsonValues,
    /// No text: the columns are already apart.
    Table,
    /// The same for NumPy's arrays, whose rows are spelled as CSV where text is needed.
    Numpy,
}

impl Syntax {
    pub fn is_typed(self) -> bool {
        matches!(self, Syntax::Table | Syntax::Numpy)
    }

    /// The length of the whole records at the start of `text`.
    /// If `is_last`, a record left open is a fault, given with its offset.
    pub fn cut(self, text: &Buffer, is_last: bool) -> Result<usize, (usize, LineError)> {
        self.cut_from(&mut ArrayState::default(), text, is_last)
    }

    /// The same for a text that may start inside a JSON `array`, whose state moves on to the cut.
    pub(super) fn cut_from(
        self,
        array: &mut ArrayState,
        text: &Buffer,
        is_last: bool,
    ) -> Result<usize, (usize, LineError)> {
        match self {
            Syntax::Delimited(delimiter) => Scan::new(text, delimiter, b'\n').cut(text.bytes(), is_last),
            Syntax::Table | Syntax::Numpy => Ok(text.len()),
            Syntax::JsonLines if is_last => Ok(text.len()),
            Syntax::JsonLines => Ok(memchr::memrchr(b'\n', text.bytes()).map_or(0, |at| at + 1)),
            Syntax::JsonValues => {
                let (before, text) = (*array, text.bytes());
                array.cut(text, is_last).map_err(|fault| before.first_syntax_error(text).unwrap_or(fault))
            }
        }
    }

    /// The likely cut in a `window` that starts anywhere, and the state there. CSV needs no help with
    /// that: a quote opens only at the start of a field, so a reading that starts wrong soon comes right.
    pub(super) fn guess_cut(self, window: &Buffer) -> Option<(usize, ArrayState)> {
        match self {
            Syntax::JsonValues => ArrayState::guess(window.bytes()),
            _ => Some((self.cut(window, false).ok()?, ArrayState::default())),
        }
    }

    /// Splits `records.chunk`, which holds whole records, into a field for each of `keys`.
    pub fn split(self, records: &mut Records, keys: &Keys) -> Result<(), InputError> {
        match self {
            Syntax::Delimited(delimiter) => csv::split_delimited(records, delimiter, keys.len()),
            Syntax::JsonLines | Syntax::JsonValues => json::split(records, self, keys)?,
            Syntax::Table | Syntax::Numpy => {}
        }
        Ok(())
    }
}
