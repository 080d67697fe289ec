//! One worker's checks of labels and moves, and its counts by group.
//!
//! Each audit is a short loop of its own over the rows, with what it needs of each board in a list
//! of its own. So the processor works on many rows at once, and the lists stay in its cache.

use enum_map::EnumMap;

use super::evaluator::{Evaluation, PerEntry};
use super::example_row::ExampleRow;
use super::grader::Grader;
use super::group_keys::GroupKeys;
use super::take_back::EarlierBoards;
use crate::audit::{
    Audit, Expected, Facts, Grade, LabelCheck, LabelCounts, LabelReader, MoveReader, Results, RowFacts,
};
use crate::batch::plan::Plan;
use crate::batch::schedule::progress::RowProgress;
use crate::game::Cells;
use crate::input::{InputError, Move, Records};
use crate::output::Answer;
use crate::stats::{Example, Finding, GroupTable, Tally, VerdictBins, bin};
use crate::verdict::{BoardVerdict, Status};

pub struct Auditor<'a> {
    plan: &'a Plan,
    labels: Option<LabelReader>,
    moves: Option<MoveReader>,
    /// Where each board already holds its move.
    before: Option<EarlierBoards<'a>>,
    grader: Grader<'a>,
    boards: PerEntry<BoardFacts>,
    /// What a right label says, and the results that fit all of the board's labels so far.
    expected: PerEntry<(Expected, Results)>,
    /// For each record.
    read: Vec<Move>,
    audits: Vec<Audit>,
    played: Vec<Cells>,
    groups: Vec<usize>,
}

/// What the auditor has made of some records. Each list has an item for each.
#[derive(Clone, Copy)]
pub struct Judged<'a> {
    /// The boards on which the moves were made.
    pub boards: Evaluation<'a>,
    pub audits: &'a [Audit],
    pub played: &'a [Cells],
    /// The index of each one's group, if there are groups and they have been counted.
    pub groups: &'a [usize],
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

impl<'a> Auditor<'a> {
    pub fn new(plan: &'a Plan, progress: &'a RowProgress<'a>) -> Auditor<'a> {
        let (labels, moves) = (plan.readers.labels.clone(), plan.readers.moves.clone());
        let is_after = moves.as_ref().is_some_and(|moves| moves.is_after);
        let before = is_after.then(|| EarlierBoards::new(plan, progress));
        let (boards, expected, read, audits, played, groups) = Default::default();
        let grader = Grader::new(plan, progress);
        Auditor { plan, labels, moves, before, grader, boards, expected, read, audits, played, groups }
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
            Some(moves) => self.grader.grade([evaluation; 2], moves, &mut self.audits, &mut self.played),
            None => self.grade_moves(records, evaluation, facts)?,
        }
        Ok(())
    }

    /// Counts what [`Auditor::judge`] has found, if any audit was asked for.
    pub fn count(
        &mut self,
        (records, facts): (&Records, &Facts),
        input: usize,
        evaluation: Evaluation,
        tally: &mut Tally,
    ) {
        if self.audits().is_none() && tally.groups.is_none() {
            return;
        }
        self.add_boards(evaluation, tally);
        let rows =
            || evaluation.ids.iter().map(|&id| id as usize).zip(self.audits.iter().copied()).enumerate();
        for ((row, (id, audit)), &played) in rows().zip(&self.played) {
            let facts = &mut self.boards[id];
            tally.count_audit(facts.marks, audit, played);
            if facts.worth_noting & bits(audit) != 0
                && let Some(entry) = &evaluation.entries[id]
            {
                let graded = self.before.as_ref().and_then(|before| before.of(row)).unwrap_or(entry);
                let row = ExampleRow { plan: self.plan, records, input, row };
                facts.worth_noting &= !note_findings(row, [entry, graded], audit, played, tally);
            }
        }
        if let (Some(keys), Some(table)) = (&self.plan.groups, &mut tally.groups) {
            self.count_groups((records, facts), evaluation, keys, table);
        }
    }

