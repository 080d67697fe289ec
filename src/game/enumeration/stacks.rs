//! The fillings in which no mark floats.

use super::subsets::binomial;
use crate::game::{Cells, Size};

/// A *shape* is a set of occupied cells in which none floats. This numbers the shapes of each size from 0.
#[derive(Clone, Debug)]
pub(super) struct Shapes {
    /// `stacks[column][height]` is the lowest `height` cells of that column.
    stacks: Vec<Vec<Cells>>,
    /// `counts[columns][marks]` is the number of ways to stack `marks` marks in `columns` columns.
    counts: Vec<Vec<u128>>,
}

impl Shapes {
    pub fn new(size: Size) -> Shapes {
        let stack = |column, height| size.column(column).iter().skip(size.rows() - height).collect();
        let stacks =
            (0..size.columns()).map(|column| (0..=size.rows()).map(|it| stack(column, it)).collect());
        let mut counts = vec![(0..=size.cells()).map(|marks| u128::from(marks == 0)).collect::<Vec<_>>()];
        for columns in 0..size.columns() {
            let with_one_more =
                |marks: usize| counts[columns][marks.saturating_sub(size.rows())..=marks].iter().sum();
            counts.push((0..=size.cells()).map(with_one_more).collect());
        }
        Shapes { stacks: stacks.collect(), counts }
    }

    pub fn count(&self, marks: usize) -> u128 {
        self.counts[self.stacks.len()][marks]
    }

    /// Shape number `rank` among those with `marks` marks. Shapes with taller left columns come first.
    pub fn get(&self, mut marks: usize, mut rank: u128) -> Cells {
        let mut shape = Cells::NONE;
        for (stacks, later) in self.stacks.iter().zip(self.counts.iter().rev().skip(1)) {
            let mut height = marks.min(stacks.len() - 1);
            while let Some(rest) = rank.checked_sub(later[marks - height]) {
                (rank, height) = (rest, height - 1);
            }
            (shape, marks) = (shape | stacks[height], marks - height);
        }
        shape
    }

    /// How many fillings have `x` and `o` marks of each side. With `classes`, mirror images count once.
    pub fn fillings(&self, [x, o]: [usize; 2], classes: bool) -> u128 {
        let of_columns = |columns: usize, x, o| self.counts[columns][x + o] * binomial(x + o, x);
        let columns = self.stacks.len();
        if !classes {
            return of_columns(columns, x, o);
        }
        // A symmetric filling is given by its left half, and by the middle column if there is one.
        let halves = (0..=x / 2).flat_map(|x| (0..=o / 2).map(move |o| (x, o)));
        let symmetric = halves
            .map(|(a, b)| of_columns(columns / 2, a, b) * of_columns(columns % 2, x - 2 * a, o - 2 * b));
        (of_columns(columns, x, o) + symmetric.sum::<u128>()) / 2
    }
}
