//! The opening book: the outcome of every Connect Four position of eight plies. A search from an
//! earlier position ends there. `scripts/make_book.rs` makes the file.

mod index;

use std::cmp::Ordering::{Greater, Less};
use std::ops::ControlFlow::{self, Break, Continue};

use crate::solve::search::node::Node;
pub(super) use index::PLIES;

static BOOK: &[u8; index::BYTES] = include_bytes!("outcomes.bin");

/// Whether the attacker wins a node with [`PLIES`] marks, if its outcome tells. A win does not tell
/// how soon it comes.
#[inline(never)]
pub(super) fn answer(node: Node) -> ControlFlow<bool> {
    let [mover, waiter] = node.marks_by_turn();
    let Some(value) = index::get(BOOK, mover.0, waiter.0) else { return Continue(()) };
    let wins = value == if node.attacker_to_move { Greater } else { Less };
    let has_all_plies = usize::from(node.plies) + 1 >= node.empty.len();
    if !wins || has_all_plies { Break(wins) } else { Continue(()) }
}
