//! Fills one block of the table from the blocks with one more mark.
//!
//! A score is the least of its children's, flipped. A move in the rows' half leads to another row
//! and keeps the column, so its children for a whole row lie side by side, and one vector minimum
//! takes sixteen. A move in the columns' half is the same with rows and columns exchanged, so for
//! those a strip of sixteen rows is transposed first.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};
use rayon::prelude::*;

use super::half::Half;
use super::layout::{Block, MarkCounts, TILE, TableLayout};
use super::score::Score;
use crate::game::{Board, Cells, Game, Player};

/// A block of fewer bytes is filled on one thread: it is done before another could help.
pub(super) const PARALLEL_BYTES: usize = 128 << 10;

type Tile<S> = [u8x16<S>; TILE];

/// What the rows of a block have in common.
pub(super) struct Sweep<'a> {
    layout: &'a TableLayout,
    lines: &'a [Cells],
    /// The finished part of the table.
    done: &'a [u8],
    mover: Player,
    block: Block,
    row_group: usize,
    column_group: usize,
    /// The block that moves in the columns' half lead to, if that half has an empty cell.
    across: Option<Block>,
    /// For each column in turn, the columns of `across` that its moves lead to.
    column_moves: Vec<u16>,
    moves_per_column: usize,
    /// For each column, the lines whose cells in that half all belong to the side that moved last.
    column_lines: Vec<u64>,
    /// What the minimum over children starts from. On a full board it flips to a draw.
    no_child: u8,
    /// The score if the last move made a line.
    ended: u8,
}

impl<'a> Sweep<'a> {
    pub fn new(
        game: &Game,
        lines: &'a [Cells],
        layout: &'a TableLayout,
        counts: MarkCounts,
        done: &'a [u8],
    ) -> Self {
        let TableLayout { rows, columns, symmetries, .. } = layout;
        let column_marks: usize = counts.columns.iter().sum();
        let marks = counts.rows.iter().sum::<usize>() + column_marks;
        let mover = Player::BOTH[marks % 2];
        let (row_group, column_group) = (rows.group(counts.rows), columns.group(counts.columns));
        let block = layout.block(row_group, column_group);

        let moves_per_column = columns.cells.len() - column_marks;
        let mut after = counts.columns;
        after[mover as usize] += 1;
        let across = (moves_per_column > 0).then(|| layout.block(row_group, columns.group(after)));
        let mut column_moves = vec![0; block.width() * moves_per_column];
        let mut column_lines = vec![0; block.width()];
        for (class, &filling) in (0..).zip(columns.classes(column_group)) {
            for (symmetry, image) in (0..).zip(symmetries.images(filling)) {
                let column = block.column(symmetry, class);
                column_lines[column] = lines_held(lines, columns, image, !mover);
                let Some(across) = across else { continue };
                let moves = &mut column_moves[column * moves_per_column..];
                for (slot, child) in moves.iter_mut().zip(columns.children(image, mover)) {
                    *slot = across.column(child.symmetry, child.class) as u16;
                }
            }
        }
        Sweep {
            layout,
            lines,
            done,
            mover,
            block,
            row_group,
            column_group,
            across,
            column_moves,
            moves_per_column,
            column_lines,
            no_child: if marks == game.size().cells() { Score::DRAW.0 } else { u8::MAX },
            ended: Score::after_line(game, marks).0,
        }
    }

    /// Fills the block, which is at the start of `rest`.
    pub fn fill(&self, rest: &mut [u8]) {
        let classes = self.layout.rows.classes(self.row_group);
        let block = &mut rest[..classes.len() * self.block.width()];
        let level = Level::new();
        let fill_strip = |scratch: &mut Vec<[u8; TILE]>, (number, strip): (usize, &mut [u8])| {
            dispatch!(level, simd => {
                self.move_in_columns(simd, number * TILE, strip, scratch);
                for (row, &filling) in strip.chunks_mut(self.block.width()).zip(&classes[number * TILE..]) {
                    self.move_in_rows(simd, filling, row);
                    self.finish_scores(filling, row);
                }
            });
        };
        let strip = TILE * self.block.width();
        if block.len() < PARALLEL_BYTES {
            let mut scratch = Vec::new();
            block.chunks_mut(strip).enumerate().for_each(|strip| fill_strip(&mut scratch, strip));
        } else {
            block.par_chunks_mut(strip).enumerate().for_each_init(Vec::new, fill_strip);
        }
    }

