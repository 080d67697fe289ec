use std::fmt;

use crate::game::{Cells, Size, Symmetries};
use crate::text::grouped;

/// How many boards there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Total {
    /// This many.
    Exactly(u64),
    /// No more than this. Counting them would take about as long as listing them.
    AtMost(u64),
}

impl Total {
    /// The number, exact or not.
    pub fn upper_bound(self) -> u64 {
        let (Total::Exactly(boards) | Total::AtMost(boards)) = self;
        boards
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bound = if matches!(self, Total::AtMost(_)) { "at most " } else { "" };
        write!(f, "{bound}{}", grouped(self.upper_bound()))
    }
}

/// By the number of x and then of o, how many fillings of the grid there are, or how many classes.
///
/// By Burnside's lemma, the classes are the average number of fillings that a symmetry keeps.
pub(super) fn fillings(size: Size, symmetries: &Symmetries, classes: bool) -> Vec<Vec<u128>> {
    let (count, none) = (if classes { symmetries.count() } else { 1 }, vec![0; size.cells() + 1]);
    let mut sums = vec![none.clone(); none.len()];
    for symmetry in 0..count {
        let mut kept = vec![none.clone(); none.len()];
        kept[0][0] = 1;
        // The symmetry keeps a filling if each of its cycles is all x, all o or all empty.
        for cycle in cycle_lengths(size, symmetries, symmetry) {
            for x in (0..none.len()).rev() {
                for o in (0..none.len() - x).rev() {
                    kept[x][o] += x.checked_sub(cycle).map_or(0, |x| kept[x][o])
                        + o.checked_sub(cycle).map_or(0, |o| kept[x][o]);
                }
            }
        }
        sums.iter_mut().flatten().zip(kept.iter().flatten()).for_each(|(sum, kept)| *sum += kept);
    }
    sums.iter_mut().flatten().for_each(|sum| *sum /= count as u128);
    sums
}

fn cycle_lengths(size: Size, symmetries: &Symmetries, symmetry: usize) -> Vec<usize> {
    let (mut unseen, mut lengths) = (size.all(), Vec::new());
    while let Some(start) = unseen.first() {
        let (before, mut cell) = (unseen.len(), Cells::only(start));
        while unseen.covers(cell) {
            unseen = unseen - cell;
            cell = Cells(symmetries.images_of(cell)[symmetry]);
        }
        lengths.push(before - unseen.len());
    }
    lengths
}
