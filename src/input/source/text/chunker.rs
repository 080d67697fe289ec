use std::io::{self, Read};

use super::chunks::{Chunk, Cut};
use super::{RecordCutter, Syntax};
use crate::buffer::Buffer;
use crate::input::{InputError, LineError, MAX_RECORD_BYTES};

/// How the records of one text are told apart.
#[derive(Clone, Copy)]
pub(super) struct Cutting {
    pub syntax: Syntax,
    pub line_break: u8,
    /// The most bytes that are held to find the end of one record.
    pub max_record_bytes: usize,
}

/// Cuts a stream into chunks of whole records. Each cut is found from the one before, so it is exact.
pub(crate) struct Chunker<R> {
    pub stream: R,
    cutting: Cutting,
    last: Cut,
    /// From `pending_from` on: text that was read and is not yet in a chunk.
    pending: Buffer,
    pending_from: usize,
    ended: bool,
}

impl<R: Read> Chunker<R> {
    /// For a `stream` that has the text from `start` on.
    pub(super) fn new(stream: R, cutting: Cutting, start: Cut) -> Chunker<R> {
        Chunker { stream, cutting, last: start, pending: Buffer::default(), pending_from: 0, ended: false }
    }

    /// For a stream whose first bytes have been read as `head`, after which it may have `ended`.
    pub(super) fn having_read(self, head: Buffer, ended: bool) -> Chunker<R> {
        Chunker { pending: head, pending_from: self.last.byte as usize, ended, ..self }
    }

    /// Refills `chunk` with about `bytes` of records. Returns false when there are no more.
    pub fn next(&mut self, chunk: &mut Chunk, bytes: usize) -> Result<bool, InputError> {
        let Cutting { syntax, line_break, max_record_bytes } = self.cutting;
        let mut cutter = RecordCutter { syntax, json: self.last.array };
        chunk.start_at(self.last);
        chunk.line_break = line_break;
        chunk.text.clear();
        let mut wanted = bytes;
        loop {
            self.fill(&mut chunk.text, wanted)?;
            let is_last = self.ended && self.pending_from == self.pending.len();
            if is_last && chunk.text.bytes().last().is_some_and(|byte| !b"\r\n".contains(byte)) {
                chunk.text.push(b"\n");
            }
            let cut = cutter.cut(&chunk.text, is_last).map_err(|(at, fault)| fault.at(chunk.line_at(at)))?;
            if cut > 0 || is_last {
                self.put_back(&chunk.text.bytes()[cut..]);
                chunk.text.truncate(cut);
                self.last =
                    Cut { byte: self.last.byte + cut as u64, line: chunk.line_at(cut), array: cutter.json };
                return Ok(cut > 0);
            }
            if wanted > max_record_bytes {
                return Err(match cutter.cut(&chunk.text, true) {
                    Err((at, cause)) if cause != LineError::CutShort => cause.at(chunk.line_at(at)),
                    _ if max_record_bytes > MAX_RECORD_BYTES => InputError::LongDocument,
                    _ => LineError::LongRecord.at(chunk.first_line),
                });
            }
            wanted = (wanted * 2).min(max_record_bytes + "\r\n".len());
        }
    }

    fn fill(&mut self, text: &mut Buffer, wanted: usize) -> io::Result<()> {
        let pending = &self.pending.bytes()[self.pending_from..];
        let taken = pending.len().min(wanted.saturating_sub(text.len()));
        text.push(&pending[..taken]);
        self.pending_from += taken;
        if !self.ended {
            self.ended = !text.fill(&mut self.stream, wanted)?;
        }
        Ok(())
    }

    fn put_back(&mut self, tail: &[u8]) {
        if self.pending_from < self.pending.len() {
            // The whole chunk came from there.
            self.pending_from -= tail.len();
        } else {
            self.pending.clear();
            self.pending.push(tail);
            self.pending_from = 0;
        }
    }

    /// The length of the text up to the end of the last chunk.
    pub fn bytes_cut(&self) -> u64 {
        self.last.byte
    }

    pub(super) fn last_cut(&self) -> Cut {
        self.last
    }

    /// How much text is left, if all of it has been read.
    pub fn remaining(&self) -> Option<usize> {
        self.ended.then(|| self.pending.len() - self.pending_from)
    }
}
