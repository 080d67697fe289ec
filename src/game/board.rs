use super::{Cells, Player, Size};
use crate::text::counted;

/// Marks on a grid, not yet checked against any rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    x: Cells,
    o: Cells,
}

/// Why a text is not a board written with `x`, `o` and `.`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseBoardError {
    /// A character that is neither a cell nor a row separator.
    #[error("{0:?} is not x, o or .")]
    Symbol(char),
    /// Too few or too many cells.
    #[error("{}, but a {size} board has {}", counted(*found as u64, "cell"), size.cells())]
    Length {
        /// The cells in the text.
        found: usize,
        /// The size asked for.
        size: Size,
    },
    /// The text marks no rows, and its cells make no square of an allowed size.
    #[error("{0} cells make no square of up to {max}; give the size, or put / between the rows", max = Size::MAX_CELLS)]
    NoSquare(usize),
    /// Rows that make no grid.
    #[error("rows of {0:?} cells make no grid of up to {max} cells", max = Size::MAX_CELLS)]
    Rows(Vec<usize>),
    /// Spaces that may be empty cells, or may only set the marks apart.
    #[error("its spaces may be cells or gaps; write . for an empty cell")]
    Spaces,
    /// Rows that make another grid than the one asked for.
    #[error("its rows make {written}, but the size given is {size}")]
    OtherSize {
        /// The grid that the rows make.
        written: Size,
        /// The size asked for.
        size: Size,
    },
}

impl Size {
    /// The size of a board written with `x`, `o` and `.`: the rows that `/` or line ends set apart, or else
    /// the square that the cells make.
    ///
    /// ```
    /// use inarow::Size;
    ///
    /// assert_eq!(Size::of_board("xo..x...o")?.to_string(), "3x3");
    /// assert_eq!(Size::of_board("xo../..../...x")?.to_string(), "3x4");
    /// # Ok::<(), inarow::ParseBoardError>(())
    /// ```
    pub fn of_board(text: &str) -> Result<Size, ParseBoardError> {
        let rows = text.split(['/', '\n', '\r']);
        let with_spaces = rows.clone().map(|row| row.chars().count()).sum();
        if text.contains(' ') && !text.contains('.') && Size::square(with_spaces).is_some() {
            return Err(ParseBoardError::Spaces);
        }
        let mut lengths = rows.map(|row| Ok(marks(row)?.len())).collect::<Result<Vec<_>, _>>()?;
        lengths.retain(|&length| length > 0);
        match lengths[..] {
            [] => Err(ParseBoardError::NoSquare(0)),
            [cells] => Size::square(cells).ok_or(ParseBoardError::NoSquare(cells)),
            [columns, ..] => {
                let is_even = lengths.iter().all(|&length| length == columns);
                Size::new(lengths.len(), columns)
                    .ok()
                    .filter(|_| is_even)
                    .ok_or(ParseBoardError::Rows(lengths))
            }
        }
    }
}

/// The cells that a text spells.
fn marks(text: &str) -> Result<Vec<Option<Player>>, ParseBoardError> {
    let symbols = text.chars().filter(|&symbol| symbol != '/' && !symbol.is_whitespace());
    let marks = symbols.map(|symbol| match symbol {
        'x' | 'X' => Ok(Some(Player::X)),
        'o' | 'O' => Ok(Some(Player::O)),
        '.' => Ok(None),
        _ => Err(ParseBoardError::Symbol(symbol)),
    });
    marks.collect()
}

impl Board {
    /// No marks.
    pub const EMPTY: Board = Board { x: Cells::NONE, o: Cells::NONE };

    /// A board with these marks. A cell in both sets goes to x.
    #[inline]
    pub fn new(x: Cells, o: Cells) -> Board {
        Board { x, o: o - x }
    }

    /// Reads `x`, `o` and `.` in either case. Slashes and white space may set rows apart.
    pub fn parse(text: &str, size: Size) -> Result<Board, ParseBoardError> {
        match marks(text)? {
            marks if marks.len() == size.cells() => Ok(marks.into_iter().collect()),
            marks => Err(ParseBoardError::Length { found: marks.len(), size }),
        }
    }

