//! Finding where records and fields end.

use std::sync::Arc;

use crate::buffer::Buffer;
use crate::input::source::csv;
use crate::input::{InputError, Keys, LineError, Records, Syntax, json};

/// Finds where the last whole record of some text ends.
pub(crate) struct RecordCutter {
    pub syntax: Syntax,
    pub json: json::ArrayState,
}

impl RecordCutter {
    pub fn new(syntax: Syntax) -> RecordCutter {
        RecordCutter { syntax, json: json::ArrayState::default() }
    }

    /// The length of the whole records at the start of `text`, which follows the previous cut.
    /// If `is_last`, a record left open is a fault, given with its offset.
    pub fn cut(&mut self, text: &Buffer, is_last: bool) -> Result<usize, (usize, LineError)> {
        match self.syntax {
            Syntax::Delimited(delimiter) => csv::cut(text, delimiter, is_last),
            Syntax::Table => Ok(text.len()),
            Syntax::JsonLines if is_last => Ok(text.len()),
            Syntax::JsonLines => Ok(memchr::memrchr(b'\n', text.bytes()).map_or(0, |at| at + 1)),
            Syntax::JsonValues => {
                let (before, text) = (self.json, text.bytes());
                self.json.cut(text, is_last).map_err(|fault| before.first_syntax_error(text).unwrap_or(fault))
            }
        }
    }

    /// The likely cut in a `window` that starts anywhere, and the state there. CSV needs no help with
    /// that: a quote opens only at the start of a field, so a reading that starts wrong soon comes right.
    pub fn guess(syntax: Syntax, window: &Buffer) -> Option<(usize, json::ArrayState)> {
        let mut cutter = RecordCutter::new(syntax);
        match syntax {
            Syntax::JsonValues => json::ArrayState::guess(window.bytes()),
            _ => Some((cutter.cut(window, false).ok()?, cutter.json)),
        }
    }
}

/// Splits chunks into records. It holds only scratch space and what all files of a batch share.
pub(crate) struct Splitter {
    keys: Arc<Keys>,
    bounds: Vec<u32>,
}

impl Splitter {
    pub fn new(keys: Arc<Keys>) -> Splitter {
        Splitter { keys, bounds: Vec::new() }
    }

    /// Splits `records.chunk`, which holds whole records.
    pub fn split(&mut self, records: &mut Records, syntax: Syntax) -> Result<(), InputError> {
        match syntax {
            Syntax::Delimited(delimiter) => {
                csv::split(records, delimiter, self.keys.len(), &mut self.bounds);
            }
            Syntax::JsonLines | Syntax::JsonValues => json::split(records, syntax, &self.keys)?,
            Syntax::Table => {}
        }
        Ok(())
    }
}

/// Splits a chunk outside any batch.
pub(crate) fn split_delimited(records: &mut Records, delimiter: u8, width: usize) {
    csv::split(records, delimiter, width, &mut Vec::new());
}
