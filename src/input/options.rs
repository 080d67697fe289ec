use super::{BoardCode, CellOrder, Columns, Extract, Marks, PlaneAxis, Preset, RowPath};
use crate::game::{Board, First, Game, GameError, ParseBoardError, Player, Size, Turn};
use crate::options::{Definition, custom, options};

options! {
    /// Which game the boards belong to. The default is that x starts, on the square that the cells make.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct GameOptions {
        /// The grid, of up to 64 cells. The default is the square that the cells make, or 6x7 with `gravity`.
        pub size: Option<Size> = text("ROWSxCOLS").joined_by("x").stored(Stored::Game),
        /// So many in a row, or more, end the game. The default is the shorter side, or 4 with `gravity`.
        pub line: Option<usize> = integer("K").short('k').stored(Stored::Game),
        /// Who makes the line loses.
        pub misere: bool = switch().stored(Stored::Game),
        /// A mark falls to the lowest free cell of its column, as in Connect Four. A move is a column.
        pub gravity: bool = switch().stored(Stored::Game),
        /// Who started. The default is x, or either if the side to move is stated.
        pub first: Option<First> = text("SIDE").among(|| vec!["x", "o", "either"]).stored(Stored::Turn),
        /// The side to move on every board.
        pub to_move: Option<Player> = text("SIDE").among(|| vec!["x", "o"]).stored(Stored::Turn),
    }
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

options! {
    /// Where a file keeps its boards. Whatever is left out is worked out from the start of the file.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct ReadOptions {
        /// Where the rows are in JSON, such as games.*.steps.*; or a sheet, or some arrays.
        pub rows: Option<RowPath> = text("PATH"),
        /// Read a column as what the groups of a pattern match; may be repeated.
        pub extract: Vec<Extract> = repeated("COLUMN=REGEX").stored(Stored::Layout),
        /// The marks, planes, order and turn of a library's observations, with moves that count from 0.
        pub preset: Option<Preset> = choice("LIBRARY"),
        /// The board: one column, one a row, one a cell, or two or three flags a cell.
        pub board: Option<Columns> = columns("COLUMNS").stored(Stored::Layout),
        /// The moves played, in one column or one each.
        pub history: Option<Columns> = columns("COLUMNS").excludes(&["board"]).stored(Stored::Layout),
        /// The board is a number in base 3, bits or a Connect Four bitboard for each side, or digits without their
        /// leading zeros.
        pub code: Option<BoardCode> = choice("CODE").excludes(&["history"]).stored(Stored::Layout),
        /// The order of the cells in the file; -up starts from the bottom. The default is rows.
        pub order: Option<CellOrder> = choice("ORDER").excludes(&["history"]).stored(Stored::Layout),
        /// The file's symbols, such as 1,0,-1.
        pub marks: Option<Marks> = text("X,O,EMPTY").may_start_with_dash().stored(Stored::Layout),
        /// The board is planes of flags, which `marks` numbers from 1. Their axis comes first or last.
        pub planes: Option<PlaneAxis> = choice("AXIS").excludes(&["history", "code"]).stored(Stored::Layout),
        /// The number of the first cell, row or column in the file's moves.
        pub base: Option<u8> = zero_or_one().stored(Stored::Layout),
        /// The column that states the side to move.
        pub turn: Option<Columns> = columns("COLUMN").stored(Stored::Turn),
        /// The column that states who has just moved.
        pub moved: Option<Columns> = columns("COLUMN").stored(Stored::Turn),
        /// The column that states who started.
        pub starter: Option<Columns> = columns("COLUMN").stored(Stored::Turn),
        /// No column says whose turn it is or who started, whatever its name.
        pub no_turn: bool = switch().excludes(&["turn", "moved", "starter"]),
        /// A mark may go on any empty cell, even if all rest on others as in Connect Four.
        pub no_gravity: bool = switch().excludes(&["gravity"]),
        /// Who makes the line wins, even if a Parquet file records misère.
        pub no_misere: bool = switch().excludes(&["misere"]),
        /// What parts the fields: one character, or tab, space for any run of spaces, or none (a newline) for
        /// whole lines.
        pub delimiter: Option<u8> = delimiter().short('d').joined_by(""),
        /// The columns have names.
        pub header: Option<bool> = on_or_off("no-header", "The columns have no names"),
    }
}

fn delimiter() -> Definition<Option<u8>> {
    custom(
        "CHAR",
        |field, text| {
            *field = Some(match (text, text.as_bytes()) {
                ("tab" | r"\t", _) => b'\t',
                ("space", _) => b' ',
                ("none", _) => b'\n',
                (_, &[byte]) => byte,
                _ => return Err("give one ASCII character, or tab, space or none".into()),
            });
            Ok(())
        },
        |field| field.iter().copied().map(ReadOptions::spell_delimiter).collect(),
    )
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

    /// A delimiter as a user writes it.
    pub(crate) fn spell_delimiter(delimiter: u8) -> String {
        match delimiter {
            b'\t' => "tab".into(),
            b' ' => "space".into(),
            b'\n' => "none".into(),
            other => char::from(other).into(),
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
