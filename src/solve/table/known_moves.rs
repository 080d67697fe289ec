//! A cache of the best and safe moves of the positions that a table has been asked about.
//!
//! Finding a position's moves takes a read for each child. A table of up to 16 cells holds so few positions
//! that a long input meets each many times, in one image or another, and then one read will do.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use super::Tablebase;
use super::probe::Place;
use super::score::Score;
use crate::game::{Cells, Position};
use crate::solve::Solution;

/// The most cells of a game whose best and safe moves fit one word.
const MAX_CELLS: usize = 16;
/// The positions looked up together.
const POSITIONS: usize = 64;

/// The cache of moves. It is allocated only once positions are likely to repeat.
#[derive(Default)]
pub(super) struct KnownMoves {
    asked: AtomicUsize,
    /// For each score of the table, the best and the safe moves of the image that it stands for, or 0.
    /// Threads that race for a word store the same value.
    words: OnceLock<Box<[AtomicU32]>>,
}

impl KnownMoves {
    /// Counts `positions` more look-ups, and gives the cache once there have been enough to repay it.
    pub fn words(&self, table: &Tablebase, positions: usize) -> Option<&[AtomicU32]> {
        let len = table.scores.len();
        let pays =
            table.game.size().cells() <= MAX_CELLS && self.asked.fetch_add(positions, Relaxed) > len / 4;
        pays.then(|| &**self.words.get_or_init(|| (0..len).map(|_| AtomicU32::new(0)).collect()))
    }
}

/// Appends the solution of each position whose moves are cached, and a placeholder for each other one.
/// Returns the indices of the placeholders.
#[inline(always)]
pub(super) fn recall(
    table: &Tablebase,
    words: &[AtomicU32],
    positions: &[Position],
    solutions: &mut Vec<Solution>,
) -> Vec<usize> {
    let (symmetries, scores, mut unknown) = (&table.layout.symmetries, &table.scores[..], Vec::new());
    let (mut places, mut found) = ([None; POSITIONS], [(Score::DRAW, 0); POSITIONS]);
    for (group, positions) in positions.chunks(POSITIONS).enumerate() {
        for (number, &position) in positions.iter().enumerate() {
            places[number] = Place::of(table, position).map(|place| (place.offset, place.row.symmetry));
        }
        // In a loop of their own, the reads overlap their cache misses.
        for number in 0..positions.len() {
            found[number] = match places[number] {
                Some((offset, _)) => (Score(scores[offset]), words[offset].load(Relaxed)),
                None => (Score::DRAW, 0),
            };
        }
        for (number, &position) in positions.iter().enumerate() {
            let ((score, word), (_, symmetry)) = (found[number], places[number].unwrap_or_default());
            if word == 0 {
                unknown.push(group * POSITIONS + number);
            }
            let turned = |moves: u32| symmetries.image_of(Cells((moves as u16).into()), symmetry);
            solutions.push(score.solution(&table.game, position, turned(word), turned(word >> MAX_CELLS)));
        }
    }
    unknown
}

/// Caches the moves of `solution`, which must have both best and safe ones, if the table has `position`.
#[inline(always)]
pub(super) fn remember(table: &Tablebase, words: &[AtomicU32], position: Position, solution: &Solution) {
    if let Some(Place { offset, row, .. }) = Place::of(table, position) {
        let undo = table.layout.relative[usize::from(row.symmetry)][0];
        let turned = |moves| table.layout.symmetries.image_of(moves, undo).0 as u32;
        words[offset].store(turned(solution.best_moves) | turned(solution.safe_moves) << MAX_CELLS, Relaxed);
    }
}
