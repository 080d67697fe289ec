//! Cuts a plain file into chunks on all threads at once.
//!
//! Only the text before a record says for sure where it starts. So a worker guesses the start from the
//! bytes just before its block, and reads on from there. Then, in the order of the blocks, each guess is
//! held against the end of the chunk before, and a wrong one is read again. The cuts are thus exact.

use std::io::Read;
use std::ops::Range;

use super::chunker::{Chunker, RecordFormat};
use super::chunks::Cut;
use super::file_part::FilePart;
use crate::buffer::Buffer;
use crate::input::{Chunk, InputError};

const MIN_LOOK_BACK: usize = 1024;

/// Stands for the records that end within some bytes of a file.
pub(crate) struct Block {
    text: FilePart,
    format: RecordFormat,
    /// Where the records start, if this is the first block.
    first: Option<Cut>,
    pub bytes: Range<u64>,
    /// How many bytes before the block are looked at to guess the start of its chunk.
    look_back: usize,
}

/// Where a chunk was taken to start, and where it then ends.
pub(crate) struct Guess([Cut; 2]);

impl Block {
    /// All records from `first` on. It has one more byte, for the line end that the last may lack.
    pub(super) fn whole(text: FilePart, format: RecordFormat, first: Cut, row_bytes: usize) -> Block {
        let (bytes, look_back) = (first.byte..text.len() + 1, MIN_LOOK_BACK + 4 * row_bytes);
        Block { text, format, first: Some(first), bytes, look_back }
    }

