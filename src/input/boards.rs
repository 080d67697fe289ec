//! Boards from an iterator, as a source like any other.

use std::io::{self, Read};

use super::{Marks, ReadOptions, Source};
use crate::game::{Board, Size};

/// Spells boards as a file with one column, `board`.
struct Spelled<I> {
    boards: I,
    size: Size,
    /// What a read had no room for.
    rest: Vec<u8>,
}

impl<I: Iterator<Item = Board>> Read for Spelled<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let line = self.size.cells() + 1;
        if self.rest.is_empty() && buffer.len() < line {
            self.rest.extend(
                self.boards.next().into_iter().flat_map(|board| board.symbols(self.size).chain(*b"\n")),
            );
        }
        if !self.rest.is_empty() {
            let count = (&self.rest[..]).read(buffer)?;
            self.rest.drain(..count);
            return Ok(count);
        }
        let mut count = 0;
        for (text, board) in buffer.chunks_exact_mut(line).zip(&mut self.boards) {
            text.iter_mut().zip(board.symbols(self.size)).for_each(|(byte, symbol)| *byte = symbol);
            text[line - 1] = b'\n';
            count += line;
        }
        Ok(count)
    }
}

impl<'a> Source<'a> {
    /// About `count` boards, as rows with one column, `board`. Read them with [`ReadOptions::for_boards`].
    pub fn boards(
        name: &str,
        size: Size,
        count: u64,
        boards: impl Iterator<Item = Board> + Send + 'a,
    ) -> Source<'a> {
        let spelled = Spelled { boards, size, rest: b"board\n".to_vec() };
        Source::reader(name, spelled).with_length(count.saturating_mul(size.cells() as u64 + 1))
    }
}

impl ReadOptions {
    /// How to read [`Source::boards`].
    pub fn for_boards() -> ReadOptions {
        let marks = Marks::new(&"x".into(), &"o".into(), &".".into());
        ReadOptions {
            board: Some("board".into()),
            marks: Some(marks),
            delimiter: Some(b','),
            header: Some(true),
            ..ReadOptions::default()
        }
    }
}
