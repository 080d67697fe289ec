//! From verdicts to one worker's tally: the counts, the audits and the examples.

use enum_map::EnumMap;
use fearless_simd::{Level, dispatch};

use super::auditor::{Auditor, Judged};
use super::evaluator::{Evaluation, Evaluator};
use crate::audit::{Audit, Grade, LabelCheck};
use crate::batch::games::GameTickets;
use crate::batch::games::counter::GradedRows;
use crate::batch::plan::Plan;
use crate::input::{Decoded, RowKind, SkippedLine};
use crate::output::Answer;
use crate::stats::{Example, Finding, GroupTable, PartialSummary, Tally, VerdictBins, bin};
use crate::text::excerpt;
use crate::verdict::{BoardVerdict, Reason, Unreadable};

pub struct Counter<'a> {
    tally: Tally<'a>,
    /// For each entry.
    boards: Vec<BoardFacts>,
    /// For each record, the index of its group.
    groups: Vec<usize>,
}

struct BoardFacts {
    /// `None` for lines that are no rows.
    bins: Option<VerdictBins>,
    marks: u8,
    /// The [`bits`] of the audits that could still give an example on this board. One test of them
    /// spares nearly every row the slow [`note_findings`].
    worth_noting: u16,
}

/// One bit for the label and one for the grade.
#[inline]
fn bits((label, grade, _): Audit) -> u16 {
    (1 << 8 << bin(label)) | (1 << bin(grade))
}

fn findings((label, grade, _): Audit) -> [Option<Finding>; 2] {
    [label.and_then(Finding::of_label), grade.and_then(Finding::of_grade)]
}

/// The bits of the audits whose findings pass a test.
fn bits_where(test: impl Fn(Finding) -> bool) -> u16 {
    let labels = EnumMap::from_fn(|label| (Some(label), None, Default::default())).into_values();
    let grades = EnumMap::from_fn(|grade| (None, Some(grade), Default::default())).into_values();
    let audits = labels.chain(grades).filter(|&audit| findings(audit).into_iter().flatten().any(&test));
    audits.fold(0, |all, audit| all | bits(audit)) & !bits(Audit::default())
}

