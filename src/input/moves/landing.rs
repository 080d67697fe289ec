//! Under gravity, where a move that a file names comes to rest.

use super::Listed;
use crate::game::{Cells, Game, Size};

/// Whether a move that names the row `named` may rest on row `row`. Files count rows from the top or from
/// the bottom, and a move that names none has row 0.
#[inline]
fn may_rest(named: usize, row: usize, size: Size) -> bool {
    named == 0 || named == row || named == size.rows() - 1 - row
}

/// The one of `places` that is in the column of `cell`. If there is none, or `cell` names another row, it
/// is `cell` itself, which then can't be played.
#[inline]
pub(crate) fn landing(cell: usize, places: Cells, size: Size) -> usize {
    let (named, column) = size.locate(cell);
    let place = (places & size.column(column)).first();
    place.filter(|&place| may_rest(named, size.locate(place).0, size)).unwrap_or(cell)
}

/// Lands the moves of a game in turn, from the empty board. Stops and returns false at one that can't land.
#[inline]
pub(crate) fn land_all(moves: &mut [Listed], game: &Game) -> bool {
    let (size, mut heights) = (game.size(), [0; Size::MAX_CELLS]);
    moves.iter_mut().filter(|listed| listed.cell < Listed::OFF_BOARD).all(|listed| {
        let cell = usize::from(listed.cell);
        let (named, column) = if cell < size.columns() { (0, cell) } else { size.locate(cell) };
        heights[column] += 1u8;
        let row = size.rows().checked_sub(heights[column].into()).filter(|&row| may_rest(named, row, size));
        row.map(|row| listed.cell = (row * size.columns() + column) as u8).is_some()
    })
}