    /// Reads a board as a user types it, where `_` and `-` are empty cells too. Without a `size`,
    /// it has that of [`Size::of_board`].
    pub fn read(text: &str, size: Option<Size>) -> Result<(Size, Board), ParseBoardError> {
        // Fast path without allocation: nearly every board is just one `x`, `o` or `.` for each cell.
        let own_size = size.or_else(|| Size::square(text.len())).filter(|size| size.cells() == text.len());
        let cells =
            |symbol| Cells(text.bytes().rev().fold(0, |cells, byte| cells << 1 | u64::from(byte == symbol)));
        if let Some(size) = own_size
            && let [x, o, empty] = [b'x', b'o', b'.'].map(cells)
            && x | o | empty == size.all()
        {
            return Ok((size, Board { x, o }));
        }
        let text = text.replace(['_', '-'], ".");
        let size = size.map_or_else(|| Size::of_board(&text), Ok)?;
        let board = Board::parse(&text, size)?;
        match text.trim().contains(['/', '\n']).then(|| Size::of_board(&text)).transpose()? {
            Some(written) if written != size => Err(ParseBoardError::OtherSize { written, size }),
            _ => Ok((size, board)),
        }
    }

    /// The cells that `player` has marked.
    #[inline]
    pub fn marks(self, player: Player) -> Cells {
        match player {
            Player::X => self.x,
            Player::O => self.o,
        }
    }

    /// The cells that either side has marked.
    #[inline]
    pub fn occupied(self) -> Cells {
        self.x | self.o
    }

    /// How many more marks x has than o.
    #[inline]
    pub(crate) fn lead(self) -> isize {
        self.x.len() as isize - self.o.len() as isize
    }

    /// Whose mark is on `cell`.
    #[inline]
    pub fn at(self, cell: usize) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self.marks(player).contains(cell))
    }

    /// This board with `cell` holding `mark`, or emptied.
    #[inline]
    pub fn with(self, cell: usize, mark: Option<Player>) -> Board {
        let bit = |player| Cells(u64::from(mark == Some(player)) << cell);
        let cell = Cells::only(cell);
        Board { x: (self.x - cell) | bit(Player::X), o: (self.o - cell) | bit(Player::O) }
    }

    /// This board with x and o exchanged.
    #[inline]
    pub fn swapped(self) -> Board {
        Board { x: self.o, o: self.x }
    }

    /// An ASCII `x`, `o` or `.` for each cell.
    #[inline]
    pub fn symbols(self, size: Size) -> impl Iterator<Item = u8> {
        let code = move |cell: usize| (self.x.0 >> cell & 1) + 2 * (self.o.0 >> cell & 1);
        (0..size.cells()).map(move |cell| b".xo?"[code(cell) as usize])
    }

    /// For each cell, 1 for x, -1 for o or 0.
    #[inline]
    pub fn signs(self, size: Size) -> impl Iterator<Item = i8> {
        (0..size.cells()).map(move |cell| i8::from(self.x.contains(cell)) - i8::from(self.o.contains(cell)))
    }

    /// The board as text, such as `xo..x...o`.
    pub fn spell(self, size: Size) -> String {
        self.symbols(size).map(char::from).collect()
    }

    /// The board as lines of text, one a row, with spaces between the cells.
    pub fn draw(self, size: Size) -> Vec<String> {
        let cells: Vec<String> = self.symbols(size).map(|symbol| char::from(symbol).into()).collect();
        cells.chunks(size.columns()).map(|row| row.join(" ")).collect()
    }
}

/// Collects up to 64 cells, in order.
impl FromIterator<Option<Player>> for Board {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Option<Player>>>(marks: I) -> Board {
        marks.into_iter().enumerate().fold(Board::EMPTY, |board, (cell, mark)| board.with(cell, mark))
    }
}
