//! Lines and columns as shifts of a bitboard, on one board or on a vector of boards.
//!
//! Cells are numbered from the top left, so a shift to the right by a row moves them up. A line is
//! named by its first cell, and the lines that run one way make one bitboard.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use crate::game::{Cells, Game, run_starts};

/// A bitboard, or several side by side.
pub(super) trait Bits:
    Copy
    + BitAnd<Output = Self>
    + BitAnd<u64, Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl<T> Bits for T where
    T: Copy
        + BitAnd<Output = T>
        + BitAnd<u64, Output = T>
        + BitOr<Output = T>
        + Not<Output = T>
        + Shl<u32, Output = T>
        + Shr<u32, Output = T>
{
}

/// The lines that run one way.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Direction {
    /// How far the cell number moves from one cell of a line to the next.
    step: u32,
    length: u32,
    /// The first cells of all its lines.
    starts: u64,
}

impl Direction {
    /// The lines that lie wholly in `cells`.
    #[inline(always)]
    pub fn lines_in<B: Bits>(self, cells: B) -> B {
        run_starts(
            cells,
            self.length,
            #[inline(always)]
            |runs, by| runs & runs >> (by * self.step),
        ) & self.starts
    }

    /// Those of `lines` in which `marks` lack at most one cell, and those in which they lack at most two.
    #[inline(always)]
    pub fn nearly_full<B: Bits>(self, lines: B, marks: B) -> (B, B) {
        let (mut full, mut one_short, mut two_short) = (lines & marks, lines, lines);
        for i in 1..self.length {
            let is_marked = marks >> (i * self.step);
            two_short = two_short & is_marked | one_short;
            one_short = one_short & is_marked | full;
            full = full & is_marked;
        }
        (one_short, two_short)
    }

    /// All the cells of `lines`.
    #[inline(always)]
    pub fn cells_of<B: Bits>(self, lines: B) -> B {
        let mut cells = lines;
        for i in 1..self.length {
            cells = cells | lines << (i * self.step);
        }
        cells
    }
}

/// A grid of at least two rows, with its lines.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Grid {
    pub rows: u32,
    pub columns: u32,
    pub directions: [Direction; 4],
    pub first_column: u64,
    /// The top row and every other one below it. On six rows these are the even rows.
    pub upper_rows: u64,
}

impl Grid {
    pub fn new(game: &Game) -> Grid {
        let (size, length) = (game.size(), game.line() as u32);
        let is_upper = |&cell: &usize| size.locate(cell).0.is_multiple_of(2);
        Grid {
            rows: size.rows() as u32,
            columns: size.columns() as u32,
            directions: game.directions().map(|(step, starts)| Direction { step, length, starts: starts.0 }),
            first_column: size.column(0).0,
            upper_rows: size.all().iter().filter(is_upper).collect::<Cells>().0,
        }
    }

    pub fn is_connect_four(&self) -> bool {
        (self.rows, self.columns, self.directions[0].length) == (6, 7, 4)
    }

    /// Connect Four's grid again, with its distances as constants. The compiler then unrolls every
    /// loop over them.
    #[inline(always)]
    pub fn with_connect_four_constants(&self) -> Grid {
        let fixed = |i: usize, step| Direction { step, length: 4, starts: self.directions[i].starts };
        let directions = [fixed(0, 1), fixed(1, 7), fixed(2, 8), fixed(3, 6)];
        Grid { rows: 6, columns: 7, directions, ..*self }
    }

    /// The cells directly above `cells`.
    #[inline(always)]
    pub fn up<B: Bits>(&self, cells: B) -> B {
        cells >> self.columns
    }

    /// The cells directly below `cells`, and stray bits beyond the grid.
    #[inline(always)]
    pub fn down<B: Bits>(&self, cells: B) -> B {
        cells << self.columns
    }

    /// Every cell that is above one of `cells`, in its column.
    #[inline(always)]
    pub fn above<B: Bits>(&self, cells: B) -> B {
        let mut above = self.up(cells);
        for doubling in 0..(self.rows - 1).next_power_of_two().ilog2() {
            above = above | above >> (self.columns << doubling);
        }
        above
    }

    /// The whole columns of `cells`.
    #[inline(always)]
    pub fn columns_of<B: Bits>(&self, cells: B) -> B {
        let mut columns = cells | self.above(cells);
        for doubling in 0..self.rows.next_power_of_two().ilog2() {
            columns = columns | columns << (self.columns << doubling);
        }
        columns
    }

    /// The lowest of the `empty` cells in each column.
    #[inline(always)]
    pub fn playable<B: Bits>(&self, empty: B) -> B {
        empty & !self.up(empty)
    }
}

/// One side's marks, and the lines that it can still complete.
#[derive(Clone, Copy)]
pub(super) struct Side<B> {
    pub marks: B,
    /// The cells of the lines that the other side has not blocked.
    pub cover: B,
    /// The empty cells that complete a line.
    pub threats: B,
}

impl<B: Bits> Side<B> {
    #[inline(always)]
    pub fn new(grid: &Grid, marks: B, empty: B) -> Side<B> {
        let none = marks & !marks;
        let (mut cover, mut threats) = (none, none);
        for direction in grid.directions {
            let open = direction.lines_in(marks | empty);
            cover = cover | direction.cells_of(open);
            threats = threats | direction.cells_of(direction.nearly_full(open, marks).0);
        }
        Side { marks, cover, threats: threats & empty }
    }

    /// The cells that are of use to this side. A mark on no open line is left out, so positions
    /// that differ only in such marks share a key.
    #[inline(always)]
    pub fn useful(&self, empty: B) -> B {
        self.marks & self.cover | empty
    }
}
