//! Move ordering: which child is likely to succeed, and to be quick to prove.

use fearless_simd::{i32x16, prelude::*, u64x8};

use super::children::Children;
use super::follow_up::FollowUp;
use super::grid::Grid;

/// What each feature in [`weights`] is worth to the defender, and to the attacker. The factors were
/// fitted to the nodes searched on positions of seeded random games. They can't change an answer.
const FACTORS: [[i32; 10]; 2] =
    [[200, 110, 95, 115, -42, 38, -15, -30, -11, -62], [130, 130, 55, 90, -40, 36, -2, -22, -6, -41]];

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
    // Lines that start on the same cell count once, which is close enough and saves counting.
    let mut two_short = zero;
    for direction in grid.directions {
        let open = direction.lines_in(mover.marks | empty);
        two_short |= direction.nearly_full(open, mover.marks).1;
    }
    let features = [
        (later & !undercut & own_rows).count_ones(),
        (later & !undercut & !own_rows).count_ones(),
        (mover.threats & playable).count_ones(),
        (later & grid.up(playable)).count_ones(),
        playable.count_ones(),
        two_short.count_ones(),
        (waiter.cover & empty).count_ones(),
        follow_up.unstopped.count_ones(),
        grid.above(moved).count_ones(),
        replies.count_ones(),
    ];
    // The counts are small, so the low half of each lane will do. Those multiply faster.
    let mut weights: i32x16<S> = zero.bitcast();
    for (feature, factor) in features.into_iter().zip(FACTORS[usize::from(is_attacker)]) {
        weights += feature.bitcast::<i32x16<S>>() * factor;
    }
    weights.bitcast::<u64x8<S>>().to_array().map(|weight| weight as i32)
}
