//! Exact search. Every part of a solution comes from one question, asked of the position or of
//! its children: can this side force a win within so many plies?

mod allowance;
mod inquiry;
mod lines;
mod memo;
mod misere;
mod node;
mod normal;
mod pairing;
mod prover;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{Detail, Solution};
use crate::game::{Cells, Game, Position, Symmetries};
use allowance::Allowance;
use inquiry::Inquiry;
use memo::Memo;
use prover::Prover;

/// What the searches of one game share.
pub(super) struct Search {
    game: Game,
    lines: Vec<Cells>,
    symmetries: Symmetries,
    memo: Memo,
    nodes: AtomicU64,
}

/// The terms on which one position is searched.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    /// The most nodes.
    pub budget: u64,
    /// Whether other threads may help.
    pub parallel: bool,
    /// Stops the search once set.
    pub cancel: &'a AtomicBool,
}

impl Search {
    /// A search that keeps at most `memory` bytes of what it has proved.
    pub fn new(game: Game, memory: u64) -> Search {
        let enough = 3u64.saturating_pow(game.size().cells() as u32 + 1);
        Search {
            game,
            lines: lines::in_tracks(&game),
            symmetries: Symmetries::new(game.size()),
            memo: Memo::new(memory.min(enough)),
            nodes: AtomicU64::new(0),
        }
    }

    /// The nodes visited so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The parts of the solution that `detail` names, or [`Solution::UNKNOWN`] if stopped.
    pub fn solve(&self, position: Position, detail: Detail, terms: Terms) -> Solution {
        let allowance = Allowance::new(terms.budget, None);
        let prover = Prover::new(self, terms, &allowance);
        Inquiry { game: &self.game, prover, position }.solve(detail).unwrap_or(Solution::UNKNOWN)
    }
}
