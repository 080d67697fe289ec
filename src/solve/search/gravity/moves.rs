//! A look at all the moves of a node at once: which of them settle it, and which are left to search.

use std::hint::select_unpredictable;
use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::{prelude::*, u64x8};

use super::children::{Children, LANES};
use super::follow_up::FollowUp;
use super::{Gravity, MIRRORED_MARKS, OpenNode, order};
use crate::game::Cells;
use crate::solve::search::node::Node;
use crate::solve::search::proofs::Proofs;
use crate::solve::search::transposition::Key;

/// The `WIDTH` that selects the search compiled for Connect Four. No other grid uses it.
pub(super) const CONNECT_FOUR: usize = LANES;
/// The `WIDTH` for every other grid: 64 cells in two rows make at most 32 columns.
pub(super) const ANY_GRID: usize = 32;

/// The moves of a node on a grid of at most `WIDTH` columns, by column.
pub(super) struct Moves<const WIDTH: usize> {
    /// The columns that are left to search.
    pub untried: Cells,
    pub cells: [u8; WIDTH],
    weights: [i32; WIDTH],
    // The parts of the [`OpenNode`] after each move.
    keys: [[u64; WIDTH]; 2],
    covers: [u64; WIDTH],
    threats: [u64; WIDTH],
    replies: [u64; WIDTH],
}

impl<const WIDTH: usize> Moves<WIDTH> {
    pub const NONE: Self = Moves {
        untried: Cells::NONE,
        cells: [0; WIDTH],
        weights: [0; WIDTH],
        keys: [[0; WIDTH]; 2],
        covers: [0; WIDTH],
        threats: [0; WIDTH],
        replies: [0; WIDTH],
    };

    /// Breaks with whether the attacker wins `open`, if a shortcut or the table tells. Otherwise it fills
    /// `self` with the moves to search.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        gravity: &Gravity,
        proofs: Proofs,
        open: &OpenNode,
    ) -> ControlFlow<bool> {
        let (grid, columns) = match WIDTH {
            CONNECT_FOUR => (&gravity.grid.with_connect_four_constants(), &gravity.columns[..1]),
            _ => (&gravity.grid, &gravity.columns[..]),
        };
        let (node, is_attacker) = (open.node, open.node.attacker_to_move);
        let (is_even, table) = (node.empty.len() % 2 == 1, proofs.table(node.plies - 1));
        for (group, &columns) in columns.iter().enumerate() {
            let moved = u64x8::load_array(simd, columns) & open.moves;
            let children = Children::new(grid, moved, open);
            if (children.exist() & children.replies.simd_eq(0)).any_true() {
                return Break(is_attacker);
            }
            if node.plies == 3 {
                continue;
            }

            // A look-up waits for memory, so the entries are prefetched here and read after the other work.
            let (first, lanes) = (group * LANES, Cells(children.exist().to_bitmask() << (group * LANES)));
            store(&mut self.keys[0][first..], children.waiter.useful(children.empty));
            store(&mut self.keys[1][first..], children.mover.useful(children.empty));
            if node.marks() < MIRRORED_MARKS {
                self.mirror_keys(gravity, lanes, node);
            }
            for column in lanes.iter() {
                table.prefetch(self.key(column, node));
            }

            let follow_up = FollowUp::new(grid, &children, is_even);
            // How many cells must stay empty for a win to be in time. The attacker wins only on its own
            // plies, so a bound of one ply more than the limit is still good enough.
            let to_spare = (node.empty.len() - usize::from(node.plies)).saturating_sub(1) as u64;
            let succeeds = match is_attacker {
                true => follow_up.wins & follow_up.unreached.simd_ge(to_spare),
                false => follow_up.holds | children.waiter.cover.simd_eq(0),
            };
            if (children.exist() & succeeds).any_true() {
                return Break(is_attacker);
            }

            let weights = order::weights(grid, &children, &follow_up, is_even, is_attacker);
            let successes = proofs.history().after(open.last_move, is_attacker);
            for lane in 0..LANES {
                let (column, cell) = (first + lane, moved[lane].trailing_zeros() as u8 % 64);
                self.cells[column] = cell;
                // The column breaks ties, and tells which move a weight belongs to.
                self.weights[column] =
                    (weights[lane] + successes.weight(cell)) * ANY_GRID as i32 + column as i32;
            }
            store(&mut self.covers[first..], children.waiter.cover);
            store(&mut self.threats[first..], children.mover.threats);
            store(&mut self.replies[first..], children.replies);
            self.untried |= lanes;
        }
        for column in self.untried.iter() {
            let known = table.get(self.key(column, node), node.plies - 1);
            if known == Some(is_attacker) {
                return Break(is_attacker);
            }
            self.untried.0 ^= u64::from(known.is_some()) << column;
        }
        if self.untried.is_empty() { Break(!is_attacker) } else { Continue(()) }
    }

    #[inline(always)]
    fn key(&self, column: usize, parent: Node) -> Key {
        Key::new([self.keys[0][column], self.keys[1][column]], !parent.attacker_to_move)
    }

    #[cold]
    fn mirror_keys(&mut self, gravity: &Gravity, columns: Cells, parent: Node) {
        for column in columns.iter() {
            [self.keys[0][column], self.keys[1][column]] =
                self.key(column, parent).least_image(&gravity.mirror).open;
        }
    }

    /// Removes the untried move of highest weight, and gives the node after it. Which move that is can't be
    /// predicted, so it is found without branches.
    #[inline(always)]
    pub fn take_best(&mut self, parent: &OpenNode) -> Option<OpenNode> {
        if self.untried.is_empty() {
            return None;
        }
        let weight =
            |column| select_unpredictable(self.untried.contains(column), self.weights[column], i32::MIN);
        let column = (0..WIDTH).map(weight).max()? as usize % ANY_GRID;
        self.untried = self.untried - Cells::only(column);
        let node = parent.node.after(self.cells[column].into());
        Some(OpenNode {
            node,
            key: self.key(column, parent.node),
            cover: self.covers[column],
            threats: self.threats[column],
            moves: self.replies[column],
            last_move: self.cells[column],
        })
    }
}

#[inline(always)]
fn store<S: Simd>(columns: &mut [u64], lanes: u64x8<S>) {
    columns[..LANES].copy_from_slice(lanes.as_slice());
}
