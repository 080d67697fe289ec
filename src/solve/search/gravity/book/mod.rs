//! The opening book: the score of every Connect Four position of up to twelve plies. It stores the
//! even plies, and the search finds the others one move later. `scripts/make_book.rs` makes the file.

mod index;

use crate::solve::search::node::Node;
pub(super) use index::PLIES;

/// The system loads only the pages that are read, so other games pay nothing for the book.
static BOOK: &[u8] = include_bytes!("scores.bin");

/// Whether the attacker wins within `node.plies`, if the book has the position.
#[inline(never)]
pub(super) fn wins(node: Node) -> Option<bool> {
    let [mover, waiter] = node.marks_by_turn();
    let score = index::get(BOOK, mover.0, waiter.0)?;
    let score = if node.attacker_to_move { score } else { -score };
    // A score of 1 is a win with one's last mark, and each point more is two plies sooner.
    Some(score > 0 && node.empty.len() < usize::from(node.plies) + 2 * score as usize)
}
