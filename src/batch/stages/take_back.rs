//! Takes back moves that their boards already hold, so that they can be graded.

use super::evaluator::{Evaluation, Evaluator};
use crate::audit::{Audit, Grade, RowFacts, take_back};
use crate::batch::plan::Plan;
use crate::batch::schedule::progress::RowProgress;
use crate::game::{Board, Game};
use crate::input::{Checker, Decoded, Move, RowKind, SkippedLine};
use crate::solve::Detail;
use crate::verdict::{BoardVerdict, Status};

/// The boards of a batch of rows as they were one move earlier.
pub struct EarlierBoards<'a> {
    decoded: Decoded,
    evaluator: Evaluator<'a>,
    /// For each row, the grade of a move that can't be taken back.
    faults: Vec<Option<Grade>>,
}

impl<'a> EarlierBoards<'a> {
    pub fn new(plan: &'a Plan, progress: &'a RowProgress<'a>) -> EarlierBoards<'a> {
        let mut solving = plan.solving();
        // No column is about these boards.
        if plan.demand.grades_by_search {
            solving.iter_mut().for_each(|solving| solving.detail = Detail::PLIES);
        }
        EarlierBoards {
            decoded: Decoded::default(),
            evaluator: Evaluator::new(solving, Checker { is_history: false, ..plan.checker }, progress),
            faults: Vec::new(),
        }
    }

    pub fn evaluation(&self) -> Evaluation<'_> {
        self.evaluator.evaluation()
    }

    /// Evaluates the board before the move of each row, whose own board is in `after`.
    pub fn take_back(&mut self, game: &Game, after: Evaluation, facts: &[RowFacts], moves: &[Move]) {
        self.decoded = Decoded { is_mixed: true, ..Decoded::default() };
        self.faults.clear();
        for (row, &read) in moves.iter().enumerate() {
            let entry = after.of(row).copied().filter(|entry| entry.verdict.status.is_legal());
            let before = entry.map(|BoardVerdict { board, verdict, turn }| {
                // A move that left the board as it was has been refused, and was the next side's.
                let is_unchanged = facts.get(row).is_some_and(|facts| facts.is_unchanged);
                let is_refused = is_unchanged && board.occupied().covers(read.cells);
                if is_refused && let Some(side) = verdict.to_move {
                    return Ok((board, side));
                }
                let last = if is_unchanged { read } else { read.landed_last(game, board) };
                let (before, side) = take_back(board, last)?;
                let is_out_of_turn = verdict.to_move == Some(side)
                    && !turn.is_some_and(|turn| game.assumes_mover(board, turn));
                if is_out_of_turn { Err(Grade::Occupied) } else { Ok((before, side)) }
            });
            self.faults.push(before.and_then(Result::err));
            let (board, found) = match before {
                Some(Ok((board, side))) => (board, RowKind::Turn(side)),
                _ => (Board::EMPTY, RowKind::Skipped(SkippedLine::Empty)),
            };
            self.decoded.boards.push(board);
            self.decoded.found.push(found);
        }
        self.evaluator.evaluate(&self.decoded);
    }

    /// Puts in the grades of the moves that no board in play comes before.
    pub fn mark_faults(&self, audits: &mut [Audit]) {
        let before = self.evaluation();
        for (row, (audit, &fault)) in audits.iter_mut().zip(&self.faults).enumerate() {
            match before.of(row) {
                // The cell holds a mark, but not one that can have been made last.
                Some(entry) if entry.verdict.status != Status::InPlay => audit.1 = Some(Grade::Occupied),
                Some(_) => {}
                None => audit.1 = fault,
            }
        }
    }
}