impl<'a> Counter<'a> {
    pub fn new(plan: &'a Plan) -> Counter<'a> {
        Counter { tally: Tally::new(&plan.scope), boards: Vec::new(), groups: Vec::new() }
    }

    /// Counts some records, whose own boards are in `evaluation`. Returns how many of them are rows.
    pub fn count(
        &mut self,
        rows: GradedRows,
        decoded: &Decoded,
        evaluation: Evaluation,
        tickets: &mut GameTickets,
    ) -> usize {
        let (GradedRows { records, input, .. }, rules) = (rows, &rows.plan.scope.rules);
        for (entry, &record) in evaluation.new_entries().iter().zip(evaluation.first_records) {
            if let Some(entry) = entry {
                self.tally.note_board(entry, || records.place(input, record));
            }
        }
        let mut skipped = 0;
        if decoded.is_mixed {
            skipped = self.count_skipped(&decoded.found);
            self.note_unreadable(rows, decoded, evaluation);
        }
        self.note_breaks(rows, evaluation);
        self.tally.summary.skipped.empty += records.empty_lines();
        if rules.label.is_some() || rules.grade.is_some() || rules.group_by.is_some() {
            self.count_audits(rows, evaluation);
            self.count_groups(rows, evaluation);
        }
        if rules.counts_games() {
            rows.count_games(&self.groups, &mut self.tally);
            tickets.count_on(|open| rows.carry_on(open, &self.groups, &mut self.tally));
        }
        if let Some(groups) = &mut self.tally.groups {
            groups.make_room();
        }
        records.len() - skipped
    }

    #[inline(never)]
    fn count_audits(&mut self, rows: GradedRows, evaluation: Evaluation) {
        let (Counter { tally, boards, .. }, Judged { audits, played, .. }) = (self, rows.judged);
        let worth_noting = bits_where(|finding| {
            tally.examples.wants(finding) || (finding == Finding::WrongLabel && tally.conflicts.is_some())
        });
        evaluation.update(boards, |entry| BoardFacts {
            bins: entry.map(|entry| VerdictBins::of(&entry.verdict)),
            marks: entry.map_or(0, |entry| entry.board.occupied().len() as u8),
            worth_noting,
        });
        let boards = &mut boards[..];
        for (row, ((&id, &audit), &played)) in evaluation.ids.iter().zip(audits).zip(played).enumerate() {
            let facts = &mut boards[id as usize];
            tally.count_audit(facts.marks, audit, played);
            if facts.worth_noting & bits(audit) != 0
                && let Some(entry) = evaluation.of(row)
            {
                facts.worth_noting &= !note_findings(&rows, row, entry, tally);
            }
        }
    }

    #[inline(never)]
    fn count_groups(&mut self, rows: GradedRows, evaluation: Evaluation) {
        let (Some(keys), Some(table)) = (&rows.plan.groups, &mut self.tally.groups) else { return };
        let (ids, boards, audits) = (evaluation.ids, &self.boards[..], rows.judged.audits);
        self.groups.resize(ids.len(), 0);
        let is_row = |row: usize| boards[ids[row] as usize].bins.is_some();
        let answer = |row: usize| Answer::new(&evaluation.entries[ids[row] as usize], audits[row]);
        keys.find_groups((rows.records, rows.facts), is_row, answer, table, &mut self.groups);
        // The bins of thousands of groups miss the cache. In a loop of their own, those misses overlap.
        for ((&id, &audit), group) in ids.iter().zip(audits).zip(&mut self.groups) {
            match &boards[id as usize].bins {
                Some(bins) => table.count(*group, *bins, audit),
                None => *group = GroupTable::OTHERS,
            }
        }
    }

    pub fn finish(mut self, evaluator: &Evaluator, auditor: &Auditor) -> PartialSummary {
        self.add_final_counts(evaluator, auditor, true);
        self.tally.finish()
    }

    /// Counts the boards that no later record will share. Call it after each evaluation.
    pub fn add_final_counts(&mut self, evaluator: &Evaluator, auditor: &Auditor, is_end: bool) {
        // Inside `dispatch!`, counting a board's marks takes one instruction.
        dispatch!(Level::new(), _simd => for (_, entry, rows) in evaluator.final_counts(is_end) {
            self.tally.count(entry, rows);
        });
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

    fn note_breaks(&mut self, rows: GradedRows, evaluation: Evaluation) {
        for (row, expected) in &rows.facts.spans.breaks {
            self.tally.broken_games += 1;
            let entry = evaluation.of(*row).unwrap_or(&BoardVerdict::NO_ROW);
            let example = || Example { expected: Some(expected.clone()), ..example(&rows, *row, entry, &[]) };
            self.tally.examples.offer(Finding::BrokenGame, self.tally.broken_games, example);
        }
    }

    /// Keeps the first unreadable rows as examples.
    fn note_unreadable(&mut self, rows: GradedRows, decoded: &Decoded, evaluation: Evaluation) {
        let GradedRows { records, input, .. } = rows;
        for row in 0..records.len() {
            if !self.tally.examples.wants(Finding::Unreadable) {
                return;
            }
            if matches!(decoded.found[row], RowKind::Unreadable(_) | RowKind::BadTurn)
                && let Some(entry) = evaluation.of(row)
                && matches!(entry.verdict.reason, Some(Reason::Unreadable(it)) if it != Unreadable::BrokenGame)
            {
                let column = decoded.faulty_column(records.source(row));
                let example = || example(&rows, row, entry, column.as_slice());
                self.tally.examples.offer(Finding::Unreadable, records.place(input, row), example);
            }
        }
    }
}

/// Offers the findings of a row, whose board is `entry`, as examples. Returns the [`bits`] that need no second
/// look on this board.
#[inline(never)]
fn note_findings(rows: &GradedRows, row: usize, entry: &BoardVerdict, tally: &mut Tally) -> u16 {
    let GradedRows { plan, records, input, judged, .. } = *rows;
    let audit = judged.audits[row];
    if let (Some(LabelCheck::Wrong), Some(conflicts)) = (audit.0, &mut tally.conflicts) {
        conflicts.suspect(entry.board, entry.verdict, records.place(input, row));
    }
    let mut settled = bits(audit);
    let label = plan.readers.labels.as_ref().map(|labels| labels.column);
    // A move from a list has no reader, and no field of its own.
    let moves = plan.readers.moves.as_ref();
    let columns = [label.as_slice(), moves.map_or(&[], |moves| &moves.columns)];
    for (finding, columns) in findings(audit).into_iter().zip(columns) {
        let Some(finding) = finding.filter(|&finding| tally.examples.wants(finding)) else { continue };
        let example = || {
            if !finding.is_about_move() {
                return example(rows, row, entry, columns);
            }
            let graded = judged.boards.of(row).filter(|it| it.verdict.status.is_legal()).unwrap_or(entry);
            let better = moves.and_then(|moves| moves.spell(graded.verdict.best_moves));
            Example { played: judged.played[row], better, ..example(rows, row, graded, columns) }
        };
        // Examples of what can't be understood should differ in that, and others in their boards.
        if matches!(finding, Finding::UnreadableLabel | Finding::UnreadableMove) {
            let fields = columns.iter().map(|&column| records.field(row, column).map(|field| field.raw()));
            tally.examples.offer(finding, fields.collect::<Vec<_>>(), example);
            settled &= !bits((Some(LabelCheck::Unreadable), Some(Grade::Unreadable), audit.2));
        } else {
            tally.examples.offer(finding, entry.board, example);
        }
    }
    settled
}

/// An example that shows the board of `entry`, and what some columns of a row hold.
#[cold]
fn example(rows: &GradedRows, row: usize, entry: &BoardVerdict, columns: &[usize]) -> Example {
    let GradedRows { plan, records, input, .. } = *rows;
    let values =
        Vec::from_iter(columns.iter().filter_map(|&column| Some(records.field(row, column)?.value())));
    let column = match *columns {
        [] => None,
        [column] => Some(plan.header.name(column)),
        _ => Some(plan.header.describe(columns).to_string()),
    };
    Example {
        column: column.map(|name| excerpt(name.as_bytes())),
        value: (!values.is_empty()).then(|| excerpt(&values.join(&b","[..]))),
        ..Example::of_board(entry.board, plan.checker.game.size(), entry.verdict, records.place(input, row))
    }
}