    pub fn len(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    /// Takes up to `len` bytes off its front, as a block of their own.
    pub fn next(&mut self, len: usize) -> Option<Block> {
        // Looking further back than a block is long would make long records take quadratic time.
        let look_back = self.look_back.min(len.max(MIN_LOOK_BACK));
        let bytes = self.bytes.start..self.bytes.end.min(self.bytes.start + len as u64);
        self.bytes.start = bytes.end;
        let front = Block { text: self.text.clone(), first: self.first.take(), bytes, look_back, ..*self };
        (front.len() > 0).then_some(front)
    }

    /// Fills `chunk` from where it likely starts. An error is ignored, since a wrong guess may have caused it.
    pub fn guess(&self, chunk: &mut Chunk) -> Option<Guess> {
        let start = self.first.or_else(|| self.likely_start(&mut chunk.text))?.counting_from();
        // After a wrong start, an open quote might lead far beyond the block.
        let format = RecordFormat { max_record_bytes: 0, ..self.format };
        Some(Guess([start, self.read(start, format, chunk).ok()?]))
    }

    /// Makes `chunk` start at `last`, the end of the chunk before, and moves that on to its own end.
    pub fn settle(&self, guess: Option<Guess>, last: &mut Cut, chunk: &mut Chunk) -> Result<(), InputError> {
        let start = self.first.unwrap_or(*last);
        *last = match guess {
            Some(Guess([guessed, end])) if guessed == start.counting_from() => {
                chunk.start_at(start);
                start.followed_by(end)
            }
            _ => self.read(start, self.format, chunk)?,
        };
        Ok(())
    }

    fn likely_start(&self, window: &mut Buffer) -> Option<Cut> {
        let from = self.bytes.start.saturating_sub(self.look_back as u64);
        window.clear();
        let mut before = self.text.after(from).take(self.bytes.start - from);
        window.fill(&mut before, self.look_back).ok()?;
        let (offset, array) = self.format.syntax.guess_cut(window).filter(|&(offset, _)| offset > 0)?;
        Some(Cut { byte: from + offset as u64, line: 0, array })
    }

    /// Reads the records from `start` to the last that ends in this block, and returns their end.
    fn read(&self, start: Cut, format: RecordFormat, chunk: &mut Chunk) -> Result<Cut, InputError> {
        let mut chunker = Chunker::new(self.text.after(start.byte), format, start);
        chunk.clear(start);
        // A long record may have taken the chunk before past this block.
        if let Some(wanted @ 1..) = self.bytes.end.checked_sub(start.byte) {
            chunker.next(chunk, wanted as usize)?;
        }
        Ok(chunker.last)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::input::{MAX_RECORD_BYTES, Syntax};

    /// The chunks of a file, or the fault that stops them, and the share of right guesses.
    fn in_blocks(text: &[u8], syntax: Syntax, bytes: usize, look_back: usize) -> (Cuts, f64) {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(text).unwrap();
        let text = FilePart::new(file.into(), 0..text.len() as u64);
        let mut blocks = Block { look_back, ..Block::whole(text, format(syntax), start(), 0) };
        let (mut last, mut guesses) = (Cut::default(), Vec::new());
        let chunks = std::iter::from_fn(|| blocks.next(bytes)).map(|block| {
            let mut chunk = Chunk::default();
            let guess = block.guess(&mut chunk);
            guesses.push(guess.as_ref().is_some_and(|guess| guess.0[0] == last.counting_from()));
            block.settle(guess, &mut last, &mut chunk).map(|()| chunk).map_err(|error| error.to_string())
        });
        (chunks.collect(), guesses.iter().filter(|&&is_right| is_right).count() as f64 / guesses.len() as f64)
    }

    type Cuts = Result<Vec<Chunk>, String>;

    fn start() -> Cut {
        Cut { line: 1, ..Cut::default() }
    }

    fn format(syntax: Syntax) -> RecordFormat {
        RecordFormat { syntax, line_break: b'\n', max_record_bytes: MAX_RECORD_BYTES }
    }

    /// What one thread finds that reads `text` from its start: the end of its whole records, or a fault.
    fn serial_cut(text: &[u8], syntax: Syntax, bytes: usize) -> Result<Cut, String> {
        let mut chunker = Chunker::new(text, format(syntax), start());
        chunker.next(&mut Chunk::default(), bytes).map_err(|error| error.to_string())?;
        Ok(chunker.last)
    }

    #[test]
    fn blocks_are_cut_where_a_serial_reading_cuts() {
        let csv: &[&str] = &["a", "bc", ",", "\n", "\n", "\r\n", "\"", "\"d\ne\",", "\"\""];
        let json: &[&str] =
            &["{\"a\":1},", "{\"b\":[{},{}]},\n", "{\"c\":\"},{\"} ,", "{}][", "{}]{}\n[", " "];
        let (mut random, mut faults) = (fastrand::Rng::with_seed(0), 0);
        for case in 0..3000 {
            let (syntax, pieces, [start, end]) = [
                (Syntax::Delimited(b','), csv, ["", ""]),
                (Syntax::JsonLines, csv, ["", ""]),
                (Syntax::JsonValues, json, ["[", ["{}]", "{}]", "{}", "}"][case / 3 % 4]]),
            ][case % 3];
            let middle =
                String::from_iter((0..random.usize(1..40)).map(|_| pieces[random.usize(..pieces.len())]));
            let text = [start, &middle, end].concat().into_bytes();
            let (chunks, _) = in_blocks(&text, syntax, random.usize(1..30), random.usize(1..40));
            let whole = serial_cut(&text, syntax, text.len() + 1);
            assert_eq!(chunks.as_ref().err(), whole.as_ref().err(), "{middle:?}");
            let (Ok(chunks), mut joined) = (chunks, Vec::new()) else {
                faults += 1;
                continue;
            };
            for chunk in chunks.iter().filter(|chunk| chunk.text.len() > 0) {
                let cut = Cut { byte: chunk.first_byte, line: chunk.first_line, array: chunk.array };
                assert_eq!(cut.byte as usize, joined.len());
                if !joined.is_empty() && joined.len() < text.len() {
                    // A CR at the end is held back until what follows it is known.
                    let before = [&joined[..], &b"x"[..usize::from(joined.ends_with(b"\r"))], b"\0"].concat();
                    assert_eq!(Ok(cut), serial_cut(&before, syntax, before.len() - 1), "{middle:?}");
                }
                joined.extend(chunk.text.bytes());
            }
            assert!(matches!(joined.strip_prefix(&text[..]), Some(b"" | b"\n")), "{middle:?}");
        }
        assert!((300..1500).contains(&faults), "{faults}");
    }

    #[test]
    fn guesses_are_right_on_usual_files() {
        for (syntax, [start, row, end]) in [
            (Syntax::Delimited(b','), ["", "12,xo.......\r\n", ""]),
            (Syntax::Delimited(b','), ["", "12,\"xo.\n...\n...\",\"She said \"\"no\"\",\nand left\"\n", ""]),
            (Syntax::JsonValues, ["[", "\n {\"id\": 1, \"moves\": [{\"id\": 4}, {\"id\": 0}]},", "{}]"]),
            (Syntax::JsonValues, ["", "{\n \"id\": 1\n}\n", ""]),
        ] {
            let text = [start, &row.repeat(5000), end].concat();
            let (chunks, right) = in_blocks(text.as_bytes(), syntax, 1009, 1024);
            assert!(chunks.is_ok() && right > 0.95, "{row:?}: {right}");
        }
    }
}
