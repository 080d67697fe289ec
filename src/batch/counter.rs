//! From verdicts to one worker's tally: the counts, the audits and the examples.

use super::auditor::Auditor;
use super::board_reader::BoardReader;
use super::evaluator::{Evaluation, Evaluator};
use super::example_row::ExampleRow;
use super::games::GameTickets;
use super::plan::Plan;
use super::progress::RowProgress;
use crate::audit::Facts;
use crate::input::{Found, Records, SkippedLine};
use crate::stats::{Finding, PartialSummary, Tally};
use crate::verdict::Reason;

pub struct Counter<'a> {
    plan: &'a Plan,
    tally: Tally<'a>,
    pub auditor: Auditor<'a>,
}

impl<'a> Counter<'a> {
    pub fn new(plan: &'a Plan, progress: &'a RowProgress<'a>) -> Counter<'a> {
        Counter { plan, tally: Tally::new(&plan.scope), auditor: Auditor::new(plan, progress) }
    }

    /// Counts the records that were last read, evaluated and judged, which are from the source
    /// numbered `input`. Returns how many of them are rows.
    pub fn count(
        &mut self,
        (records, facts): (&Records, &Facts),
        input: usize,
        reader: &mut BoardReader,
        evaluator: &Evaluator,
        tickets: &mut GameTickets,
    ) -> usize {
        let evaluation = evaluator.evaluation();
        for (entry, &record) in evaluation.new_entries().iter().zip(evaluation.first_records) {
            if let Some(entry) = entry {
                self.tally.note_board(entry, || records.place(input, record));
            }
        }
        let mut skipped = 0;
        if reader.decoded.is_mixed {
            skipped = self.count_skipped(&reader.decoded.found);
            self.note_unreadable(records, input, reader, evaluation);
        }
        self.tally.summary.skipped.empty += records.empty_lines();
        self.auditor.count((records, facts), input, evaluation, &mut self.tally);
        if self.plan.scope.rules.counts_games() {
            let rows = self.auditor.graded_rows((records, facts), input, evaluation);
            rows.count_games(self.plan.games.span_rows(), &mut self.tally);
            tickets.count_on(|open| rows.carry_on(open, &mut self.tally));
        }
        if let Some(groups) = &mut self.tally.groups {
            groups.make_room();
        }
        self.add_final_counts(evaluator, false);
        records.len() - skipped
    }

    pub fn finish(mut self, evaluator: &Evaluator) -> PartialSummary {
        self.add_final_counts(evaluator, true);
        self.tally.finish()
    }

    fn add_final_counts(&mut self, evaluator: &Evaluator, is_end: bool) {
        evaluator.final_counts(is_end).for_each(|(_, entry, rows)| self.tally.count(entry, rows));
        if let Some(conflicts) = &mut self.tally.conflicts {
            for (id, entry, _) in evaluator.final_counts(is_end) {
                conflicts.admit(entry, self.auditor.fitting_results(id));
            }
        }
    }

    /// Counts the lines that are no rows, and returns how many those are.
    fn count_skipped(&mut self, found: &[Found]) -> usize {
        let (counts, mut total) = (&mut self.tally.summary.skipped, 0);
        for found in found {
            match found {
                Found::Skipped(SkippedLine::Empty) => counts.empty += 1,
                Found::Skipped(SkippedLine::Comment) => counts.notes += 1,
                Found::Skipped(SkippedLine::Header) => counts.headers += 1,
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
        reader: &mut BoardReader,
        evaluation: Evaluation,
    ) {
        for row in 0..records.len() {
            if !self.tally.examples.wants(Finding::Unreadable) {
                return;
            }
            if matches!(reader.decoded.found[row], Found::Unreadable(_) | Found::BadTurn)
                && let Some(entry) = evaluation.of(row)
                && let Some(Reason::Unreadable(reason)) = entry.verdict.reason
            {
                let column = reader.faulty_column(records, row, reason);
                let example =
                    || ExampleRow { plan: self.plan, records, input, row }.example(entry, column.as_slice());
                self.tally.examples.offer(Finding::Unreadable, records.place(input, row), example);
            }
        }
    }
}
