//! Move ordering: which child is likely to succeed, and to be quick to prove.

use fearless_simd::{prelude::*, u64x8};

use super::children::Children;
use super::follow_up::FollowUp;
use super::grid::Grid;

/// What each feature in [`weights`] is worth to the defender, and to the attacker. The factors were
/// fitted to the nodes searched on positions of seeded random games. They can't change an answer.
const FACTORS: [[i32; 10]; 2] =
    [[80, 48, 88, 107, 18, 34, -19, -14, -9, -27], [95, 33, 37, 89, 84, 34, -7, -12, -8, -23]];

/// A weight for each child; the heaviest is tried first.
#[inline(always)]
pub(super) fn weights<S: Simd>(
    grid: &Grid,
    children: &Children<S>,
    follow_up: &FollowUp<S>,
    is_even: bool,
    is_attacker: bool,
) -> [i32; 8] {
    let Children { moved, mover, waiter, empty, playable, replies } = *children;
    // The rows that the mover gets if the columns fill up in turn.
    let own_rows = if is_even { grid.upper_rows } else { !grid.upper_rows };
    let later = mover.threats & !playable;
    let undercut = grid.above(waiter.threats);
    let zero = u64x8::splat(empty.simd, 0);
    let (mut two_short, mut open_to_waiter) = (zero, zero);
    for direction in grid.directions {
        let open = direction.lines_in(mover.marks | empty);
        two_short += direction.nearly_full(open, mover.marks).1.count_ones();
        open_to_waiter += direction.lines_in(waiter.marks | empty).count_ones();
    }
    let features = [
        (later & !undercut & own_rows).count_ones(),
        (later & !undercut & !own_rows).count_ones(),
        (mover.threats & playable).count_ones(),
        (later & grid.up(playable)).count_ones(),
        (mover.threats & grid.up(mover.threats)).count_ones(),
        two_short,
        open_to_waiter,
        follow_up.unstopped,
        grid.above(moved).count_ones(),
        replies.count_ones(),
    ];
    let mut weights = zero;
    for (feature, factor) in features.into_iter().zip(FACTORS[usize::from(is_attacker)]) {
        weights += feature * factor as u64;
    }
    weights.to_array().map(|weight| weight as i32)
}
