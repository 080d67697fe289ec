//! Cases that are lists of moves, and how they are written.

use super::template::{NumberTemplate, Placeholder};
use crate::game::{Player, Size};
use crate::text::excerpt;

/// The cells that were played, in order. A cell may repeat, which no legal game does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MoveList(Box<[u8]>);

impl MoveList {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&cell| cell.into())
    }

    /// Each cell, and who played it.
    pub fn turns(&self, first: Player) -> impl Iterator<Item = (usize, Player)> {
        self.cells().zip([first, !first].into_iter().cycle())
    }
}

/// How a list of moves is written on its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MoveFormat {
    pub before: NumberTemplate,
    pub each: NumberTemplate,
    pub between: NumberTemplate,
    pub after: NumberTemplate,
    pub size: Size,
    /// The number of the first row, column and cell.
    pub base: usize,
    /// Whether a move is a column, in which the mark falls to the lowest free cell.
    pub gravity: bool,
    /// 1 where nothing stands between two numbers.
    pub max_digits: usize,
}

impl MoveFormat {
    /// The list that puts marks on `cells`. Under gravity each falls to the lowest free cell of its
    /// column, or in a full column stays on the top one, which is taken.
    pub fn list(&self, cells: &[usize]) -> MoveList {
        let mut heights = [0; Size::MAX_CELLS];
        let mut fall = |cell| {
            let (_, column) = self.size.locate(cell);
            heights[column] += 1;
            self.size.rows().saturating_sub(heights[column]) * self.size.columns() + column
        };
        MoveList(cells.iter().map(|&cell| if self.gravity { fall(cell) } else { cell } as u8).collect())
    }

    pub fn write(&self, moves: &MoveList) -> String {
        let each: Vec<String> = moves.cells().map(|cell| self.write_move(cell)).collect();
        format!("{}{}{}", self.before.text(), each.join(self.between.text()), self.after.text())
    }

    pub fn write_move(&self, cell: usize) -> String {
        let (row, column) = self.size.locate(cell);
        self.each.render(|placeholder| match placeholder {
            Placeholder::Row => row + self.base,
            Placeholder::Column => column + self.base,
            _ => cell + self.base,
        })
    }

    /// Reads `line`, whatever its white space. A fault comes with its offset in the line.
    pub fn read(&self, line: &[u8]) -> Result<MoveList, (usize, String)> {
        let expected = |what: String, rest: &[u8]| {
            let found = if rest.is_empty() {
                "the end of the line".to_owned()
            } else {
                format!("\"{}\"", excerpt(rest))
            };
            (line.len() - rest.len(), format!("expected {what}, found {found}"))
        };
        let skip = |text: &NumberTemplate, rest| {
            text.skip(rest).ok_or_else(|| expected(format!("\"{}\"", text.text()), rest))
        };
        let (mut moves, mut rest) = (Vec::with_capacity(self.size.cells()), skip(&self.before, line)?);
        loop {
            if moves.len() == self.size.cells() {
                return Err((
                    line.len() - rest.len(),
                    format!("more moves than the {} cells of the board", moves.len()),
                ));
            }
            let (cell, after_move) = self.read_move(rest).ok_or_else(|| {
                let [first, last] = [0, self.size.cells() - 1].map(|cell| self.write_move(cell));
                expected(format!("a move from {first} to {last}"), rest)
            })?;
            moves.push(cell);
            if self.after.skip(after_move).is_some_and(<[u8]>::is_empty) {
                return Ok(self.list(&moves));
            }
            rest = skip(if after_move.is_empty() { &self.after } else { &self.between }, after_move)?;
        }
    }

    /// The cell that the move at the start of `text` names, and the text after it.
    fn read_move<'t>(&self, text: &'t [u8]) -> Option<(usize, &'t [u8])> {
        let (mut row, mut column, mut cell) = (0, 0, None);
        // A number below the base wraps to one far off the grid.
        let rest = self.each.read(text, self.max_digits, |name, number| {
            match (name, number.wrapping_sub(self.base)) {
                (Placeholder::Row, number) => row = number,
                (Placeholder::Column, number) => column = number,
                (_, number) => cell = Some(number),
            }
        })?;
        let cell = cell.or_else(|| self.size.cell(row, column)).filter(|&cell| cell < self.size.cells());
        Some((cell?, rest))
    }
}
