use enum_map::Enum;

use crate::game::{Illegal, Player};
use crate::verdict::Unreadable;

/// What a row holds besides the marks on its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub(crate) enum RowKind {
    Board,
    /// A board, and the side to move.
    Turn(Player),
    /// A board, and the side that started.
    Starter(Player),
    /// A board, and a side that can't be read. That matters only while the game is in play.
    BadTurn,
    /// Moves that break a rule, whatever board they leave.
    Illegal(Illegal),
    Unreadable(Unreadable),
    /// No data, and so no row of the output.
    Skipped(SkippedLine),
}

/// Kinds of line that hold no data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub(crate) enum SkippedLine {
    Empty,
    Comment,
    Header,
}

/// A fault of a row, and the column where it is.
pub(super) type Flaw = (Unreadable, usize);
