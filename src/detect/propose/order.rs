//! Under gravity, the order in which a file lists its cells shows in how the marks rest.

use crate::detect::candidate::Candidate;
use crate::detect::evidence::{Fit, RowFit, usual_or_better};
use crate::detect::given::UserOptions;
use crate::detect::sample::Sample;
use crate::game::{Board, Size};
use crate::input::{CellOrder, Layout};

/// The ways to lay out cells that were taken for the rows of `size`, that one first. `reversed` is not
/// among them, as it only mirrors `rows-up`.
pub fn arrangements(size: Size, given: UserOptions) -> [(Size, CellOrder); 4] {
    use CellOrder::*;
    // What the file shows as rows may be columns.
    let is_fixed = given.game.size.is_some() || size == Size::CONNECT_FOUR;
    let turned = if is_fixed { size } else { size.transposed() };
    [(size, Rows), (size, RowsUp), (turned, ColumnsUp), (turned, Columns)]
}

/// `candidate`, which was read row by row, in the one order in which its marks clearly rest.
pub fn upright(candidate: Candidate, sample: &Sample, given: UserOptions) -> Candidate {
    let with_fit = |(size, order): (Size, CellOrder)| {
        let mut boards = Vec::from_iter(candidate.boards.iter().flatten().copied());
        order.arrange(size, &mut boards);
        let fared =
            |board: Board| if size.all_rest(board.occupied()) { RowFit::Sound } else { RowFit::Faulty };
        (size, order, Fit(boards.into_iter().map(fared).collect()))
    };
    let [usual, others @ ..] = arrangements(candidate.size(), given).map(with_fit);
    if let [(size, order, _)] = usual_or_better(&usual, &others, |(.., fit)| fit)[..]
        && order != CellOrder::Rows
        && let Ok(game) = given.game.game(size)
    {
        return Candidate::new(Layout { order, ..candidate.layout }, game, sample);
    }
    candidate
}
