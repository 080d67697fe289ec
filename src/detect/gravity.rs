//! What resting marks show: that a game has gravity, and in which order a file lists its cells.

use super::candidate::Candidate;
use super::evidence::{FEWEST_ROWS, Fared, Fit, nearly_all, usual_or_better};
use super::{Given, Sample, layout};
use crate::game::{Board, Size};
use crate::input::{CellOrder, Flags, GameOptions, Layout, Question};

/// A grid, and the order in which its cells are listed.
pub type Arrangement = (Size, CellOrder);

/// The ways to lay out cells that were taken for the rows of `size`, that one first. `reversed` is not
/// among them, as it only mirrors `rows-up`.
fn arrangements(size: Size, given: Given) -> [Arrangement; 4] {
    // What the file shows as rows may be columns.
    let is_fixed = given.game.size.is_some() || size == Size::CONNECT_FOUR;
    let turned = if is_fixed { size } else { size.transposed() };
    use CellOrder::*;
    [(size, Rows), (size, RowsUp), (turned, ColumnsUp), (turned, Columns)]
}

/// The boards of `candidate`, which has read them row by row.
fn arranged(candidate: &Candidate, (size, order): Arrangement) -> Vec<Board> {
    let mut boards = Vec::from_iter(candidate.boards.iter().flatten().copied());
    order.arrange(size, &mut boards);
    boards
}

/// Under gravity, `candidate` with its cells in the order in which the marks rest.
pub fn upright(candidate: Candidate, sample: &Sample, given: Given) -> Candidate {
    let with_fit = |(size, order): Arrangement| {
        let fared = |board: Board| if size.all_rest(board.occupied()) { Fared::Sound } else { Fared::Faulty };
        ((size, order), Fit(arranged(&candidate, (size, order)).into_iter().map(fared).collect()))
    };
    let [usual, others @ ..] = arrangements(candidate.size(), given).map(with_fit);
    let left = Vec::from_iter(usual_or_better(&usual, &others, |(_, fit)| fit).into_iter().map(|(it, _)| it));
    let Some(&(size, order)) = left.iter().find(|&&it| it != usual.0) else { return candidate };
    let Ok(game) = given.game.game(size) else { return candidate };
    Candidate { arrangements: left, ..Candidate::new(Layout { order, ..candidate.layout }, game, sample) }
}

/// Asks if the marks leave the order of the cells open.
pub fn check_order(candidate: &Candidate) -> Result<(), Question> {
    let offer = |&(size, order): &Arrangement| {
        (Flags::of("order", order).with("size", size), format!("the cells go {}", order.description()))
    };
    match &candidate.arrangements[..] {
        [] | [_] => Ok(()),
        open => Err(Question::new(
            "its marks float unless the cells are in another order",
            open.iter().map(offer),
        )),
    }
}

/// Asks if the marks have been dropped, which makes another game of it.
pub fn check_unstated(candidates: &[Candidate], sample: &Sample, given: Given) -> Result<(), Question> {
    if given.game.gravity || given.read.no_gravity {
        return Ok(());
    }
    let doubt = match () {
        _ if candidates.iter().any(|it| has_stacks(it, given)) => {
            "every mark rests on another, as in Connect Four"
        }
        _ if candidates.iter().all(|it| lists_columns(it, sample, given)) => {
            "its moves fit the columns of Connect Four"
        }
        _ => return Ok(()),
    };
    let offers = [
        ("gravity", "a mark falls to the lowest free cell of its column"),
        ("no_gravity", "a mark may go on any empty cell"),
    ];
    Err(Question::new(
        doubt,
        offers.map(|(name, meaning)| (Flags::default().switch(name, true), meaning.into())),
    ))
}

/// Whether nearly all boards of a grid above 4x4 have marks that rest on each other, in some order of the cells.
fn has_stacks(candidate: &Candidate, given: Given) -> bool {
    let are_stacked = |(size, order): Arrangement| {
        let (cells, columns) = (size.cells(), size.columns());
        // Only a mark above the bottom row tells, and only while some cell is left for it to fall to.
        let mut stacks = Vec::from_iter(arranged(candidate, (size, order)).into_iter().map(Board::occupied));
        stacks.retain(|marks| {
            marks.first().is_some_and(|top| top + columns < cells) && marks.len() + columns < cells
        });
        stacks.sort_unstable();
        stacks.dedup();
        // Hardly another game is played on this grid.
        let fewest = if (size, order) == (Size::CONNECT_FOUR, CellOrder::Rows) { 1 } else { FEWEST_ROWS };
        nearly_all(stacks.iter().filter(|&&marks| size.all_rest(marks)).count(), stacks.len().max(fewest))
    };
    let is_order_open = given.read.order.is_none() && candidate.layout.base().is_none();
    let all = arrangements(candidate.size(), given);
    candidate.size().cells() > 16
        && all[..if is_order_open { all.len() } else { 1 }].iter().copied().any(are_stacked)
}

/// Whether most lists of moves can't be played as cells, while nearly all can as columns.
fn lists_columns(candidate: &Candidate, sample: &Sample, given: Given) -> bool {
    let is_other_grid = given.game.size.is_some_and(|size| size.cells() <= 16);
    if candidate.layout.base().is_none() || candidate.fit.fits() || is_other_grid {
        return false;
    }
    let game = GameOptions { gravity: true, ..*given.game };
    let explains = |it: &Candidate| nearly_all(it.fit.sound(), it.rows) && it.fit.explains(&candidate.fit);
    layout::find(sample, Given { game: &game, ..given }).is_ok_and(|found| found.iter().any(explains))
}
