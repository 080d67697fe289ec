use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Board, Cells, GameError, ParseBoardError, Player, Size, Symmetries};

/// A grid, the length of a line, what making one means, and whether marks fall.
///
/// ```
/// use inarow::Game;
///
/// let game = Game::new("4x5".parse()?, 4)?;
/// assert_eq!(game.lines().count(), 17);
/// assert_eq!(Game::default().with_misere(true).to_string(), "3x3, 3 in a row, misère");
/// # Ok::<(), inarow::GameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "StoredGame", into = "StoredGame")]
pub struct Game {
    size: Size,
    line: usize,
    misere: bool,
    gravity: bool,
    /// For each direction, the first cells of its lines.
    starts: [Cells; 4],
    /// For each direction, the distance between neighbours; 0 if no line runs that way.
    steps: [u32; 4],
}

impl Game {
    /// The game that `line` or more marks in a row win.
    pub fn new(size: Size, line: usize) -> Result<Game, GameError> {
        if !(2..=size.rows().max(size.columns())).contains(&line) {
            return Err(GameError::Line { line, size });
        }
        let directions = [(0, 1), (1, 0), (1, 1), (1, -1)].map(|(down, right): (usize, isize)| {
            let fits = |&cell: &usize| {
                let (row, column) = size.locate(cell);
                let last_column = column.wrapping_add_signed(right * (line as isize - 1));
                size.cell(row + down * (line - 1), last_column).is_some()
            };
            let starts: Cells = size.all().iter().filter(fits).collect();
            let step = (down * size.columns()).wrapping_add_signed(right);
            (starts, if starts.is_empty() { 0 } else { step as u32 })
        });
        let (starts, steps) = (directions.map(|(starts, _)| starts), directions.map(|(_, step)| step));
        Ok(Game { size, line, misere: false, gravity: false, starts, steps })
    }

    /// The game on `size` whose line is as long as the shorter side.
    pub fn on(size: Size) -> Result<Game, GameError> {
        Game::new(size, size.rows().min(size.columns()))
    }

    /// This game under the misère rule if `misere`: whoever makes a line loses.
    pub fn with_misere(self, misere: bool) -> Game {
        Game { misere, ..self }
    }

    /// This game with or without `gravity`, under which a mark falls to the lowest free cell of its column.
    /// A game that is also misère can't be solved.
    pub fn with_gravity(self, gravity: bool) -> Game {
        Game { gravity, ..self }
    }

    /// The game, unless its rules can't be solved together.
    pub(crate) fn solvable(self) -> Result<Game, GameError> {
        if self.misere && self.gravity { Err(GameError::MisereWithGravity) } else { Ok(self) }
    }

    /// Four in a row on 6x7, with gravity.
    ///
    /// ```
    /// use inarow::{Board, Game};
    ///
    /// let game = Game::connect_four();
    /// assert_eq!(game.to_string(), "6x7, 4 in a row, gravity");
    /// // A move is a cell, and is written as its column.
    /// assert_eq!(game.move_cell(Board::EMPTY, 3), Some(38));
    /// assert_eq!(game.move_number(38), 3);
    /// ```
    pub fn connect_four() -> Game {
        Game::new(Size::CONNECT_FOUR, 4).expect("four in a row fit 6x7").with_gravity(true)
    }

    /// Whether a mark falls to the lowest free cell of its column.
    #[inline]
    pub fn has_gravity(&self) -> bool {
        self.gravity
    }

    /// The grid.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// How many marks in a row end the game.
    #[inline]
    pub fn line(&self) -> usize {
        self.line
    }

    /// Whether making a line loses.
    #[inline]
    pub fn is_misere(&self) -> bool {
        self.misere
    }

    /// Reads a board of this game's size; see [`Board::parse`].
    pub fn parse(&self, text: &str) -> Result<Board, ParseBoardError> {
        Board::parse(text, self.size)
    }

    /// The cells with no mark.
    #[inline]
    pub fn empty_cells(&self, board: Board) -> Cells {
        self.size.all() - board.occupied()
    }

    /// The playable cells: those on which the next mark may go, if the game is not over.
    #[inline]
    pub fn moves(&self, board: Board) -> Cells {
        let empty = self.empty_cells(board);
        if self.gravity { empty & self.size.supported_by(board.occupied()) } else { empty }
    }

    /// How many numbers a move can be written as: the columns under gravity, else the cells.
    #[inline]
    pub fn move_count(&self) -> usize {
        if self.gravity { self.size.columns() } else { self.size.cells() }
    }

