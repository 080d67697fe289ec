//! Grades moves that their boards already hold, by taking each back.

use super::evaluator::{Evaluation, Evaluator};
use super::plan::Plan;
use super::progress::RowProgress;
use crate::audit::{Audit, Choices, Grade, Move, MoveReader, RowFacts, take_back};
use crate::game::{Board, Cells};
use crate::input::{Checker, Decoded, Found, InputError, Records, SkippedLine};
use crate::verdict::{BoardVerdict, Status};

/// The boards of a batch of rows as they were one move earlier.
pub struct EarlierBoards<'a> {
    decoded: Decoded,
    evaluator: Evaluator<'a>,
    progress: &'a RowProgress<'a>,
    moves: Vec<Move>,
}

impl<'a> EarlierBoards<'a> {
    pub fn new(plan: &'a Plan, progress: &'a RowProgress<'a>) -> EarlierBoards<'a> {
        EarlierBoards {
            decoded: Decoded::default(),
            evaluator: Evaluator::new(plan, Checker { is_history: false, ..plan.checker }),
            progress,
            moves: Vec::new(),
        }
    }

    pub fn evaluation(&self) -> Evaluation<'_> {
        self.evaluator.evaluation()
    }

    pub fn of(&self, row: usize) -> Option<&BoardVerdict> {
        self.evaluator.evaluation().of(row).filter(|entry| entry.verdict.status.is_legal())
    }

    /// Fills in the grade and the cell of each row, whose board is in `after`.
    pub fn grade(
        &mut self,
        plan: &Plan,
        (records, after, facts): (&Records, Evaluation, &[RowFacts]),
        reader: &mut MoveReader,
        audits: &mut [Audit],
        played: &mut [Cells],
    ) -> Result<(), InputError> {
        self.decoded = Decoded { is_mixed: true, ..Decoded::default() };
        self.moves.clear();
        for (row, (&id, audit)) in after.ids.iter().zip(&mut *audits).enumerate() {
            let (entry, read) = (
                after.entries[id as usize].filter(|entry| entry.verdict.status.is_legal()),
                reader.read(records, row),
            );
            if entry.is_some() && reader.lacks_base() && read.is_readable() {
                return Err(MoveReader::ask_for_base().into());
            }
            let before = entry.map(|BoardVerdict { board, verdict, turn }| {
                // A move that left the board as it was has been refused, and was the next side's.
                let is_unchanged = facts.get(row).is_some_and(|facts| facts.is_unchanged);
                let is_refused = is_unchanged && board.occupied().covers(read.cells);
                if let Some(side) = verdict.to_move.filter(|_| is_refused) {
                    return Ok((board, side));
                }
                let last = if is_unchanged { read } else { read.landed_last(&plan.checker.game, board) };
                let (before, side) = take_back(board, last)?;
                let is_out_of_turn = verdict.to_move == Some(side)
                    && !turn.is_some_and(|turn| plan.checker.game.assumes_mover(board, turn));
                if is_out_of_turn { Err(Grade::Occupied) } else { Ok((before, side)) }
            });
            audit.1 = before.and_then(Result::err);
            let (board, found) = match before {
                Some(Ok((board, side))) => (board, Found::Turn(side)),
                _ => (Board::EMPTY, Found::Skipped(SkippedLine::Empty)),
            };
            self.decoded.boards.push(board);
            self.decoded.found.push(found);
            self.moves.push(read);
        }
        self.evaluator.evaluate(&self.decoded, self.progress);
        let before = self.evaluator.evaluation();
        for (((&id, &read), audit), played) in before.ids.iter().zip(&self.moves).zip(audits).zip(played) {
            *played = Cells::NONE;
            match &before.entries[id as usize] {
                // The cell holds a mark, but not one that can have been made last.
                Some(entry) if entry.verdict.status != Status::InPlay => audit.1 = Some(Grade::Occupied),
                Some(entry) => {
                    let game = &plan.checker.game;
                    (audit.1, *played) = Choices::new(game, entry.board, &entry.verdict).judge(game, read);
                }
                None => {}
            }
        }
        Ok(())
    }
}
