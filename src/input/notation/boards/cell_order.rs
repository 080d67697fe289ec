use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::game::{Board, Cells, Player, Size};

/// The order in which a file lists the cells of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum CellOrder {
    /// Row by row from the top, each from the left.
    #[default]
    Rows,
    /// Row by row from the bottom.
    RowsUp,
    /// Column by column from the left, each from the top.
    Columns,
    /// Column by column, each from the bottom.
    ColumnsUp,
    /// From the last cell to the first.
    Reversed,
}

impl CellOrder {
    pub(crate) fn is_by_columns(self) -> bool {
        matches!(self, CellOrder::Columns | CellOrder::ColumnsUp)
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            CellOrder::Rows => "row by row from the top",
            CellOrder::RowsUp => "row by row from the bottom",
            CellOrder::Columns => "column by column, each from the top",
            CellOrder::ColumnsUp => "column by column, each from the bottom",
            CellOrder::Reversed => "from the last to the first",
        }
    }

    /// The cell that the file lists at `index`.
    pub(crate) fn cell(self, index: usize, size: Size) -> usize {
        let (rows, columns) = (size.rows(), size.columns());
        match self {
            CellOrder::Rows => index,
            CellOrder::RowsUp => (rows - 1 - index / columns) * columns + index % columns,
            CellOrder::Columns => index % rows * columns + index / rows,
            CellOrder::ColumnsUp => (rows - 1 - index % rows) * columns + index / rows,
            CellOrder::Reversed => size.cells() - 1 - index,
        }
    }

    /// Moves the marks of `boards`, which were read in the file's order, to their cells.
    pub(crate) fn arrange(self, size: Size, boards: &mut [Board]) {
        if self == CellOrder::Rows {
            return;
        }
        let cells = Vec::from_iter((0..size.cells()).map(|index| self.cell(index, size)));
        for board in boards {
            let [x, o] =
                Player::BOTH.map(|side| Cells::from_iter(board.marks(side).iter().map(|at| cells[at])));
            *board = Board::new(x, o);
        }
    }
}
