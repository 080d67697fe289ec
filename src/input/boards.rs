//! Boards from an iterator, as a source like any other. They reach the evaluator as they are, and are
//! spelled only for the output, as a file with the one column `board`.

use std::iter::Chain;

use super::records::Origin;
use super::{CellOrder, Form, Header, InputError, Layout, Marks, Records, Spelling, TableSlice};
use crate::game::{Board, Size};

const COLUMN: &str = "board";

type Boards<'a> = Box<dyn Iterator<Item = Board> + Send + 'a>;

pub(crate) struct BoardList<'a> {
    pub size: Size,
    /// The first boards, from which the solver's workload is judged.
    pub first: Vec<Board>,
    boards: Chain<std::vec::IntoIter<Board>, Boards<'a>>,
    /// How many boards have been handed out, and about how many there are.
    pub taken: u64,
    pub count: u64,
}

impl<'a> BoardList<'a> {
    pub fn new(size: Size, count: u64, mut boards: Boards<'a>) -> BoardList<'a> {
        const FIRST: usize = 1 << 14;
        let first = Vec::from_iter(boards.by_ref().take(FIRST));
        BoardList { size, boards: first.clone().into_iter().chain(boards), first, taken: 0, count }
    }

    pub fn header() -> Header {
        Header::given([COLUMN])
    }

    pub fn layout() -> Layout {
        let marks = Marks::new(&"x".into(), &"o".into(), &".".into());
        Layout { columns: vec![0], form: Form::Text(Spelling::Characters, marks), order: CellOrder::Rows }
    }

    /// The length of a board's line.
    pub fn row_bytes(&self) -> usize {
        self.size.cells() + 1
    }

    /// The next boards, as many as make about `bytes` of text.
    pub fn next_slice(&mut self, bytes: usize) -> Option<Box<dyn TableSlice>> {
        let count = bytes.div_ceil(self.row_bytes());
        let boards = Vec::from_iter(self.boards.by_ref().take(count));
        let slice = BoardSlice { size: self.size, rows_before: self.taken, boards };
        self.taken += slice.rows();
        (slice.rows() > 0).then(|| Box::new(slice) as _)
    }
}

struct BoardSlice {
    size: Size,
    rows_before: u64,
    boards: Vec<Board>,
}

impl TableSlice for BoardSlice {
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
        let line = size.cells() + 1;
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