    /// The number, from 0, that the move on `cell` is written as: its column under gravity, else the cell.
    #[inline]
    pub fn move_number(&self, cell: usize) -> usize {
        if self.gravity { cell % self.size.columns() } else { cell }
    }

    /// The [numbers](Game::move_number) of the moves on `cells`.
    #[inline]
    pub fn move_numbers(&self, cells: Cells) -> Cells {
        if self.gravity { cells.iter().map(|cell| self.move_number(cell)).collect() } else { cells }
    }

    /// The cell that the move with this [number](Game::move_number) marks on `board`. `None` if the
    /// column is full or the cell taken, or if there is no such move.
    #[inline]
    pub fn move_cell(&self, board: Board, number: usize) -> Option<usize> {
        let moves = self.moves(board);
        if self.gravity {
            (moves & self.size.column(number)).iter().last()
        } else {
            moves.contains(number).then_some(number)
        }
    }

    /// The rotations and reflections that change nothing about a position. This builds their
    /// look-up tables, so keep the result.
    pub fn symmetries(&self) -> Symmetries {
        if self.gravity { Symmetries::mirror(self.size) } else { Symmetries::new(self.size) }
    }

    /// Who wins when `maker` makes a line.
    #[inline]
    pub fn winner_when_line_by(&self, maker: Player) -> Player {
        if self.misere { !maker } else { maker }
    }

    /// Every line of exactly [`Game::line`] cells: rows, then columns, then the two kinds of diagonal.
    pub fn lines(&self) -> impl Iterator<Item = Cells> + '_ {
        self.lines_in(self.size.all())
    }

    /// For each direction, the distance between neighbours and the first cells of its lines.
    pub(crate) fn directions(&self) -> [(u32, Cells); 4] {
        std::array::from_fn(|i| (self.steps[i], self.starts[i]))
    }

    /// The lines that `marks` complete.
    #[inline]
    pub fn lines_in(&self, marks: Cells) -> impl Iterator<Item = Cells> + '_ {
        self.steps.iter().zip(self.line_starts(marks)).flat_map(move |(&step, starts)| {
            starts.iter().map(move |start| (0..self.line).map(|i| start + i * step as usize).collect())
        })
    }

    /// Whether `marks` complete a line.
    #[inline(always)]
    pub fn has_line(&self, marks: Cells) -> bool {
        self.line_starts(marks).iter().fold(0, |any, starts| any | starts.0) != 0
    }

    /// For each direction, the first cells of the lines that `marks` complete.
    #[inline(always)]
    fn line_starts(&self, marks: Cells) -> [Cells; 4] {
        let runs = run_starts(
            [marks.0; 4],
            self.line as u32,
            // With shifts as wide as the bitboards, the compiler takes all directions as one vector.
            #[inline(always)]
            |runs, by| {
                std::array::from_fn(|i| runs[i] & runs[i] >> (u64::from(by) * u64::from(self.steps[i])))
            },
        );
        std::array::from_fn(|i| Cells(runs[i]) & self.starts[i])
    }
}

/// The cells that start a run of `length` marks in one direction, on a bitboard or on several.
///
/// `lengthen(runs, n)` is `runs & runs >> n * step`, which makes runs of at least `n` longer by `n`.
/// Some of those found wrap around an edge of the grid, and the caller must drop them.
#[inline(always)]
pub(crate) fn run_starts<B>(marks: B, length: u32, lengthen: impl Fn(B, u32) -> B) -> B {
    let mut runs = lengthen(lengthen(marks, 1), (length - 2).min(2));
    for _ in 4..length {
        runs = lengthen(runs, 1);
    }
    runs
}

/// Tic-tac-toe.
impl Default for Game {
    fn default() -> Game {
        Game::on(Size::CLASSIC).expect("three in a row fit 3x3")
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let misere = if self.misere { ", misère" } else { "" };
        let gravity = if self.gravity { ", gravity" } else { "" };
        write!(f, "{}, {} in a row{misere}{gravity}", self.size, self.line)
    }
}

/// A game as it is stored.
#[derive(Serialize, Deserialize)]
struct StoredGame {
    size: Size,
    line: usize,
    misere: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    gravity: bool,
}

impl TryFrom<StoredGame> for Game {
    type Error = GameError;

    fn try_from(game: StoredGame) -> Result<Game, GameError> {
        Game::new(game.size, game.line)?.with_misere(game.misere).with_gravity(game.gravity).solvable()
    }
}

impl From<Game> for StoredGame {
    fn from(game: Game) -> StoredGame {
        StoredGame { size: game.size, line: game.line, misere: game.misere, gravity: game.gravity }
    }
}