    #[inline(never)]
    fn count_groups(
        &mut self,
        rows: (&Records, &Facts),
        evaluation: Evaluation,
        keys: &GroupKeys,
        table: &mut GroupTable,
    ) {
        let (ids, boards) = (evaluation.ids, &self.boards[..]);
        self.groups.resize(ids.len(), 0);
        let is_row = |row: usize| boards[ids[row] as usize].bins.is_some();
        let answer = |row: usize| Answer::new(&evaluation.entries[ids[row] as usize], self.audits[row]);
        keys.find_groups(rows, (is_row, answer), table, &mut self.groups);
        // The bins of thousands of groups miss the cache. In a loop of their own, those misses overlap.
        for ((&id, &audit), &group) in evaluation.ids.iter().zip(&self.audits).zip(&self.groups) {
            if let Some(bins) = self.boards[id as usize].bins {
                table.count(group, bins, audit);
            }
        }
    }

    /// The result for the last records, whose own boards are in `evaluation`.
    pub fn judged<'s>(&'s self, evaluation: Evaluation<'s>) -> Judged<'s> {
        let boards = self.before.as_ref().map_or(evaluation, EarlierBoards::evaluation);
        Judged { boards, audits: &self.audits, played: &self.played, groups: &self.groups }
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

    /// Brings [`Auditor::boards`] up to date.
    fn add_boards(&mut self, evaluation: Evaluation, tally: &Tally) {
        let is_wanted = |finding| {
            tally.examples.wants(finding) || (finding == Finding::WrongLabel && tally.conflicts.is_some())
        };
        let worth_noting = bits_where(is_wanted);
        self.boards.update(evaluation, |entry| BoardFacts {
            bins: entry.map(|entry| VerdictBins::of(&entry.verdict)),
            marks: entry.map_or(0, |entry| entry.board.occupied().len() as u8),
            worth_noting,
        });
    }

    #[inline(never)]
    fn check_labels(&mut self, records: &Records, evaluation: Evaluation) {
        let Some(labels) = &mut self.labels else { return };
        self.expected.update(evaluation, |entry| {
            let BoardVerdict { board, verdict, .. } = entry.unwrap_or(&BoardVerdict::NO_ROW);
            (labels.expected(*board, verdict), Results::ANY)
        });
        let boards = &mut self.expected[..];
        for (row, (&id, audit)) in evaluation.ids.iter().zip(&mut self.audits).enumerate() {
            let (expected, fitting) = &mut boards[id as usize];
            let (check, admitted) = labels.check(records, row, expected);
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
                grader.grade([before.evaluation(), boards], read, audits, played);
                before.mark_faults(audits);
            }
            None => grader.grade([boards; 2], read, audits, played),
        }
        Ok(())
    }
}

/// Offers a row's findings as examples. `entry` is its board, and `graded` the one on which its move
/// was made. Returns the [`bits`] that need no second look on this board.
#[inline(never)]
fn note_findings(
    at: ExampleRow,
    [entry, graded]: [&BoardVerdict; 2],
    audit: Audit,
    played: Cells,
    tally: &mut Tally,
) -> u16 {
    let ExampleRow { plan, records, input, row } = at;
    if let (Some(LabelCheck::Wrong), Some(conflicts)) = (audit.0, &mut tally.conflicts) {
        conflicts.suspect(entry.board, entry.verdict, records.place(input, row));
    }
    let mut settled = bits(audit);
    let label = plan.readers.labels.as_ref().map(|labels| labels.column);
    // A move from a list has no reader, and no field of its own.
    let moves = plan.readers.moves.as_ref();
    let columns = [label.as_slice(), moves.map_or(&[], |moves| &moves.columns)];
    for ((finding, columns), is_move) in findings(audit).into_iter().zip(columns).zip([false, true]) {
        let Some(finding) = finding.filter(|&finding| tally.examples.wants(finding)) else { continue };
        let example = || match is_move {
            true => Example {
                played,
                better: moves.and_then(|moves| moves.spell(graded.verdict.best_moves)),
                ..at.example(graded, columns)
            },
            false => at.example(entry, columns),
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
