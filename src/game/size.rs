use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Cells;

/// The rows and columns of a grid, written `4x5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Size {
    rows: u8,
    columns: u8,
}

/// Why no such game can be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// A size that is not written as `ROWSxCOLS`.
    #[error("{0:?} is not a size; write ROWSxCOLS, such as 4x5")]
    SizeSyntax(String),
    /// No cells, or too many.
    #[error("a board has 1 to {} cells, so it can't be {rows}x{columns}", Size::MAX_CELLS)]
    Cells {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        columns: usize,
    },
    /// A line that is trivial, or that fits nowhere.
    #[error(
        "{line} in a row makes no game on {size}: a line needs at least 2 cells, and must fit the longer side"
    )]
    Line {
        /// The length asked for.
        line: usize,
        /// The grid.
        size: Size,
    },
    /// Two rules that inarow can't solve together.
    #[error("misère can't be solved under gravity; leave out one of the two")]
    MisereWithGravity,
}

impl Size {
    /// The most cells that a grid may have.
    pub const MAX_CELLS: usize = 64;
    /// Three rows of three.
    pub const CLASSIC: Size = Size { rows: 3, columns: 3 };
    /// Six rows of seven.
    pub const CONNECT_FOUR: Size = Size { rows: 6, columns: 7 };

    /// A grid of 1 to [`Size::MAX_CELLS`] cells.
    pub fn new(rows: usize, columns: usize) -> Result<Size, GameError> {
        match rows.saturating_mul(columns) {
            1..=Size::MAX_CELLS => Ok(Size { rows: rows as u8, columns: columns as u8 }),
            _ => Err(GameError::Cells { rows, columns }),
        }
    }

    /// The square grid that has `cells` cells, if there is one.
    pub fn square(cells: usize) -> Option<Size> {
        Size::new(cells.isqrt(), cells.isqrt()).ok().filter(|size| size.cells() == cells)
    }

    /// The grid with rows and columns exchanged.
    pub(crate) fn transposed(self) -> Size {
        Size { rows: self.columns, columns: self.rows }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The number of columns.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    /// The number of cells.
    #[inline]
    pub fn cells(self) -> usize {
        self.rows() * self.columns()
    }

    /// Every cell of the grid.
    #[inline]
    pub fn all(self) -> Cells {
        Cells(u64::MAX >> (64 - self.cells()))
    }

    /// The cell at a row and a column, both from 0, if the grid has it.
    #[inline]
    pub fn cell(self, row: usize, column: usize) -> Option<usize> {
        (row < self.rows() && column < self.columns()).then(|| row * self.columns() + column)
    }

    /// The row and the column of a cell, both from 0.
    #[inline]
    pub fn locate(self, cell: usize) -> (usize, usize) {
        (cell / self.columns(), cell % self.columns())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

impl FromStr for Size {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Size, GameError> {
        let sides = text.split_once(['x', 'X', '×']);
        match sides.map(|(rows, columns)| (rows.trim().parse(), columns.trim().parse())) {
            Some((Ok(rows), Ok(columns))) => Size::new(rows, columns),
            _ => Err(GameError::SizeSyntax(text.to_owned())),
        }
    }
}

impl TryFrom<String> for Size {
    type Error = GameError;

    fn try_from(text: String) -> Result<Size, GameError> {
        text.parse()
    }
}

impl From<Size> for String {
    fn from(size: Size) -> String {
        size.to_string()
    }
}
