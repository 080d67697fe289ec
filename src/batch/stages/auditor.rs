//! One worker's checks of labels and moves.
//!
//! Each audit is a short loop of its own over the rows, with what it needs of each board in a list
//! of its own. So the processor works on many rows at once, and the lists stay in its cache.

use super::evaluator::Evaluation;
use super::grader::Grader;
use super::take_back::EarlierBoards;
use crate::audit::{Audit, Expected, LabelCounts, LabelReader, MoveReader, Results, RowFacts};
use crate::batch::plan::Plan;
use crate::batch::schedule::progress::RowProgress;
use crate::game::Cells;
use crate::input::{InputError, Move, Records};
use crate::verdict::{BoardVerdict, Status};

pub struct Auditor<'a> {
    plan: &'a Plan,
    labels: Option<LabelReader>,
    moves: Option<MoveReader>,
    /// Where each board already holds its move.
    before: Option<EarlierBoards<'a>>,
    grader: Grader<'a>,
    /// For each entry: what a right label says, and the results that fit all of the board's labels so far.
    expected: Vec<(Expected, Results)>,
    /// For each record.
    read: Vec<Move>,
    audits: Vec<Audit>,
    played: Vec<Cells>,
}

/// What the auditor has made of some records. Each list has an item for each.
#[derive(Clone, Copy)]
pub struct Judged<'a> {
    /// The boards on which the moves were made.
    pub boards: Evaluation<'a>,
    pub audits: &'a [Audit],
    pub played: &'a [Cells],
}

impl<'a> Auditor<'a> {
    pub fn new(plan: &'a Plan, progress: &'a RowProgress<'a>) -> Auditor<'a> {
        let (labels, moves) = (plan.readers.labels.clone(), plan.readers.moves.clone());
        let is_after = moves.as_ref().is_some_and(|moves| moves.is_after);
        let before = is_after.then(|| EarlierBoards::new(plan, progress));
        let (expected, read, audits, played) = Default::default();
        let grader = Grader::new(plan, progress);
        Auditor { plan, labels, moves, before, grader, expected, read, audits, played }
    }

    /// Checks the labels and grades the moves of some records. `moves` has those if they were read already.
    pub fn judge(
        &mut self,
        records: &Records,
        evaluation: Evaluation,
        moves: Option<&[Move]>,
        facts: &[RowFacts],
    ) -> Result<(), InputError> {
        if self.audits().is_none() && self.plan.groups.is_none() && !self.plan.has_facts {
            return Ok(());
        }
        self.audits.resize(records.len(), Audit::default());
        self.played.resize(records.len(), Cells::NONE);
        self.check_labels(records, evaluation);
        match moves {
            Some(moves) => self.grader.grade(evaluation, &[], moves, &mut self.audits, &mut self.played),
            None => self.grade_moves(records, evaluation, facts)?,
        }
        Ok(())
    }

    /// What was found for the records audited last. `evaluation` has their boards as the rows give them, before
    /// any move is taken back.
    pub fn judged<'s>(&'s self, evaluation: Evaluation<'s>) -> Judged<'s> {
        let boards = self.before.as_ref().map_or(evaluation, EarlierBoards::evaluation);
        Judged { boards, audits: &self.audits, played: &self.played }
    }

    /// The audit of each of the last records, if labels or moves are checked.
    pub fn audits(&self) -> Option<&[Audit]> {
        (self.labels.is_some() || self.plan.scope.rules.grade.is_some()).then_some(&self.audits)
    }

    /// Those of the last records whose moves got no grade, since a search gave up.
    pub fn unsettled(&self) -> &[usize] {
        &self.grader.unsettled
    }

    /// The results that fit every label of an entry. Labels must be checked.
    pub fn fitting_results(&self, id: usize) -> Results {
        self.expected[id].1
    }

    pub fn label_counts(&self) -> LabelCounts {
        self.labels.as_ref().map(LabelReader::counts).unwrap_or_default()
    }

    #[inline(never)]
    fn check_labels(&mut self, records: &Records, evaluation: Evaluation) {
        let Some(labels) = &mut self.labels else { return };
        evaluation.update(&mut self.expected, |entry| {
            let BoardVerdict { board, verdict, .. } = entry.unwrap_or(&BoardVerdict::NO_ROW);
            (labels.expected(*board, verdict), Results::ANY)
        });
        let (boards, mut check) = (&mut self.expected[..], labels.read(records));
        for (row, (&id, audit)) in evaluation.ids.iter().zip(&mut self.audits).enumerate() {
            let (expected, fitting) = &mut boards[id as usize];
            let (check, admitted) = check(row, expected);
            (audit.0, *fitting) = (check, fitting.common_with(admitted));
        }
    }

    fn grade_moves(
        &mut self,
        records: &Records,
        boards: Evaluation,
        facts: &[RowFacts],
    ) -> Result<(), InputError> {
        let Auditor { plan, moves: Some(reader), before, grader, read, audits, played, .. } = self else {
            return Ok(());
        };
        reader.read_all(records, read);
        let is_graded = |status: Status| status == Status::InPlay || (reader.is_after && status.is_legal());
        let needs_base = |row: usize| {
            read[row].is_readable() && boards.of(row).is_some_and(|it| is_graded(it.verdict.status))
        };
        if reader.lacks_base() && (0..records.len()).any(needs_base) {
            return Err(MoveReader::ask_for_base().into());
        }
        match before {
            Some(before) => {
                before.take_back(&plan.checker.game, boards, facts, read);
                grader.grade(before.evaluation(), boards.entries, read, audits, played);
                before.mark_faults(audits);
            }
            None => grader.grade(boards, &[], read, audits, played),
        }
        Ok(())
    }
}
