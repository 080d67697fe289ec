use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::judge::error::{Error, Location};

/// Text to read, and the name that faults give it.
pub struct Input<'a> {
    name: String,
    pub(crate) reader: Box<dyn Read + 'a>,
}

impl<'a> Input<'a> {
    /// The text that `reader` yields.
    pub fn new(name: impl Into<String>, reader: impl Read + 'a) -> Input<'a> {
        Input { name: name.into(), reader: Box::new(reader) }
    }

    /// The file at `path`, or stdin for `-`.
    pub fn open(path: &Path) -> Result<Input<'a>, Error> {
        if path == "-" {
            return Ok(Input::new("stdin", io::stdin()));
        }
        Ok(Input::new(path.display().to_string(), File::open(path).map_err(Error::at(path))?))
    }

    /// The name, and all of the text.
    pub(crate) fn into_parts(mut self) -> Result<(String, Vec<u8>), Error> {
        let mut bytes = Vec::new();
        self.reader.read_to_end(&mut bytes).map_err(Error::at(&self.name))?;
        Ok((self.name, bytes))
    }

    /// The same text as UTF-8 with no byte order mark.
    pub(crate) fn decoded(self) -> Input<'a> {
        Input::new(
            self.name,
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(self.reader),
        )
    }
}

/// A cursor over a stream, which can look ahead and knows its line and column.
///
/// An I/O error looks like the end of the stream until [`TextCursor::check`] is called.
pub(crate) struct TextCursor<'a> {
    input: Input<'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    is_drained: bool,
    error: Option<io::Error>,
    location: Location,
}

impl<'a> TextCursor<'a> {
    /// The most bytes of a word or a line that are looked at.
    pub const LOOKAHEAD: usize = 256;
    /// The cause of the fault that [`TextCursor::is_at_utf16`] finds.
    pub const UTF16: &'static str = "the file is UTF-16; save it as UTF-8 with no BOM";
    /// Small enough to stay in cache.
    const BUFFER: usize = 64 << 10;

    pub fn new(input: Input<'a>) -> TextCursor<'a> {
        let (buffer, location) = (vec![0; 16 * TextCursor::LOOKAHEAD], Location::START);
        TextCursor { input, buffer, start: 0, end: 0, is_drained: false, error: None, location }
    }

    pub fn name(&self) -> &str {
        &self.input.name
    }

    pub fn location(&self) -> Location {
        self.location
    }

    pub fn check(&mut self) -> Result<(), Error> {
        self.error.take().map_or(Ok(()), |error| Err(Error::at(self.name())(error)))
    }

    /// The bytes ahead: at least `wanted` of them, unless the stream ends first.
    #[inline]
    pub fn peek(&mut self, wanted: usize) -> &[u8] {
        if self.end - self.start < wanted && !self.is_drained {
            self.fill(wanted);
        }
        &self.buffer[self.start..self.end]
    }

    #[cold]
    fn fill(&mut self, wanted: usize) {
        // A small file never pays for the whole buffer.
        let size = if self.end == self.buffer.len() { TextCursor::BUFFER } else { 0 };
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        self.buffer.resize(self.buffer.len().max(size).max(wanted), 0);
        while self.end < wanted && !self.is_drained {
            match self.input.reader.read(&mut self.buffer[self.end..]) {
                Ok(read) => (self.end, self.is_drained) = (self.end + read, read == 0),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.error, self.is_drained) = (Some(error), true),
            }
        }
    }

    /// The bytes ahead, up to [`TextCursor::LOOKAHEAD`], before the first that `ends` them.
    pub fn peek_until(&mut self, ends: impl Fn(&u8) -> bool) -> &[u8] {
        self.peek_within(TextCursor::LOOKAHEAD, ends)
    }

    fn peek_within(&mut self, most: usize, ends: impl Fn(&u8) -> bool) -> &[u8] {
        let ahead = self.peek(most);
        let ahead = &ahead[..ahead.len().min(most)];
        &ahead[..ahead.iter().position(ends).unwrap_or(ahead.len())]
    }

    /// The rest of a line that may hold a list of 64 moves, without the white space at its end.
    pub fn peek_long_line(&mut self) -> &[u8] {
        self.peek_within(32 * TextCursor::LOOKAHEAD, |byte| matches!(byte, b'\n' | b'\r')).trim_ascii_end()
    }

    pub fn peek_word(&mut self) -> &[u8] {
        self.peek_until(u8::is_ascii_whitespace)
    }

    pub fn peek_line(&mut self) -> &[u8] {
        self.peek_until(|byte| matches!(byte, b'\n' | b'\r'))
    }

    pub fn is_at_utf16(&mut self) -> bool {
        matches!(self.peek(2), [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
    }

    pub fn is_at_end(&mut self) -> bool {
        self.peek(1).is_empty()
    }

    pub fn is_at_line_end(&mut self) -> bool {
        matches!(self.peek(1), [] | [b'\n' | b'\r', ..])
    }

    /// Moves over `length` bytes that were peeked at and hold no line end.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        let passed = &self.buffer[self.start..self.start + length];
        self.location.column += passed.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u64;
        self.start += length;
    }

    /// Moves over `length` bytes that were peeked at and make up so many whole `lines`.
    pub fn advance_lines(&mut self, length: usize, lines: u64) {
        self.advance_to(length, Location { line: self.location.line + lines, column: 1 });
    }

    /// Moves over `length` bytes that were peeked at and end at `location`.
    pub fn advance_to(&mut self, length: usize, location: Location) {
        self.start += length;
        self.location = location;
    }

    /// Moves over a line end, if one is next, and returns it.
    pub fn take_line_end(&mut self) -> Option<&'static str> {
        let ahead = self.peek(2);
        let line_end = ["\n", "\r\n", "\r"].into_iter().find(|end| ahead.starts_with(end.as_bytes()))?;
        self.advance_lines(line_end.len(), 1);
        Some(line_end)
    }

    /// Moves to the end of this line.
    pub fn skip_line(&mut self) {
        while let length @ 1.. = self.peek_line().len() {
            self.advance(length);
        }
    }
}
