//! A move as a file gives it, which may be one that can't be played.

use crate::game::{Board, Cells, Game, Player, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    /// Several if the file calls them equally good. Under gravity a column is its top cell until it has
    /// [landed](Move::landed).
    pub cells: Cells,
    /// Its [`MoveKind`] in two bits, and above them its side counted from 1. With only two fields, a move
    /// stays in registers.
    note: u8,
}

/// Only a move on the board has cells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MoveKind {
    OnBoard,
    OffBoard,
    Unreadable,
    /// The padding of a list, or a game without moves.
    Absent,
}

impl Move {
    pub const OFF_BOARD: Move = Move { cells: Cells::NONE, note: MoveKind::OffBoard as u8 };
    pub const UNREADABLE: Move = Move { cells: Cells::NONE, note: MoveKind::Unreadable as u8 };
    pub const ABSENT: Move = Move { cells: Cells::NONE, note: MoveKind::Absent as u8 };

    #[inline]
    pub fn on(cells: Cells) -> Move {
        Move { cells, note: MoveKind::OnBoard as u8 }
    }

    /// A move on a cell or, if there is none, off the board.
    #[inline]
    pub fn at(cell: Option<usize>) -> Move {
        cell.map_or(Move::OFF_BOARD, |cell| Move::on(Cells::only(cell)))
    }

    #[inline]
    pub fn kind(self) -> MoveKind {
        match self.note & 3 {
            0 => MoveKind::OnBoard,
            1 => MoveKind::OffBoard,
            2 => MoveKind::Unreadable,
            _ => MoveKind::Absent,
        }
    }

    #[inline]
    pub fn is_on_board(self) -> bool {
        self.kind() == MoveKind::OnBoard
    }

    /// Whether it names a place, on the board or off it.
    #[inline]
    pub fn is_readable(self) -> bool {
        matches!(self.kind(), MoveKind::OnBoard | MoveKind::OffBoard)
    }

    #[inline]
    pub fn is_absent(self) -> bool {
        self.kind() == MoveKind::Absent
    }

    #[inline]
    pub fn has_several_cells(self) -> bool {
        self.cells.0 & self.cells.0.wrapping_sub(1) != 0
    }

    /// The side that is said to make it.
    #[inline]
    pub fn side(self) -> Option<Player> {
        (self.note >= 4).then_some(if self.note >= 8 { Player::O } else { Player::X })
    }

    #[inline]
    pub fn made_by(self, side: Option<Player>) -> Move {
        Move { note: self.note & 3 | side.map_or(0, |side| 4 << side as u8), ..self }
    }

    /// Under gravity, the move with each of its columns as the one of `places` that is in it.
    #[inline(always)]
    pub fn landed(self, game: &Game, places: Cells) -> Move {
        if !game.has_gravity() {
            return self;
        }
        Move { cells: self.cells.iter().map(|cell| landing(cell, places, game.size())).collect(), ..self }
    }

    /// Under gravity, a move that `board` already holds, with each of its columns as the top mark there.
    #[inline]
    pub fn landed_last(self, game: &Game, board: Board) -> Move {
        self.landed(game, game.size().tops(board.occupied()))
    }
}

/// The one of `places` that is in the column of `cell`. If there is none, or `cell` names another row, it
/// is `cell` itself, which then can't be played.
#[inline]
fn landing(cell: usize, places: Cells, size: Size) -> usize {
    let (named_row, column) = size.locate(cell);
    let Some(place) = (places & size.column(column)).first() else { return cell };
    let (row, _) = size.locate(place);
    // Files count rows from the top or from the bottom, and a move that names none has row 0.
    if [0, row, size.rows() - 1 - row].contains(&named_row) { place } else { cell }
}
