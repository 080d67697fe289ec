use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// Why no game reaches a board. Where several apply, the first is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Enum, IntoStaticStr, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Illegal {
    /// x has more marks than turns.
    #[error("x has too many marks")]
    TooManyX,
    /// o has more marks than turns.
    #[error("o has too many marks")]
    TooManyO,
    /// Under gravity, a mark is above an empty cell.
    #[error("a mark is above an empty cell")]
    Floating,
    /// Both sides have a line.
    #[error("both sides have a line")]
    BothWon,
    /// The side with the line did not move last.
    #[error("play went on after a line was made")]
    PlayedAfterWin,
    /// One side has several lines with no cell in common.
    #[error("no one move made all the lines")]
    SeparateLines,
    /// Under gravity, the sides can't have dropped the marks by turns, with any line made last.
    #[error("no order of moves leads here")]
    NoMoveOrder,
    /// The counts give the turn to the other side than the stated one.
    #[error("it is the other side's turn")]
    WrongTurn,
    /// A list of moves plays a cell twice.
    #[error("a move is on a taken cell")]
    CellTaken,
    /// Under gravity, a list of moves plays in a full column.
    #[error("a move is in a full column")]
    ColumnFull,
}

impl Illegal {
    /// Whether only a game with gravity has this reason.
    #[cfg(feature = "parquet")]
    pub(crate) fn needs_gravity(self) -> bool {
        matches!(self, Illegal::Floating | Illegal::NoMoveOrder | Illegal::ColumnFull)
    }
}
