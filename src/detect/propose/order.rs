//! Under gravity, the order in which a file lists its cells shows in how the marks rest.

use crate::detect::evidence::{Fit, RowFit, usual_or_better};
use crate::detect::reading::Reading;
use crate::detect::user_options::UserOptions;
use crate::game::Size;
use crate::input::{CellOrder, Layout};

/// The grids and orders to try for cells that were read as the rows of `size`, starting with that reading.
/// `reversed` is left out, as it only mirrors `rows-up`.
pub fn arrangements(size: Size, given: UserOptions) -> [(Size, CellOrder); 4] {
    use CellOrder::*;
    // What the file shows as rows may be columns.
    let is_fixed = given.game.size.is_some() || size == Size::CONNECT_FOUR;
    let turned = if is_fixed { size } else { size.transposed() };
    [(size, Rows), (size, RowsUp), (turned, ColumnsUp), (turned, Columns)]
}

/// Changes the cell order of `reading` from row by row, if its marks clearly rest in just one other order.
pub fn upright(reading: Reading, given: UserOptions) -> Reading {
    let with_fit = |(size, order): (Size, CellOrder)| {
        let mut boards = Vec::from_iter(reading.boards.iter().flatten().copied());
        order.arrange(size, &mut boards);
        (
            size,
            order,
            Fit(boards.iter().map(|board| RowFit::sound_if(size.all_rest(board.occupied()))).collect()),
        )
    };
    let [usual, others @ ..] = arrangements(reading.size(), given).map(with_fit);
    if let [(size, order, _)] = usual_or_better(&usual, &others, |(.., fit)| fit)[..]
        && order != CellOrder::Rows
        && let Ok(game) = given.game.game(size)
    {
        return reading.with(Layout { order, ..reading.layout.clone() }, game);
    }
    reading
}
