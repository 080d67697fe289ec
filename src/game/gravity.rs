//! Marks that fall: the columns of a grid, and the orders of drops that reach a board.

use foldhash::HashSet;

use super::{Board, Cells, Player, Size};

impl Size {
    /// The cells of a column, from 0 at the left. None if the grid has no such column.
    #[inline]
    pub fn column(self, column: usize) -> Cells {
        (0..self.rows()).filter_map(|row| self.cell(row, column)).collect()
    }

    /// The cells that are right above one of `cells`, or in the bottom row.
    #[inline]
    pub(super) fn supported_by(self, cells: Cells) -> Cells {
        let above = |cells: Cells| Cells(cells.0 >> 1 >> (self.columns() - 1));
        above(cells) | (self.all() - above(self.all()))
    }

    /// Those of `cells` that have none of them right above.
    #[inline]
    pub(super) fn tops(self, cells: Cells) -> Cells {
        cells - Cells(cells.0 << 1 << (self.columns() - 1))
    }
}

/// The cells of `board`, where no mark floats, in an order in which the sides can have dropped them
/// by turns. `last_mover` makes the last move, on one of `last_cells`.
pub(super) fn drop_order(
    size: Size,
    board: Board,
    last_mover: Player,
    last_cells: Cells,
) -> Option<[u8; Size::MAX_CELLS]> {
    let mut search = Search { size, board, order: [0; Size::MAX_CELLS], dead_ends: HashSet::default() };
    search.lift(board.occupied(), last_mover, last_cells).then_some(search.order)
}

struct Search {
    size: Size,
    board: Board,
    order: [u8; Size::MAX_CELLS],
    dead_ends: HashSet<Cells>,
}

impl Search {
    fn lift(&mut self, left: Cells, side: Player, allowed: Cells) -> bool {
        if left.is_empty() {
            return true;
        }
        if self.dead_ends.contains(&left) {
            return false;
        }
        for cell in (self.size.tops(left) & self.board.marks(side) & allowed).iter() {
            if self.lift(left - Cells::only(cell), !side, left) {
                self.order[left.len() - 1] = cell as u8;
                return true;
            }
        }
        self.dead_ends.insert(left);
        false
    }
}
