//! The follow-up strategy, which settles a position by the parity of its rows (Allis's claimeven).
//!
//! The follower has just moved. It pairs the empty cells of each column from the top down, and answers
//! a mark on the lower cell of a pair on the upper one. A playable cell that is left over is answered
//! on another such cell. So the follower is sure of the upper cells, and the leader gets at most the
//! rest. If that makes no line for the leader, the follower can't lose.
//!
//! This needs an even number of empty cells. With an odd number the follower needs a threat on a
//! lower row, and pairs that column the other way. Its top cell has no partner, but is never reached.

use fearless_simd::{mask64x8, prelude::*, u64x8};

use super::children::Children;
use super::grid::Grid;

/// What the strategy achieves for the side that has just moved, on each child.
pub(super) struct FollowUp<S: Simd> {
    /// The leader makes no line.
    pub holds: mask64x8<S>,
    /// The leader makes no line, and the follower makes one.
    pub wins: mask64x8<S>,
    /// How many cells stay empty, as they are above one on which the follower wins.
    pub unreached: u64x8<S>,
    /// The first cells of the leader's lines that the strategy fails to stop.
    pub unstopped: u64x8<S>,
}

impl<S: Simd> FollowUp<S> {
    /// `is_even` tells whether the children have an even number of empty cells.
    #[inline(always)]
    pub fn new(grid: &Grid, children: &Children<S>, is_even: bool) -> FollowUp<S> {
        let Children { mover: follower, waiter: leader, empty, playable, .. } = *children;
        let none = u64x8::splat(empty.simd, 0);
        let (mut upper, mut is_paired) = (none | grid.upper_rows, none.simd_eq(0));
        if !is_even {
            // The follower's threat is useless above a cell on which the leader would complete a line.
            let useful = follower.threats & !(playable | upper | grid.above(leader.threats & upper));
            let threat = useful & (none - useful);
            (upper, is_paired) = (upper ^ grid.columns_of(threat), threat.simd_ne(0));
        }
        let sure = empty & upper & !playable;
        let unreached = grid.above(follower.threats & sure);
        let leader_cells = leader.marks | empty & !(sure | unreached);
        let follower_cells = follower.marks | sure & !unreached;

        let (mut made, mut unstopped) = (none, none);
        for direction in grid.directions {
            let lines = direction.lines_in(follower_cells);
            made |= lines;
            // A line right above one of the follower's comes too late (Allis's aftereven).
            unstopped |= direction.lines_in(leader_cells) & !grid.above(lines);
        }
        let holds = is_paired & unstopped.simd_eq(0);
        FollowUp { holds, wins: holds & made.simd_ne(0), unreached: unreached.count_ones(), unstopped }
    }
}
