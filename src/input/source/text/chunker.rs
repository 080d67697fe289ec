//! Cuts a stream into chunks, one after another.

use std::collections::VecDeque;
use std::io::Read;

use super::Syntax;
use super::chunks::{Chunk, Cut};
use crate::input::source::csv::Scan;
use crate::input::{InputError, LineError, MAX_RECORD_BYTES};

/// How the records of one text are told apart.
#[derive(Clone, Copy)]
pub(super) struct RecordFormat {
    pub syntax: Syntax,
    pub line_break: u8,
    /// The most bytes that are held to find the end of one record.
    pub max_record_bytes: usize,
}

/// Cuts a stream into chunks of whole records. Each cut is found from the one before, so it is exact.
pub(crate) struct Chunker<R> {
    pub stream: R,
    pub(super) format: RecordFormat,
    /// The end of the last chunk.
    pub(super) last: Cut,
    /// Text that was read and is not yet in a chunk.
    pub(super) pending: VecDeque<u8>,
    /// Whether `stream` has no more.
    pub(super) ended: bool,
}

impl<R: Read> Chunker<R> {
    /// For a `stream` that has the text from `start` on.
    pub(super) fn new(stream: R, format: RecordFormat, start: Cut) -> Chunker<R> {
        Chunker { stream, format, last: start, pending: VecDeque::new(), ended: false }
    }

    /// Refills `chunk` with about `bytes` of records. Returns false when there are no more.
    pub fn next(&mut self, chunk: &mut Chunk, bytes: usize) -> Result<bool, InputError> {
        let RecordFormat { syntax, line_break, max_record_bytes } = self.format;
        let mut array = self.last.array;
        chunk.clear(self.last);
        chunk.line_break = line_break;
        let mut wanted = bytes;
        loop {
            if !chunk.text.fill(&mut self.pending, wanted)? && !self.ended {
                self.ended = !chunk.text.fill(&mut self.stream, wanted)?;
            }
            let is_last = self.ended && self.pending.is_empty();
            if is_last && chunk.text.bytes().last().is_some_and(|byte| !b"\r\n".contains(byte)) {
                chunk.text.push(b"\n");
            }
            let cut = match syntax {
                Syntax::Delimited(delimiter) => {
                    let scan = chunk.scan.insert(Scan::new(&chunk.text, delimiter, line_break));
                    scan.cut(chunk.text.bytes(), is_last)
                }
                _ => syntax.cut_from(&mut array, &chunk.text, is_last),
            };
            let cut = cut.map_err(|(at, fault)| fault.at(chunk.line_at(at)))?;
            if cut > 0 || is_last {
                let tail = &chunk.text.bytes()[cut..];
                self.pending.extend(tail);
                self.pending.rotate_right(tail.len());
                let line = match &chunk.scan {
                    Some(scan) => {
                        chunk.first_line + scan.line_breaks - chunk.breaks_in(cut..chunk.text.len())
                    }
                    None => chunk.line_at(cut),
                };
                chunk.text.truncate(cut);
                self.last = Cut { byte: self.last.byte + cut as u64, line, array };
                return Ok(cut > 0);
            }
            if wanted > max_record_bytes {
                return Err(match syntax.cut_from(&mut array, &chunk.text, true) {
                    Err((at, cause)) if cause != LineError::CutShort => cause.at(chunk.line_at(at)),
                    _ if max_record_bytes > MAX_RECORD_BYTES => InputError::LongDocument,
                    _ => LineError::LongRecord.at(chunk.first_line),
                });
            }
            wanted = (wanted * 2).min(max_record_bytes + "\r\n".len());
        }
    }

    /// The length of the text up to the end of the last chunk.
    pub fn bytes_cut(&self) -> u64 {
        self.last.byte
    }

    /// How much text is left, if all of it has been read.
    pub fn remaining(&self) -> Option<usize> {
        self.ended.then_some(self.pending.len())
    }
}
