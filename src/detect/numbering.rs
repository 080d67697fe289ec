//! What the numbers of `--ply` mean: a count of the moves, or only their order.

/// How a log numbers its rows. It is settled once, on the first rows, and every row is then held to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Numbering {
    Count {
        /// The number that games start with.
        first: i64,
        /// Whether a retry gets the next number, or keeps that of the move which failed. `None` if either may be.
        counts_retries: Option<bool>,
    },
    /// Numbers that rise by any amount, such as times.
    Order {
        /// Whether two moves may share one.
        has_ties: bool,
    },
}

/// How the numbers of some games start, and how they change from row to row.
#[derive(Default)]
pub(crate) struct PlySteps {
    /// The games that start at 0, at 1, at 2 and elsewhere.
    starts: [usize; 4],
    /// The steps of 0, of 1, of 2 and of more, after a move that was played and after one that failed.
    played: [usize; 4],
    failed: [usize; 4],
}

fn bin(number: u64) -> usize {
    number.min(3) as usize
}

impl PlySteps {
    pub fn note_start(&mut self, ply: i64) {
        self.starts[bin(ply as u64)] += 1;
    }

    pub fn note_step(&mut self, from: i64, to: i64, has_failed: bool) {
        let steps = if has_failed { &mut self.failed } else { &mut self.played };
        steps[bin(from.abs_diff(to))] += 1;
    }

    /// A count starts low and mostly goes up by one.
    pub fn numbering(&self, has_boards: bool) -> Numbering {
        let ([at_0, at_1, at_2, elsewhere], [ties, ones, twos, jumps]) = (self.starts, self.played);
        let starts_low =
            if has_boards { at_0 + at_1 > at_2 + elsewhere } else { at_0 + at_1 + at_2 > elsewhere };
        let is_by_ones = ones >= twos + jumps && ones >= 2 * ties;
        // One side's moves make no boards, so without boards the other side's count as lost.
        let is_by_twos = !has_boards && twos > 2 * (ties + ones + jumps);
        if !starts_low || !(is_by_ones || is_by_twos) {
            return Numbering::Order { has_ties: ties > 0 };
        }
        let [kept, counted, ..] = self.failed;
        let first = if at_0 > 0 && at_0 >= at_1 { 0 } else { 1 };
        Numbering::Count { first, counts_retries: (kept != counted).then_some(counted > kept) }
    }
}

impl Numbering {
    /// Asks only that the numbers don't fall.
    pub const CLOCK: Numbering = Numbering::Order { has_ties: true };
}
