//! The column `move_scores`. It takes a solution for each move, so it is worked out last, and only
//! for the rows that are written.

use std::sync::atomic::AtomicBool;

use super::solve_many::Solving;
use crate::batch::plan::Plan;
use crate::batch::schedule::progress::RowProgress;
use crate::game::{Outcome, Position, State};
use crate::output::{Answers, Column, NO_SCORE};
use crate::solve::{Detail, Solver};
use crate::verdict::score;

/// The boards whose moves are solved together.
const BOARDS_AT_ONCE: usize = 4096;

pub struct MoveScorer<'a> {
    solving: Solving<'a>,
    /// For each answer, a score for each number that a move can have.
    scores: Vec<i8>,
    /// The positions after the moves, each with the place of its score.
    positions: Vec<Position>,
    places: Vec<usize>,
}

impl<'a> MoveScorer<'a> {
    /// `None` unless the column is written.
    pub fn new(plan: &'a Plan) -> Option<MoveScorer<'a>> {
        if !plan.uses(Column::MoveScores) {
            return None;
        }
        plan.solving().map(|solving| MoveScorer::with(solving.solver, solving.cancel))
    }

    fn with(solver: &'a Solver, cancel: &'a AtomicBool) -> MoveScorer<'a> {
        let solving = Solving { solver, detail: Detail::PLIES, cancel };
        MoveScorer { solving, scores: Vec::new(), positions: Vec::new(), places: Vec::new() }
    }

    /// The scores of some positions outside a batch.
    #[cfg(feature = "python")]
    pub fn scores_of(solver: &Solver, positions: &[Option<Position>], cancel: &AtomicBool) -> Vec<i8> {
        let mut scorer = MoveScorer::with(solver, cancel);
        positions.iter().for_each(|&position| scorer.add_moves(position));
        scorer.solve(&|_| {});
        scorer.scores
    }

    /// The scores for all `answers`, of which only the new ones are solved. They stand for so many `rows`.
    pub fn update(&mut self, answers: Answers, rows: usize, progress: &RowProgress) -> &[i8] {
        self.scores.truncate(answers.first_new * self.solving.solver.game().move_count());
        let new = &answers.boards[answers.first_new..];
        for entries in new.chunks(BOARDS_AT_ONCE) {
            for entry in entries {
                let solved = entry.filter(|entry| entry.verdict.outcome != Some(Outcome::Unknown));
                self.add_moves(solved.and_then(|entry| entry.position(self.solving.solver.game())));
            }
            let rows = rows as f64 * entries.len() as f64 / new.len() as f64;
            self.solve(&|share| progress.searched(share * rows));
        }
        &self.scores
    }

    /// Scores the moves that end the game, and notes the positions that the others lead to.
    fn add_moves(&mut self, position: Option<Position>) {
        let (game, start) = (self.solving.solver.game(), self.scores.len());
        self.scores.resize(start + game.move_count(), NO_SCORE);
        let Some(position) = position else { return };
        for cell in game.moves(position.board()).iter() {
            let place = start + game.move_number(cell);
            match game.play(position, cell) {
                State::Drawn => self.scores[place] = 0,
                State::Won(winner) => {
                    let value = if winner == position.to_move() { 1 } else { -1 };
                    self.scores[place] = score(game, position.board(), value, 1);
                }
                State::InPlay(next) => {
                    self.positions.push(next);
                    self.places.push(place);
                }
            }
        }
    }

    fn solve(&mut self, searched: &(dyn Fn(f64) + Sync)) {
        let (game, mut solutions, mut unknown) = (self.solving.solver.game(), Vec::new(), Vec::new());
        self.solving.solve_all(&self.positions, &mut solutions, searched);
        for ((next, place), solution) in self.positions.drain(..).zip(self.places.drain(..)).zip(solutions) {
            match solution.outcome.value_for(!next.to_move()).zip(solution.plies) {
                Some((value, plies)) => self.scores[place] = score(game, next.board(), value, plies),
                None => unknown.push(place - place % game.move_count()),
            }
        }
        // One gap would pass for a move that can't be played, so the board gets no scores at all.
        unknown.into_iter().for_each(|start| self.scores[start..][..game.move_count()].fill(NO_SCORE));
    }
}
