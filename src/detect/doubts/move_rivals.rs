//! The rivals of a reading that has moves to grade.

use strum::VariantArray;

use crate::audit::MoveReader;
use crate::detect::moves::{axes, tried, with_each_base};
use crate::detect::reading::Reading;
use crate::detect::user_options::UserOptions;
use crate::input::{CellOrder, Layout};

/// Copies of `reading` whose moves `reader` reads: one for each base, 0 or 1, that fits them.
fn with_moves(reading: &Reading, reader: &MoveReader, given: UserOptions) -> Vec<Reading> {
    let all = with_each_base(reading, reader, given);
    all.into_iter().map(|moves| Reading { moves: Some(moves), ..reading.clone() }).collect()
}

/// A copy of the reader of the moves to grade. Doubts about moves are only raised if there is one.
pub fn reader_of(reading: &Reading) -> MoveReader {
    reading.moves.as_ref().expect("there are moves to grade").reader.clone()
}

pub fn other_base(usual: &Reading, _: UserOptions) -> Vec<Reading> {
    let reader = reader_of(usual);
    let Some(base) = reader.base() else { return Vec::new() };
    vec![Reading { moves: Some(tried(usual, reader.with_base(Some(1 - base)))), ..usual.clone() }]
}

pub fn already_played(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    let mut reader = reader_of(usual);
    reader.is_after = true;
    with_moves(usual, &reader, given)
}

/// The rival in which a move's two fields are column then row, unless their names tell the order.
pub fn column_first(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    let mut reader = reader_of(usual);
    if reader.columns.len() != 2 || !axes(usual, &reader.columns).contains(&None) {
        return Vec::new();
    }
    reader.columns.reverse();
    with_moves(usual, &reader, given)
}

/// The boards with their cells in each other order that keeps the grid's shape. Moves that number the cells
/// differently are handled by rearranging the boards.
pub fn other_orders(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    let (size, own) = (usual.size(), usual.layout.order);
    let keeps_shape =
        |order: CellOrder| size.rows() == size.columns() || order.is_by_columns() == own.is_by_columns();
    let orders = CellOrder::VARIANTS.iter().filter(|&&order| order != own && keeps_shape(order));
    let turned = orders.map(|&order| usual.with(Layout { order, ..usual.layout.clone() }, usual.game()));
    turned.flat_map(|turned| with_moves(&turned, &reader_of(usual), given)).collect()
}
