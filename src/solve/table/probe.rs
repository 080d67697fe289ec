//! Looking positions up, a few at a time. All their offsets are worked out before any is read, so
//! that the cache misses overlap.

use fearless_simd::{prelude::*, u8x32};

use super::half::{self, Half, HalfIndex};
use super::layout::{Siblings, TableLayout};
use super::score::Score;
use super::{MAX_CELLS, Tablebase};
use crate::game::{Cells, Player, Position};
use crate::solve::{Detail, Solution};

/// The scores read for one position: its child's for each cell, and its own at index `OWN`.
const SCORES: usize = 32;
const OWN: usize = SCORES - 1;

/// Look-up tables from each byte of a set of cells to its base-3 codes in the two halves of the grid.
pub(super) struct HalfCodes(Box<[[u64; 256]; MAX_CELLS.div_ceil(8)]>);

impl HalfCodes {
    pub fn new(TableLayout { rows, columns, .. }: &TableLayout) -> HalfCodes {
        let mut codes = Box::new([[0; 256]; MAX_CELLS.div_ceil(8)]);
        for cell in (rows.cells | columns.cells).iter() {
            let (codes, bit) = (&mut codes[cell / 8], 1 << (cell % 8));
            let digits = u64::from(rows.digits[cell]) << 32 | u64::from(columns.digits[cell]);
            (0..bit).for_each(|lower| codes[bit | lower] = codes[lower] + digits);
        }
        HalfCodes(codes)
    }

    /// The codes of the rows' half and of the columns' half.
    #[inline(always)]
    fn of(&self, own: Cells, other: Cells, mover: Player) -> (usize, usize) {
        let sum = |marks: Cells, side: Player| {
            let bytes = self.0.iter().zip(marks.0.to_le_bytes());
            bytes.map(|(codes, byte)| codes[usize::from(byte)]).sum::<u64>() * half::digit(side) as u64
        };
        let both = sum(own, mover) + sum(other, !mover);
        ((both >> 32) as usize, both as u32 as usize)
    }
}

/// Where a position is in the table.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub offset: usize,
    /// The side to move as the table sees it, where x always starts.
    mover: Player,
    row_code: usize,
    column_code: usize,
    pub row: HalfIndex,
    column: HalfIndex,
}

impl Place {
    /// `None` if the numbers of x and o can't come from taking turns.
    #[inline(always)]
    pub fn of(Tablebase { layout, codes, .. }: &Tablebase, position: Position) -> Option<Place> {
        let (board, side) = (position.board(), position.to_move());
        let (own, other) = (board.marks(side), board.marks(!side));
        // In the table x starts, so the mover is x there if the counts are level.
        let mover = *Player::BOTH.get(other.len().wrapping_sub(own.len()))?;
        let (row_code, column_code) = codes.of(own, other, mover);
        let (row, column) = (layout.rows.indices[row_code], layout.columns.indices[column_code]);
        let offset = layout.siblings_by_column(row, column.group.into()).offset(column);
        Some(Place { offset, mover, row_code, column_code, row, column })
    }
}

/// A score to read, and the place to put it.
#[derive(Clone, Copy, Default)]
struct PlannedRead {
    offset: u32,
    place: u32,
}

/// Room to look up `N` positions.
pub(super) struct Probe<const N: usize> {
    reads: [[PlannedRead; SCORES]; N],
    scores: [[u8; SCORES]; N],
}

impl<const N: usize> Probe<N> {
    #[inline(always)]
    pub fn new() -> Self {
        Probe { reads: [[PlannedRead::default(); SCORES]; N], scores: [[0; SCORES]; N] }
    }

    /// Reads the scores that `detail` needs, for up to `N` positions. Returns the indices of those that the
    /// table lacks, because their numbers of x and o can't come from taking turns.
    #[inline(always)]
    pub fn read(&mut self, table: &Tablebase, positions: &[Position], detail: Detail) -> Vec<usize> {
        let TableLayout { rows, columns, .. } = &table.layout;
        let (reads, mut count) = (self.reads.as_flattened_mut(), 0);
        let mut missing = Vec::new();
        for (number, &position) in positions.iter().enumerate() {
            let Some(Place { offset, mover, row_code, column_code, row, column }) =
                Place::of(table, position)
            else {
                missing.push(number);
                continue;
            };
            let occupied = position.board().occupied();
            let mut plan = |offset: usize, place: usize| {
                reads[count % (N * SCORES)] =
                    PlannedRead { offset: offset as u32, place: (number * SCORES + place) as u32 };
                count += 1;
            };
            plan(offset, OWN);
            if detail.best_moves || detail.safe_moves {
                let siblings = table.layout.siblings_by_row(rows.group_after(row, mover), column);
                plan_moves(rows, row_code, occupied, mover, siblings, &mut plan);
                let siblings = table.layout.siblings_by_column(row, columns.group_after(column, mover));
                plan_moves(columns, column_code, occupied, mover, siblings, &mut plan);
            }
        }
        let (scores, stored) = (self.scores.as_flattened_mut(), &table.scores[..]);
        for read in &reads[..count] {
            scores[read.place as usize % (N * SCORES)] = stored[read.offset as usize];
        }
        missing
    }

    /// The solution of the position that was read as `number`.
    #[inline(always)]
    pub fn solution<S: Simd>(
        &self,
        simd: S,
        table: &Tablebase,
        number: usize,
        position: Position,
        detail: Detail,
    ) -> Solution {
        let (score, children) =
            (Score(self.scores[number][OWN]), u8x32::from_slice(simd, &self.scores[number]));
        let empty = table.game.empty_cells(position.board());
        let read = if detail.best_moves || detail.safe_moves { empty } else { Cells::NONE };
        let best = children.simd_eq(u8x32::splat(simd, score.flipped().0));
        let safe = children.simd_le(u8x32::splat(simd, score.worst_with_same_outcome().flipped().0));
        score.solution(
            &table.game,
            position,
            read & Cells(best.to_bitmask()),
            read & Cells(safe.to_bitmask()),
        )
    }
}

/// Plans to read the child for each empty cell of `half`.
#[inline(always)]
fn plan_moves(
    half: &Half,
    code: usize,
    occupied: Cells,
    mover: Player,
    siblings: Siblings,
    plan: &mut impl FnMut(usize, usize),
) {
    let (indices, digit) = (&half.indices[code..], half::digit(mover));
    for cell in (half.cells - occupied).iter() {
        plan(siblings.offset(indices[half.digits[cell] as usize * digit]), cell);
    }
}
