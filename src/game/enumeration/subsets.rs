use crate::game::Cells;

/// Goes through the subsets of one size of a set of cells, in lexicographic order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subsets {
    pool: Cells,
    chosen: Cells,
    /// The cells of the pool that are yet to be tried after those chosen.
    untried: Cells,
    /// How many more cells to choose; `None` once there are no more subsets.
    missing: Option<usize>,
}

impl Subsets {
    /// No subsets at all.
    pub const NONE: Subsets =
        Subsets { pool: Cells::NONE, chosen: Cells::NONE, untried: Cells::NONE, missing: None };

    pub fn new(pool: Cells, size: usize) -> Subsets {
        Subsets { pool, chosen: Cells::NONE, untried: pool, missing: Some(size) }
    }

    /// At most this many subsets are left.
    pub fn upper_bound(&self) -> u128 {
        self.missing.map_or(0, |missing| binomial(self.pool.len(), self.chosen.len() + missing))
    }

    /// The next subset. As a shortcut, it may skip subsets whose first cells `may_begin` rejects.
    #[inline(always)]
    pub fn next(&mut self, mut may_begin: impl FnMut(Cells) -> bool) -> Option<Cells> {
        /// With fewer cells left to choose, calling `may_begin` costs more than it saves.
        const WORTH_ASKING: usize = 4;
        let mut missing = self.missing.take()?;
        if missing == 0 {
            return Some(Cells::NONE);
        }
        loop {
            while self.untried.len() < missing {
                let last = self.chosen.0.checked_ilog2()?;
                self.chosen = self.chosen - Cells::only(last as usize);
                self.untried = self.pool & Cells(u64::MAX << last << 1);
                missing += 1;
            }
            let cell = Cells::only(self.untried.first()?);
            self.untried = self.untried - cell;
            if missing == 1 {
                self.missing = Some(missing);
                return Some(self.chosen | cell);
            }
            if missing < WORTH_ASKING || may_begin(self.chosen | cell) {
                self.chosen |= cell;
                missing -= 1;
            }
        }
    }
}

pub(super) fn binomial(all: usize, chosen: usize) -> u128 {
    (0..chosen as u128).fold(1, |product, index| product * (all as u128 - index) / (index + 1))
}
