//! The boards after each move, side by side in a vector with a lane for each column.

use fearless_simd::{mask64x8, prelude::*, u64x8};

use super::OpenNode;
use super::grid::{Grid, Side};

/// How many columns one vector holds.
pub(super) const LANES: usize = 8;

/// The boards after the moves in eight columns. `mover` is the side that made the move, and `waiter` the side
/// that must now reply.
#[derive(Clone, Copy)]
pub(super) struct Children<S: Simd> {
    /// The cell just marked, or none in a lane that has no move.
    pub moved: u64x8<S>,
    pub mover: Side<u64x8<S>>,
    pub waiter: Side<u64x8<S>>,
    pub empty: u64x8<S>,
    pub playable: u64x8<S>,
    /// The waiter's moves that don't lose at once.
    pub replies: u64x8<S>,
}

impl<S: Simd> Children<S> {
    #[inline(always)]
    pub fn new(grid: &Grid, moved: u64x8<S>, open: &OpenNode) -> Children<S> {
        let ([mover, waiter], none) = (open.node.marks_by_turn(), u64x8::splat(moved.simd, 0));
        let empty = moved ^ open.node.empty.0;
        // A move blocks none of its own side's lines, and makes no threat for the other side.
        let mover = Side { cover: none | open.cover, ..Side::new(grid, moved | mover.0, empty) };
        let waiter = Side { threats: empty & open.threats, ..Side::new(grid, none | waiter.0, empty) };
        let playable = grid.playable(empty);
        let blocks = playable & mover.threats;
        let replies = blocks.simd_eq(0).select(playable, blocks) & !grid.down(mover.threats);
        let replies = (blocks & (blocks - 1)).simd_eq(0).select(replies, none);
        Children { moved, mover, waiter, empty, playable, replies }
    }

    /// The lanes that have a move.
    #[inline(always)]
    pub fn exist(&self) -> mask64x8<S> {
        self.moved.simd_ne(0)
    }
}
