//! The grid as marks that fall see it: columns, and what rests on what.

use super::{Cells, Size};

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

    /// Whether each of `cells` is in the bottom row, or right above another of them.
    #[inline]
    pub(crate) fn all_rest(self, cells: Cells) -> bool {
        self.supported_by(cells).covers(cells)
    }

    /// Those of `cells` that have none of them right above.
    #[inline]
    pub(crate) fn tops(self, cells: Cells) -> Cells {
        cells - Cells(cells.0 << 1 << (self.columns() - 1))
    }
}
