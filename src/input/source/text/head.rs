//! The start of a text, which is read ahead to find its layout.

use std::io::{self, Read};

use super::chunker::{Chunker, RecordFormat};
use super::chunks::Cut;
use crate::input::{Block, Chunk, PrintedGrids, RowPath, Syntax, TextStream, arff};

/// The records after the head. A stream is cut in order, and a plain file by all threads at once.
pub(crate) enum TextRecords<'a> {
    Stream(Chunker<TextStream<'a>>),
    File(Block),
}

/// The start of a stream, from which its layout is worked out.
pub(crate) struct Head<'a> {
    stream: TextStream<'a>,
    pub chunk: Chunk,
    /// Whether this is all there is.
    pub complete: bool,
    is_arff: bool,
    /// The most bytes that are held to find the end of one record.
    pub max_record_bytes: usize,
    /// The sheet or the arrays that the text was made from, if the file has several.
    pub path: Option<RowPath>,
}

impl<'a> Head<'a> {
    pub fn new(stream: TextStream<'a>, max_record_bytes: usize) -> Head<'a> {
        Head {
            stream,
            chunk: Chunk { first_line: 1, ..Chunk::default() },
            complete: false,
            is_arff: false,
            max_record_bytes,
            path: None,
        }
    }

    /// Reads on until there are `bytes` of text.
    pub fn extend(&mut self, bytes: usize) -> io::Result<()> {
        if self.complete {
            return Ok(());
        }
        self.complete = !self.chunk.text.fill(&mut self.stream, bytes)?;
        if !self.is_arff && arff::preamble(self.chunk.text.bytes()).is_some() {
            self.is_arff = true;
            self.stream.rewrite(std::mem::take(&mut self.chunk.text), arff::next_lines_as_csv);
            self.complete = false;
            return self.extend(bytes);
        }
        let count = |byte| bytecount::count(self.chunk.text.bytes(), byte);
        self.chunk.line_break = if count(b'\r') > 2 * count(b'\n') { b'\r' } else { b'\n' };
        if self.complete && self.chunk.text.bytes().last() != Some(&self.chunk.line_break) {
            self.chunk.text.push(&[self.chunk.line_break]);
        }
        Ok(())
    }

    /// Starts again, and reads the text as CSV that has a row for each of its `grids`.
    pub fn join_grids(&mut self, grids: PrintedGrids) {
        self.stream.rewrite(std::mem::take(&mut self.chunk.text), move |text| grids.next_as_csv(text));
        // The header is not in the file, so it is line 0.
        self.stream.unread(b"board\n".into());
        (self.stream.is_csv, self.chunk.first_line, self.complete) = (true, 0, false);
    }

    /// A head with the text that this one has read, to try something on.
    pub fn copy(&self) -> Head<'static> {
        Head::new(TextStream::plain(io::Cursor::new(self.chunk.text.bytes().to_vec())), self.max_record_bytes)
    }

    /// The delimiter, if the text was made from another format.
    pub fn delimiter(&self) -> Option<u8> {
        self.stream.is_csv.then_some(b',')
    }

    /// About `lines` whole lines from `places` places along the rest of a plain file, and how many
    /// lines they stand for. It takes each line for a record, so it leaves out those with an open quote.
    pub fn probe(&self, places: u64, lines: usize) -> Option<(Chunk, u64)> {
        let read = self.chunk.text.len() as u64;
        if self.complete {
            return None;
        }
        let file = self.stream.file.as_ref()?.after(read);
        let (rest, line_bytes) = (file.len(), read / self.chunk.line_at(read as usize));
        let (each, mut probes) =
            (lines.div_ceil(places as usize), Chunk { line_break: b'\n', ..Chunk::default() });
        let mut block = vec![0; 2 * (each + 1) * (line_bytes as usize + 16)];
        for place in 0..places {
            let count = file.after(rest * (2 * place + 1) / (2 * places)).read(&mut block).ok()?;
            let is_whole =
                |line: &&[u8]| line.ends_with(b"\n") && bytecount::count(line, b'"').is_multiple_of(2);
            // The first line is cut.
            for line in
                block[..count].split_inclusive(|&byte| byte == b'\n').skip(1).take(each).filter(is_whole)
            {
                probes.text.push(line);
            }
        }
        (probes.text.len() > 0).then_some((probes, rest / line_bytes.max(1)))
    }

    /// Goes on to read the records that start at `offset`, which have about `row_bytes` each.
    pub fn into_records(mut self, syntax: Syntax, offset: usize, row_bytes: usize) -> TextRecords<'a> {
        let format = RecordFormat {
            syntax,
            line_break: self.chunk.line_break,
            max_record_bytes: self.max_record_bytes,
        };
        let start = Cut { byte: offset as u64, line: self.chunk.line_at(offset), ..Cut::default() };
        if self.complete {
            self.stream.close();
        }
        match self.stream.file.take() {
            Some(file) => TextRecords::File(Block::whole(file, format, start, row_bytes)),
            None => TextRecords::Stream(Chunker {
                pending: self.chunk.text.bytes()[offset..].to_vec().into(),
                ended: self.complete,
                ..Chunker::new(self.stream, format, start)
            }),
        }
    }
}
