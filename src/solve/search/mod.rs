//! Exact search. Every part of a solution comes from one question, asked of the position or of
//! its children: can this side force a win within so many plies?
//!
//! `root` asks the questions and `prover` answers them, depth first. At each node, `normal` or
//! `misere` tries to tell without search, and `proofs` remembers what was proved. Their rules rely on
//! every empty cell being playable. Where marks fall, the prover hands its nodes to `gravity`.
//!
//! The work on one node is all `inline(always)`. Only what is inlined into a `dispatch!` is compiled
//! for the processor at hand, with its instructions for counting bits, and that saves a fifth.

mod budget;
mod gravity;
mod lines;
mod misere;
mod node;
mod normal;
mod pairing;
mod proofs;
mod prover;
mod root;
mod transposition;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{Detail, Solution};
use crate::game::{Cells, Game, Position, Symmetries};
use budget::NodeBudget;
use gravity::Gravity;
use proofs::ProofStore;
use prover::Prover;
use root::RootSearch;

/// What the searches of one game share.
pub(super) struct Search {
    game: Game,
    gravity: Option<Gravity>,
    /// The game's lines, sorted for pairing. Empty where `gravity` does the search.
    lines: Vec<Cells>,
    symmetries: Symmetries,
    proofs: ProofStore,
    nodes: AtomicU64,
}

/// What the search of one position may do.
#[derive(Clone, Copy)]
pub(super) struct SearchLimits<'a> {
    /// The most nodes.
    pub nodes: u64,
    /// Whether other threads may help.
    pub parallel: bool,
    /// The search stops once this is set.
    pub cancel: &'a AtomicBool,
}

impl Search {
    /// A search that keeps at most `memory` bytes of what it has proved.
    pub fn new(game: Game, memory: u64, use_book: bool) -> Search {
        let enough = 3u64.saturating_pow(game.size().cells() as u32 + 1);
        let gravity = Gravity::new(&game, use_book);
        Search {
            game,
            lines: if gravity.is_some() { Vec::new() } else { lines::sorted_for_pairing(&game) },
            gravity,
            symmetries: game.symmetries(),
            proofs: ProofStore::new(memory.min(enough), game.has_gravity()),
            nodes: AtomicU64::new(0),
        }
    }

    /// The nodes visited so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The parts of the solution that `detail` names, or [`Solution::UNKNOWN`] if stopped.
    pub fn solve(&self, position: Position, detail: Detail, limits: SearchLimits) -> Solution {
        if self.game.solvable().is_err() {
            return Solution::UNKNOWN;
        }
        let budget = NodeBudget::new(limits.nodes, None);
        let prover = Prover::new(self, limits, &budget);
        RootSearch { game: &self.game, prover, position }.solve(detail).unwrap_or(Solution::UNKNOWN)
    }
}
