//! What a search must find out to grade a move, which is far less than all the best and safe moves.
//!
//! A move is a blunder if the outcome after it is another, and otherwise slow if the plies are off. In a
//! game, the position after it is the next row's, so it is solved already.

use foldhash::HashMap;

use super::solve_many::Solving;
use crate::game::{Cells, Outcome, Position, State};
use crate::solve::Detail;
use crate::verdict::{BoardVerdict, Verdict};

pub struct PlayedMoves<'a> {
    solving: Solving<'a>,
    solved: HashMap<Position, &'a Verdict>,
}

impl<'a> PlayedMoves<'a> {
    /// The positions of `rows` must have been solved with their plies.
    pub fn new(solving: Solving<'a>, rows: impl Iterator<Item = &'a BoardVerdict>) -> PlayedMoves<'a> {
        let game = solving.solver.game();
        let solved = rows.filter_map(|row| Some((row.position(game)?, &row.verdict))).collect();
        PlayedMoves { solving, solved }
    }

    /// `verdict` with best and safe moves that are right about those `played`, and about whether any move is
    /// a blunder. Other moves may be wrongly listed as best or safe, so it is only for grading and must never
    /// be shown. `None` if a search gives up.
    pub fn judged(&self, position: Position, mut verdict: Verdict, played: Cells) -> Option<Verdict> {
        let outcome = verdict.outcome.filter(|&outcome| outcome != Outcome::Unknown)?;
        if verdict.safe_moves.is_empty() {
            let blunders = self.some_blunders(position, outcome, played, verdict.best_moves)?;
            verdict.safe_moves = self.solving.solver.game().moves(position.board()) - blunders;
        }
        if verdict.best_moves.is_empty() {
            verdict.best_moves = verdict.safe_moves;
            // All draws take equally long.
            let timed = if outcome == Outcome::Draw { Cells::NONE } else { played & verdict.safe_moves };
            for cell in timed.iter() {
                if self.plies_after(position, cell)? + 1 != verdict.plies? {
                    verdict.best_moves = verdict.best_moves - Cells::only(cell);
                }
            }
        }
        Some(verdict)
    }

    /// The blunders among the moves `played`, or else any one blunder. The `best` moves need no search.
    fn some_blunders(
        &self,
        position: Position,
        outcome: Outcome,
        played: Cells,
        best: Cells,
    ) -> Option<Cells> {
        let mut blunders = Cells::NONE;
        if outcome == Outcome::win_for(!position.to_move()) {
            return Some(blunders);
        }
        for cell in (played - best).iter() {
            if self.outcome_after(position, cell)? != outcome {
                blunders |= Cells::only(cell);
            }
        }
        if !blunders.is_empty() {
            return Some(blunders);
        }
        for cell in self.solving.solver.worst_moves_first(position) {
            if !(played | best).contains(cell) && self.outcome_after(position, cell)? != outcome {
                return Some(Cells::only(cell));
            }
        }
        Some(Cells::NONE)
    }

    pub fn outcome(&self, position: Position) -> Outcome {
        let known = self.solved.get(&position).and_then(|verdict| verdict.outcome);
        known.unwrap_or_else(|| self.solving.solve(position, Detail::OUTCOME).outcome)
    }

    fn outcome_after(&self, position: Position, cell: usize) -> Option<Outcome> {
        match self.solving.solver.game().play(position, cell) {
            State::InPlay(next) => Some(self.outcome(next)).filter(|&outcome| outcome != Outcome::Unknown),
            State::Won(winner) => Some(Outcome::win_for(winner)),
            State::Drawn => Some(Outcome::Draw),
        }
    }

    fn plies_after(&self, position: Position, cell: usize) -> Option<u8> {
        let Some(next) = self.solving.solver.game().play(position, cell).position() else { return Some(0) };
        match self.solved.get(&next) {
            Some(verdict) => verdict.plies,
            None => self.solving.solve(next, Detail::PLIES).plies,
        }
    }
}
