//! Geometry for games with gravity: columns, and which cells rest on which.

use super::{Cells, Size};

impl Size {
    /// The cells of a column, from 0 at the left. Empty if the grid has no such column.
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

    /// Whether each of `cells` is in the bottom row, or right above another of them.
    #[inline]
    pub(crate) fn all_rest(self, cells: Cells) -> bool {
        self.supported_by(cells).covers(cells)
    }

    /// Those of `cells` with no other of `cells` right above: the top mark of each column.
    #[inline]
    pub(crate) fn tops(self, cells: Cells) -> Cells {
        cells - Cells(cells.0 << 1 << (self.columns() - 1))
    }
}
