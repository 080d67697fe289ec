//! The history heuristic: a move that has lately succeeded is tried early.
//!
//! This does more than find a good move sooner. Where several moves would do, the search keeps to
//! the same one, so its lines of play meet again and share their proofs.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

/// The weight of a move that always succeeds, in each of the two tables.
const FULL_WEIGHT: i16 = 256;
/// How quickly weights decay, by side (defender, attacker) and then by table. Whenever a move could have been
/// played, its weight loses `weight >> FORGETTING`.
const FORGETTING: [[u32; 2]; 2] = [[5, 3], [3, 1]];

/// A weight for each cell. Each thread has its own, but atomics let two share them if need be.
type Weights = [AtomicI16; 64];

/// What has succeeded for the defender and for the attacker.
pub(in crate::solve::search) struct History {
    anywhere: [Weights; 2],
    /// Weights by side, and then by the cell of the opponent's last move.
    answers: [[Weights; 64]; 2],
}

/// The part of a [`History`] that bears on one node.
pub(super) struct Successes<'a> {
    tables: [&'a Weights; 2],
    forgetting: [u32; 2],
}

impl History {
    pub fn new() -> Box<History> {
        let anywhere = [const { [const { AtomicI16::new(0) }; 64] }; 2];
        let answers = [const { [const { [const { AtomicI16::new(0) }; 64] }; 64] }; 2];
        Box::new(History { anywhere, answers })
    }

    #[inline(always)]
    pub(super) fn after(&self, last_move: u8, is_attacker: bool) -> Successes<'_> {
        let side = usize::from(is_attacker);
        let tables = [&self.anywhere[side], &self.answers[side][usize::from(last_move % 64)]];
        Successes { tables, forgetting: FORGETTING[side] }
    }
}

impl Successes<'_> {
    #[inline(always)]
    pub fn weight(&self, cell: u8) -> i32 {
        self.tables.iter().map(|table| i32::from(table[usize::from(cell % 64)].load(Relaxed))).sum()
    }

    /// Notes that of all `cells`, the move to `best` succeeded.
    #[inline(always)]
    pub fn note(&self, cells: &[u8], best: u8) {
        for (table, forgetting) in self.tables.into_iter().zip(self.forgetting) {
            for &cell in cells {
                let weight = table[usize::from(cell % 64)].load(Relaxed);
                table[usize::from(cell % 64)].store(weight - (weight >> forgetting), Relaxed);
            }
            let weight = table[usize::from(best % 64)].load(Relaxed);
            table[usize::from(best % 64)].store(weight + (FULL_WEIGHT >> forgetting), Relaxed);
        }
    }
}
