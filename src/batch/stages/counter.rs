//! From verdicts to one worker's tally: the counts, the audits and the examples.

use super::auditor::Auditor;
use super::evaluator::{Evaluation, Evaluator};
use super::example_row::ExampleRow;
use crate::audit::Facts;
use crate::batch::games::GameTickets;
use crate::batch::games::counter::GradedRows;
use crate::batch::plan::Plan;
use crate::input::{Decoded, Records, RowKind, SkippedLine};
use crate::stats::{Finding, PartialSummary, Tally};
use crate::verdict::Reason;

pub struct Counter<'a> {
    plan: &'a Plan,
    tally: Tally<'a>,
}

impl<'a> Counter<'a> {
    pub fn new(plan: &'a Plan) -> Counter<'a> {
        Counter { plan, tally: Tally::new(&plan.scope) }
    }

    /// Counts the records that were last read, evaluated and judged, which are from the source
    /// numbered `input`. Returns how many of them are rows.
    pub fn count(
        &mut self,
        (records, facts): (&Records, &Facts),
        input: usize,
        decoded: &Decoded,
        (evaluator, auditor): (&Evaluator, &mut Auditor),
        tickets: &mut GameTickets,
    ) -> usize {
        let evaluation = evaluator.evaluation();
        for (entry, &record) in evaluation.new_entries().iter().zip(evaluation.first_records) {
            if let Some(entry) = entry {
                self.tally.note_board(entry, || records.place(input, record));
            }
        }
        let mut skipped = 0;
        if decoded.is_mixed {
            skipped = self.count_skipped(&decoded.found);
            self.note_unreadable(records, input, decoded, evaluation);
        }
        self.tally.summary.skipped.empty += records.empty_lines();
        auditor.count((records, facts), input, evaluation, &mut self.tally);
        if self.plan.scope.rules.counts_games() {
            let (game, judged) = (&self.plan.checker.game, auditor.judged(evaluation));
            let rows = GradedRows { game, records, input, facts, judged };
            rows.count_games(self.plan.games.span_rows(), &mut self.tally);
            tickets.count_on(|open| rows.carry_on(open, &mut self.tally));
        }
        if let Some(groups) = &mut self.tally.groups {
            groups.make_room();
        }
        self.add_final_counts(evaluator, auditor, false);
        records.len() - skipped
    }

    pub fn finish(mut self, evaluator: &Evaluator, auditor: &Auditor) -> PartialSummary {
        self.add_final_counts(evaluator, auditor, true);
        self.tally.finish()
    }

    fn add_final_counts(&mut self, evaluator: &Evaluator, auditor: &Auditor, is_end: bool) {
        evaluator.final_counts(is_end).for_each(|(_, entry, rows)| self.tally.count(entry, rows));
        if let Some(conflicts) = &mut self.tally.conflicts {
            for (id, entry, _) in evaluator.final_counts(is_end) {
                conflicts.admit(entry, auditor.fitting_results(id));
            }
        }
    }

    /// Counts the lines that are no rows, and returns how many those are.
    fn count_skipped(&mut self, found: &[RowKind]) -> usize {
        let (counts, mut total) = (&mut self.tally.summary.skipped, 0);
        for found in found {
            match found {
                RowKind::Skipped(SkippedLine::Empty) => counts.empty += 1,
                RowKind::Skipped(SkippedLine::Comment) => counts.notes += 1,
                RowKind::Skipped(SkippedLine::Header) => counts.headers += 1,
                _ => continue,
            }
            total += 1;
        }
        total
    }

    /// Keeps the first unreadable rows as examples.
    fn note_unreadable(
        &mut self,
        records: &Records,
        input: usize,
        decoded: &Decoded,
        evaluation: Evaluation,
    ) {
        for row in 0..records.len() {
            if !self.tally.examples.wants(Finding::Unreadable) {
                return;
            }
            if matches!(decoded.found[row], RowKind::Unreadable(_) | RowKind::BadTurn)
                && let Some(entry) = evaluation.of(row)
                && matches!(entry.verdict.reason, Some(Reason::Unreadable(_)))
            {
                let column = decoded.faulty_column(records.source(row));
                let example =
                    || ExampleRow { plan: self.plan, records, input, row }.example(entry, column.as_slice());
                self.tally.examples.offer(Finding::Unreadable, records.place(input, row), example);
            }
        }
    }
}
