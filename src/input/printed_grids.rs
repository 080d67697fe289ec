//! Boards that a program printed over several lines. They are read as CSV with a row for each.

use std::io::{self, BufRead, Read};

use super::spelling::{is_punctuation, is_ruler};
use super::{MAX_RECORD_BYTES, Spelling};
use crate::game::Size;

/// Text with grids of this size among its lines.
#[derive(Clone, Copy)]
pub(crate) struct PrintedGrids(pub Size);

#[derive(Clone, Copy, PartialEq)]
enum GridLine {
    Cells,
    /// Marks and empty cells, but too few or too many.
    Misfit,
    /// Such as `---+---+---`.
    Rule,
    Blank,
    Text,
}

impl GridLine {
    fn of(line: &[u8], width: usize) -> GridLine {
        let (line, bare) = (line.strip_suffix(b"\r").unwrap_or(line), line.trim_ascii());
        let is_stroke = |byte: &u8| b"-+=| ".contains(byte);
        let may_be_cell = |&byte: &u8| {
            is_punctuation(byte)
                || byte.is_ascii_digit()
                || !byte.is_ascii()
                || b"xoXOryRYbe._-*#".contains(&byte)
        };
        let frame = if matches!(bare, [b'|', .., b'|']) { 2 } else { 0 };
        let has_width = || {
            let is_wide = |spelling: Spelling, cells: usize| spelling.count(line) == cells;
            if bare.contains(&b'|') {
                let is_rule = bare.windows(2).any(|pair| pair == b"--");
                !is_rule && (is_wide(Spelling::Slots, width) || is_wide(Spelling::Slots, width + frame))
            } else {
                [Spelling::Characters, Spelling::Words, Spelling::Slots]
                    .into_iter()
                    .any(|it| is_wide(it, width))
            }
        };
        let has_any = |bytes: &[u8]| bare.iter().any(|byte| bytes.contains(byte));
        match bare {
            [] => GridLine::Blank,
            _ if width == Size::CONNECT_FOUR.columns() && is_ruler(bare) => GridLine::Rule,
            _ if line.iter().all(may_be_cell) && has_width() => GridLine::Cells,
            _ if bare.iter().all(is_stroke) => GridLine::Rule,
            _ if has_any(b"xoXO")
                && has_any(b"|._")
                && bare.iter().all(|byte| b"xoXO|._- ".contains(byte)) =>
            {
                GridLine::Misfit
            }
            _ => GridLine::Text,
        }
    }
}

impl PrintedGrids {
    /// How many lines of cells stand together at each place in `text`, if grids are so wide.
    pub fn heights(text: &[u8], width: usize) -> Vec<usize> {
        let lines = text.split(|&byte| byte == b'\n').map(|line| GridLine::of(line, width));
        let lines = Vec::from_iter(lines.filter(|&line| line != GridLine::Rule));
        lines.split(|&line| line != GridLine::Cells).map(<[_]>::len).filter(|&height| height > 0).collect()
    }

    pub(super) fn as_csv<R: BufRead>(self, text: R) -> GridsAsCsv<R> {
        GridsAsCsv { size: self.0, text, csv: io::Cursor::new(b"board\n".into()) }
    }
}

/// Below its header it has as many lines as the text, so that their numbers hold. A grid is one quoted
/// field, and any other line a comment.
pub(super) struct GridsAsCsv<R> {
    size: Size,
    text: R,
    csv: io::Cursor<Vec<u8>>,
}

impl<R: BufRead> GridsAsCsv<R> {
    /// The CSV for the next grid or other line. A grid of another shape is a row too, and so a finding.
    fn next_record(&mut self) -> io::Result<Vec<u8>> {
        let (mut grid, mut rows, mut line) = (Vec::new(), 0, Vec::new());
        let after: &[u8] = loop {
            line.clear();
            if rows == self.size.rows()
                || grid.len() > MAX_RECORD_BYTES
                || self.text.by_ref().take(MAX_RECORD_BYTES as u64).read_until(b'\n', &mut line)? == 0
            {
                break b"";
            }
            line.retain(|byte| !b"\r\n".contains(byte));
            match GridLine::of(&line, self.size.columns()) {
                GridLine::Cells | GridLine::Misfit => rows += 1,
                GridLine::Rule if rows > 0 => line.clear(),
                GridLine::Blank => break b"\n",
                GridLine::Rule | GridLine::Text => break b"# text\n",
            }
            grid.push(if grid.is_empty() { b'"' } else { b'\n' });
            grid.extend(
                line.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'))),
            );
        };
        Ok([&grid[..], if grid.is_empty() { b"" } else { b"\"\n" }, after].concat())
    }
}

impl<R: BufRead> Read for GridsAsCsv<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.csv.fill_buf()?.is_empty() {
            self.csv = io::Cursor::new(self.next_record()?);
        }
        self.csv.read(buffer)
    }
}
