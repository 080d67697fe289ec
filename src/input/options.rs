use super::{Columns, Marks};
use crate::game::{First, Game, GameError, Player, Size, Turn};

/// Which game the boards belong to. The default is that x starts, on the square that the cells make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameOptions {
    /// The grid.
    pub size: Option<Size>,
    /// How many in a row end the game. The default is the shorter side.
    pub line: Option<usize>,
    /// Who makes the line loses.
    pub misere: bool,
    /// Who started. The default is x, or either if the side to move is stated.
    pub first: Option<First>,
    /// The side to move on every board.
    pub to_move: Option<Player>,
}

impl GameOptions {
    /// The game, on `size` unless another is stated.
    pub fn game(&self, size: Size) -> Result<Game, GameError> {
        let size = self.size.unwrap_or(size);
        Ok(self.line.map_or_else(|| Game::on(size), |line| Game::new(size, line))?.with_misere(self.misere))
    }

    /// What is known about whose turn it is.
    pub fn turn(&self) -> Turn {
        let unstated = self.to_move.map_or(Turn::default(), Turn::of);
        Turn { first: self.first.unwrap_or(unstated.first), ..unstated }
    }
}

/// Where a file keeps its boards. Whatever is left out is worked out from the start of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The board: one column, one a row, one a cell, or two or three flags a cell.
    pub board: Option<Columns>,
    /// The moves played, in one column or one each.
    pub history: Option<Columns>,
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
    /// No column states the side to move, whatever its name.
    pub no_turn: bool,
}

impl ReadOptions {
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

    /// What is known about whose turn it is, before the turn column is read.
    pub(crate) fn turn_under(&self, game: &GameOptions) -> Turn {
        match self.turn {
            Some(_) => game.first.unwrap_or(First::Either).into(),
            None => game.turn(),
        }
    }
}
