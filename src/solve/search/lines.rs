//! The lines that each side can still complete, and the order in which moves are tried.

use crate::game::{Cells, Game};

/// The game's lines, with those that overlap along one row, column or diagonal next to each other.
/// Neighbours in this order can share a pair of cells in a [pairing](super::pairing).
pub(super) fn sorted_for_pairing(game: &Game) -> Vec<Cells> {
    let mut lines: Vec<Cells> = game.lines().collect();
    lines.sort_by_key(|line| {
        let start = line.0.trailing_zeros();
        let step = (line.0 >> start >> 1).trailing_zeros() + 1;
        (step, start % step, start)
    });
    lines
}

/// The lines that one side can still complete within the plies of the search.
pub(super) struct LiveLines {
    /// The empty cells of each line, and in `whole` all its cells. Only the first `count` entries are live.
    gaps: Box<[Cells]>,
    whole: Box<[Cells]>,
    count: usize,
    /// All cells of the live lines, marked or not.
    pub cover: Cells,
    /// The cells that complete a line.
    pub threats: Cells,
    /// The cells that leave a line one mark short.
    pub threat_makers: Cells,
}

impl LiveLines {
    pub fn new(lines: &[Cells]) -> LiveLines {
        let none = Cells::NONE;
        let (gaps, whole) = (lines.into(), lines.into());
        LiveLines { gaps, whole, count: 0, cover: none, threats: none, threat_makers: none }
    }

    /// Finds those of `lines` that `marks` and at most `turns` of the `empty` cells complete.
    #[inline(always)]
    pub fn find(&mut self, lines: &[Cells], marks: Cells, empty: Cells, turns: usize) {
        let (open, mut unblocked) = (marks | empty, 0);
        for &line in lines {
            self.whole[unblocked] = line;
            unblocked += usize::from(open.covers(line));
        }
        self.count = unblocked;
        self.retain(empty, |gap| gap.len() <= turns);
    }

    /// Keeps the lines whose empty cells pass `keep`. That is unpredictable, so masks replace branches.
    #[inline(always)]
    pub fn retain(&mut self, empty: Cells, keep: impl Fn(Cells) -> bool) {
        let (mut count, mut cover, mut threats, mut threat_makers) = (0, 0, 0, 0);
        let (whole, gaps) = (&mut self.whole[..self.count], &mut self.gaps[..self.count]);
        let all_if = |condition: bool| u64::from(condition).wrapping_neg();
        for index in 0..whole.len() {
            let (line, gap) = (whole[index], whole[index] & empty);
            (whole[count], gaps[count]) = (line, gap);
            let kept = keep(gap);
            count += usize::from(kept);
            cover |= line.0 & all_if(kept);
            threats |= gap.0 & all_if(kept & (gap.len() == 1));
            threat_makers |= gap.0 & all_if(kept & (gap.len() == 2));
        }
        (self.count, self.cover) = (count, Cells(cover));
        (self.threats, self.threat_makers) = (Cells(threats), Cells(threat_makers));
    }

    /// The empty cells of each line.
    #[inline(always)]
    pub fn gaps(&self) -> &[Cells] {
        &self.gaps[..self.count]
    }

    /// The threats that a mark on `cell` makes.
    #[inline(always)]
    pub fn threats_after(&self, cell: usize) -> Cells {
        let cell = Cells::only(cell);
        let made = self.gaps().iter().map(|&gap| if gap.len() == 2 && gap.covers(cell) { gap.0 } else { 0 });
        Cells(made.fold(0, |all, gap| all | gap)) - cell
    }

    /// The cells on more than one of the lines that `counts` picks by their empty cells.
    #[inline(always)]
    pub fn crossings(&self, counts: impl Fn(Cells) -> bool) -> Cells {
        let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
        for &gap in self.gaps() {
            let gap = if counts(gap) { gap } else { Cells::NONE };
            twice |= once & gap;
            once |= gap;
        }
        twice
    }

    /// The sum of the lines' weights.
    #[inline(always)]
    pub fn potential(&self) -> i32 {
        self.gaps().iter().map(|&gap| weight(gap)).sum()
    }

    /// Adds each line's weight, times `factor`, to its empty cells. Also narrows each cell's
    /// `dominators`: the cells that are on every live line that it is on.
    #[inline(always)]
    pub fn weigh(&self, factor: i32, weights: &mut [i32; 64], dominators: &mut [Cells; 64]) {
        for &gap in self.gaps() {
            let weight = weight(gap) * factor;
            for cell in gap.iter() {
                weights[cell] += weight;
                dominators[cell] = dominators[cell] & gap;
            }
        }
    }
}

/// The weight of a complete line.
pub(super) const COMPLETE: i32 = 1 << 16;

/// The chance that random play completes a line, times [`COMPLETE`]: it halves with each empty
/// cell. Tiny weights are rounded up, which can only make the search prove less.
#[inline(always)]
fn weight(gap: Cells) -> i32 {
    COMPLETE >> gap.len().min(16)
}

/// The live lines of both sides, at the node last looked at.
pub(super) struct LinesBySide {
    pub attacker: LiveLines,
    pub defender: LiveLines,
}

/// Moves to try, heaviest first.
#[derive(Clone)]
pub(super) struct OrderedMoves {
    pub cells: Cells,
    pub weights: [i32; 64],
}

impl OrderedMoves {
    #[inline(always)]
    pub fn new(cells: Cells) -> OrderedMoves {
        OrderedMoves { cells, weights: [0; 64] }
    }
}

impl Iterator for OrderedMoves {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let ranked = self.cells.iter().map(|cell| i64::from(self.weights[cell]) << 6 | cell as i64);
        let cell = (ranked.max()? & 63) as usize;
        self.cells = self.cells - Cells::only(cell);
        Some(cell)
    }
}
