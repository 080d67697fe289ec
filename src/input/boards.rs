//! Listed boards, as a source like any other. They reach the evaluator as they are, and are
//! spelled only for the output, as a file with the one column `board`.

use super::records::Origin;
use super::{CellOrder, Cut, Form, Header, InputError, Layout, Marks, Records, Spelling, TableSlice};
use crate::game::{Board, Enumeration, Size};

const COLUMN: &str = "board";

/// How many of the first boards are looked at to estimate the solver's workload.
const FIRST: usize = 1 << 14;

pub(crate) struct BoardList {
    pub size: Size,
    held: std::vec::IntoIter<Board>,
    /// The boards after those that are held.
    rest: Option<Box<Enumeration>>,
    /// About how many boards there are.
    pub count: u64,
}

impl BoardList {
    pub fn new(size: Size, count: u64, mut held: Vec<Board>, mut rest: Option<Enumeration>) -> BoardList {
        held.extend(rest.iter_mut().flatten().take(FIRST));
        BoardList { size, held: held.into_iter(), rest: rest.map(Box::new), count }
    }

    pub fn first(&self) -> &[Board] {
        &self.held.as_slice()[..FIRST.min(self.held.len())]
    }

    pub fn header() -> Header {
        Header::given([COLUMN])
    }

    pub fn layout() -> Layout {
        let marks = Marks::new(&"x".into(), &"o".into(), &".".into());
        Layout { columns: vec![0], form: Form::Text(Spelling::Characters, marks), order: CellOrder::Rows }
    }

    /// About how long its text would be.
    pub fn bytes(&self) -> u64 {
        self.count.saturating_mul(line_bytes(self.size) as u64)
    }

    /// The next boards, as many as make about `bytes` of text.
    pub fn next(&mut self, bytes: usize) -> Option<BoardPart> {
        let count = bytes.div_ceil(line_bytes(self.size));
        let held = Vec::from_iter(self.held.by_ref().take(count));
        let rest = if held.is_empty() { Some(self.rest.as_mut()?.split_off(count)?.into()) } else { None };
        Some(BoardPart { size: self.size, boards: held, rest, rows_before: 0 })
    }
}

fn line_bytes(size: Size) -> usize {
    size.cells() + 1
}

/// Some neighbouring boards of a list, which may not have been found yet.
pub(crate) struct BoardPart {
    size: Size,
    boards: Vec<Board>,
    rest: Option<Box<Enumeration>>,
    rows_before: u64,
}

impl BoardPart {
    /// Finds all its boards.
    pub fn list(mut self) -> BoardPart {
        self.boards.extend(self.rest.take().into_iter().flatten());
        self
    }

    /// Numbers the rows from `last`, and moves that past them. Returns the length of their text.
    pub fn settle(&mut self, last: &mut Cut) -> u64 {
        self.rows_before = last.line;
        last.line += self.rows();
        self.rows() * line_bytes(self.size) as u64
    }
}

impl TableSlice for BoardPart {
    fn rows(&self) -> u64 {
        self.boards.len() as u64
    }

    fn next(&mut self, records: &mut Records) -> Result<bool, InputError> {
        if self.boards.is_empty() {
            return Ok(false);
        }
        records.set_boards(self.size, self.rows_before, std::mem::take(&mut self.boards));
        Ok(true)
    }
}

impl Records {
    /// How many boards of their list come before these.
    pub fn boards_before(&self) -> usize {
        (self.chunk.first_line - 2) as usize
    }

    /// Makes a row of each board, placed as if it stood in a file below the header and `rows_before` others.
    pub fn set_boards(&mut self, size: Size, rows_before: u64, boards: Vec<Board>) {
        self.clear(1);
        let line = line_bytes(size);
        let room = self.chunk.text.room(boards.len() * line);
        for (text, board) in room.chunks_exact_mut(line).zip(&boards) {
            text.iter_mut().zip(board.symbols(size)).for_each(|(byte, symbol)| *byte = symbol);
            text[line - 1] = b'\n';
        }
        self.chunk.text.advance(boards.len() * line);
        self.chunk.first_byte = COLUMN.len() as u64 + 1 + rows_before * line as u64;
        (self.chunk.first_line, self.chunk.line_break) = (2 + rows_before, b'\n');
        self.bounds.extend((0..=boards.len()).map(|row| (row * line) as u32));
        (self.rows, self.stride, self.origin) = (boards.len(), 1, Origin::Chunk);
        (self.regular, self.has_boards, self.boards) = (true, true, boards);
    }
}