    /// Sets each byte of a strip of rows to its least child by a move in the columns' half. Such a
    /// move is the same for every row, so on the transposed strip it is one vector operation.
    #[inline(always)]
    fn move_in_columns<S: Simd>(
        &self,
        simd: S,
        first: usize,
        strip: &mut [u8],
        children: &mut Vec<[u8; TILE]>,
    ) {
        let Some(across) = self.across else { return strip.fill(self.no_child) };
        let (width, last) = (self.block.width(), first + strip.len() / self.block.width() - 1);
        let mut tile = [u8x16::splat(simd, 0); TILE];

        let rows: [&[u8]; TILE] =
            std::array::from_fn(|row| &self.done[across.row(last.min(first + row))..][..across.width()]);
        children.resize(across.width(), [0; TILE]);
        for (number, columns) in children.chunks_exact_mut(TILE).enumerate() {
            for (vector, row) in tile.iter_mut().zip(rows) {
                *vector = u8x16::from_slice(simd, &row[number * TILE..][..TILE]);
            }
            for (column, vector) in columns.iter_mut().zip(transposed(tile)) {
                vector.store_slice(column);
            }
        }

        for (number, moves) in self.column_moves.chunks_exact(TILE * self.moves_per_column).enumerate() {
            for (least, moves) in tile.iter_mut().zip(moves.chunks_exact(self.moves_per_column)) {
                *least = u8x16::splat(simd, u8::MAX);
                for &child in moves {
                    *least = least.min(u8x16::from_slice(simd, &children[usize::from(child)]));
                }
            }
            for (row, vector) in (0..=last - first).zip(transposed(tile)) {
                vector.store_slice(&mut strip[row * width + number * TILE..][..TILE]);
            }
        }
    }

    /// Lowers each byte of a row to its least child by a move in the rows' half.
    #[inline(always)]
    fn move_in_rows<S: Simd>(&self, simd: S, filling: Board, row: &mut [u8]) {
        let (layout, run) = (self.layout, self.block.run());
        for child in layout.rows.children(filling, self.mover) {
            let block = layout.block(child.group.into(), self.column_group);
            let children = &self.done[block.row(child.class.into())..];
            let symmetries = &layout.relative[usize::from(child.symmetry)][..layout.symmetries.count()];
            for (own, &symmetry) in symmetries.iter().enumerate() {
                lower(simd, &mut row[own * run..][..run], &children[block.column(symmetry, 0)..][..run]);
            }
        }
    }

    /// Turns each least child into the position's own score.
    #[inline(always)]
    fn finish_scores(&self, filling: Board, row: &mut [u8]) {
        let (row_lines, ended) =
            (lines_held(self.lines, &self.layout.rows, filling, !self.mover), self.ended);
        for (byte, column_lines) in row.iter_mut().zip(&self.column_lines) {
            *byte = if row_lines & column_lines == 0 { Score(*byte).flipped().0 } else { ended };
        }
    }
}

/// A bit for each line whose cells in `half` all belong to `player`. No grid of 20 cells has 64 lines.
#[inline(always)]
fn lines_held(lines: &[Cells], half: &Half, filling: Board, player: Player) -> u64 {
    let lacking = half.cells - filling.marks(player);
    lines
        .iter()
        .enumerate()
        .fold(0, |held, (bit, &line)| held | u64::from((line & lacking).is_empty()) << bit)
}

/// Lowers each byte of `least` to that of `other`.
#[inline(always)]
fn lower<S: Simd>(simd: S, least: &mut [u8], other: &[u8]) {
    let Some(tail) = least.len().checked_sub(TILE) else {
        return least.iter_mut().zip(other).for_each(|(least, &other)| *least = other.min(*least));
    };
    // The last vector overlaps the one before it, which a minimum doesn't mind.
    let last = u8x16::from_slice(simd, &least[tail..]).min(u8x16::from_slice(simd, &other[tail..]));
    for (least, other) in least.chunks_exact_mut(TILE).zip(other.chunks_exact(TILE)) {
        u8x16::from_slice(simd, least).min(u8x16::from_slice(simd, other)).store_slice(least);
    }
    last.store_slice(&mut least[tail..]);
}

/// Transposes 16 by 16 bytes. Write a byte's place as eight bits, its row and then its column.
/// Interleaving row `i` with row `i + 8` rotates those bits by one, so four rounds swap the halves.
#[inline(always)]
fn transposed<S: Simd>(mut tile: Tile<S>) -> Tile<S> {
    for _ in 0..TILE.ilog2() {
        let before = tile;
        for row in 0..TILE / 2 {
            (tile[2 * row], tile[2 * row + 1]) = before[row].interleave(before[row + TILE / 2]);
        }
    }
    tile
}
