use super::{BoardCode, CellOrder, Columns, Extract, Marks, RowPath};
use crate::game::{Board, First, Game, GameError, ParseBoardError, Player, Size, Turn};

/// Which game the boards belong to. The default is that x starts, on the square that the cells make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameOptions {
    /// The grid.
    pub size: Option<Size>,
    /// How many in a row end the game. The default is the shorter side, or 4 under gravity.
    pub line: Option<usize>,
    /// Who makes the line loses.
    pub misere: bool,
    /// A mark falls to the lowest free cell of its column, and a move is written as that column.
    pub gravity: bool,
    /// Who started. The default is x, or either if the side to move is stated.
    pub first: Option<First>,
    /// The side to move on every board.
    pub to_move: Option<Player>,
}

impl GameOptions {
    /// The game, on `size` unless another is stated.
    pub fn game(&self, size: Size) -> Result<Game, GameError> {
        let size = self.size.unwrap_or(size);
        let line = self.line.or(self.gravity.then(|| size.rows().max(size.columns()).min(4)));
        let game = line.map_or_else(|| Game::on(size), |line| Game::new(size, line))?;
        game.with_misere(self.misere).with_gravity(self.gravity).solvable()
    }

    /// The grid where no board tells: the stated one, or else 3x3, or 6x7 under gravity.
    pub(crate) fn usual_size(&self) -> Size {
        self.size.unwrap_or(if self.gravity { Size::CONNECT_FOUR } else { Size::CLASSIC })
    }

    /// The grid of a board of so many cells: the stated one, or else the usual one or the square that they make.
    pub(crate) fn size_for(&self, cells: usize) -> Option<Size> {
        let usual = Some(self.usual_size()).filter(|size| size.cells() == cells);
        self.size.or(usual).or(Size::square(cells))
    }

    /// Reads a board as a user types it; see [`Board::read`].
    pub(crate) fn read_board(&self, text: &str) -> Result<(Size, Board), ParseBoardError> {
        match Board::read(text, self.size) {
            Err(ParseBoardError::NoSquare(_)) if self.gravity => Board::read(text, Some(self.usual_size())),
            read => read,
        }
    }

    /// What is known about whose turn it is.
    pub fn turn(&self) -> Turn {
        let unstated = self.to_move.map_or(Turn::default(), Turn::of);
        Turn { first: self.first.unwrap_or(unstated.first), ..unstated }
    }
}

/// Where a file keeps its boards. Whatever is left out is worked out from the start of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Where the rows are in JSON, or which sheet or arrays hold them.
    pub rows: Option<RowPath>,
    /// The columns that are read as what a pattern finds in them.
    pub extract: Vec<Extract>,
    /// The board: one column, one a row, one a cell, or two or three flags a cell.
    pub board: Option<Columns>,
    /// The moves played, in one column or one each.
    pub history: Option<Columns>,
    /// How numbers stand for the board.
    pub code: Option<BoardCode>,
    /// The order of the cells in the file.
    pub order: Option<CellOrder>,
    /// The file's symbols.
    pub marks: Option<Marks>,
    /// The number of the first cell, row or column in the file's moves.
    pub base: Option<u8>,
    /// What parts the fields. A space stands for any run of spaces, and a newline for whole lines.
    pub delimiter: Option<u8>,
    /// Whether the columns have names.
    pub header: Option<bool>,
    /// The column that states the side to move.
    pub turn: Option<Columns>,
    /// The column that states who has just moved.
    pub moved: Option<Columns>,
    /// The column that states who started.
    pub starter: Option<Columns>,
    /// No column says whose turn it is or who started, whatever its name.
    pub no_turn: bool,
    /// A mark may go on any empty cell, even if all rest on others as in Connect Four.
    pub no_gravity: bool,
    /// Who makes the line wins, even if the file records misère.
    pub no_misere: bool,
}

/// What a column of sides says of each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum SideRole {
    /// Who is to move.
    Turn,
    /// Who has just moved.
    Moved,
    /// Who started.
    Starter,
}

impl ReadOptions {
    /// The most bytes that are held to find the end of one record.
    pub(crate) fn max_record_bytes(&self) -> usize {
        if self.rows.is_some() { super::MAX_DOCUMENT_BYTES } else { super::MAX_RECORD_BYTES }
    }

    /// The columns of sides that are named, each with its role.
    pub(crate) fn side_columns(&self) -> impl Iterator<Item = (SideRole, &Columns)> {
        let all = [
            (SideRole::Turn, &self.turn),
            (SideRole::Moved, &self.moved),
            (SideRole::Starter, &self.starter),
        ];
        all.into_iter().filter_map(|(role, columns)| Some((role, columns.as_ref()?)))
    }

    /// A delimiter as [`ReadOptions::parse_delimiter`] takes it.
    pub(crate) fn spell_delimiter(delimiter: u8) -> String {
        match delimiter {
            b'\t' => "tab".into(),
            b' ' => "space".into(),
            b'\n' => "none".into(),
            other => char::from(other).into(),
        }
    }

    /// A delimiter as a user writes it.
    pub(crate) fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
        match (text, text.as_bytes()) {
            ("tab" | r"\t", _) => Ok(b'\t'),
            ("space", _) => Ok(b' '),
            ("none", _) => Ok(b'\n'),
            (_, &[byte]) => Ok(byte),
            _ => Err("give one ASCII character, or tab, space or none"),
        }
    }

    /// What is known about whose turn it is, before any column of sides is read.
    pub(crate) fn turn_under(&self, game: &GameOptions) -> Turn {
        match self.side_columns().next() {
            Some(_) => game.first.unwrap_or(First::Either).into(),
            None => game.turn(),
        }
    }
}
