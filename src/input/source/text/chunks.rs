//! Pieces of a text that hold whole records.

use crate::buffer::Buffer;
use crate::input::json::ArrayState;
use crate::input::source::csv::Scan;

/// Whole records, not yet split.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chunk {
    pub text: Buffer,
    pub first_line: u64,
    /// The bytes of text before it.
    pub first_byte: u64,
    /// The byte that lines are counted by: CR in a file that has no LF.
    pub line_break: u8,
    /// Where it starts in an array of JSON records.
    pub array: ArrayState,
    /// What was found in CSV while it was cut, until splitting takes that.
    pub scan: Option<Scan>,
}

/// A place between two records.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cut {
    pub byte: u64,
    pub line: u64,
    pub array: ArrayState,
}

impl Cut {
    /// The same place, with lines and records counted from it on.
    pub fn counting_from(self) -> Cut {
        Cut { line: 0, array: self.array.counting_from(), ..self }
    }

    /// A `later` place whose counts are [from](Cut::counting_from) this one, with the whole counts.
    pub fn followed_by(self, later: Cut) -> Cut {
        Cut { line: self.line + later.line, array: self.array.followed_by(later.array), ..later }
    }
}

impl Chunk {
    /// Leaves it empty, at `cut`.
    pub fn clear(&mut self, cut: Cut) {
        self.text.clear();
        self.scan = None;
        self.start_at(cut);
    }

    pub fn start_at(&mut self, cut: Cut) {
        (self.first_byte, self.first_line, self.array) = (cut.byte, cut.line, cut.array);
    }

    /// The line on which the byte at `offset` stands.
    pub fn line_at(&self, offset: usize) -> u64 {
        self.first_line + self.breaks_in(0..offset)
    }

    /// A copy of what follows `offset`.
    pub fn after(&self, offset: usize) -> Chunk {
        let mut text = Buffer::default();
        text.push(&self.text.bytes()[offset..]);
        let (first_line, first_byte) = (self.line_at(offset), self.first_byte + offset as u64);
        Chunk { text, first_line, first_byte, scan: None, ..*self }
    }

    pub fn breaks_in(&self, range: std::ops::Range<usize>) -> u64 {
        bytecount::count(&self.text.bytes()[range], self.line_break) as u64
    }
}
