//! What a writer is given.

use crate::audit::{Audit, BlunderKind, Facts, Grade, LabelCheck};
use crate::game::Board;
use crate::verdict::{BoardVerdict, Verdict};

/// Stands among the scores of moves for one that can't be played.
pub(crate) const NO_SCORE: i8 = i8::MIN;

/// All that the added columns say about a row.
#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub board: Board,
    pub verdict: &'a Verdict,
    pub label: Option<LabelCheck>,
    pub grade: Option<Grade>,
    pub mistake: Option<BlunderKind>,
    /// Empty unless that column is written.
    pub move_scores: &'a [i8],
}

impl<'a> Answer<'a> {
    #[inline]
    pub fn new(entry: &'a Option<BoardVerdict>, (label, grade, flags): Audit) -> Answer<'a> {
        let BoardVerdict { board, verdict, .. } = entry.as_ref().unwrap_or(&BoardVerdict::NO_ROW);
        Answer { board: *board, verdict, label, grade, mistake: flags.mistake(), move_scores: &[] }
    }
}

/// The answers that rows refer to by their index. Many rows may share one.
#[derive(Clone, Copy)]
pub(crate) struct Answers<'a> {
    /// No row refers to a `None`.
    pub boards: &'a [Option<BoardVerdict>],
    /// For each of `boards`, or empty if nothing is audited.
    pub audits: &'a [Audit],
    /// Equally many for each of `boards`, or none.
    pub move_scores: &'a [i8],
    /// Those before this index are as they were when the writer was last called.
    pub first_new: usize,
}

impl<'a> Answers<'a> {
    #[inline]
    pub(super) fn new_ones(self) -> impl Iterator<Item = Answer<'a>> {
        let moves = self.move_scores.len() / self.boards.len().max(1);
        (self.first_new..self.boards.len()).map(move |id| Answer {
            move_scores: &self.move_scores[id * moves..][..moves],
            ..Answer::new(&self.boards[id], self.audits.get(id).copied().unwrap_or_default())
        })
    }
}

/// The rows to write, out of some records.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    /// The index of each row's record, ascending. `None` if every record is a row to write.
    pub records: Option<&'a [u32]>,
    /// The index of each row's answer.
    pub answer_ids: &'a [u32],
    pub answers: Answers<'a>,
    /// The facts of all the records.
    pub facts: &'a Facts,
}

impl Rows<'_> {
    /// The index of each row's record.
    #[inline]
    pub(super) fn record_indices(self) -> impl Iterator<Item = usize> {
        (0..self.answer_ids.len()).map(move |row| self.records.map_or(row, |records| records[row] as usize))
    }

    /// Appends the index of each row in the table that `records` are from.
    #[cfg(feature = "parquet")]
    pub(super) fn extend_places(self, records: &crate::input::Records, places: &mut Vec<usize>) {
        // The rows of a table count as its lines.
        let first = records.chunk.first_line as usize - 1;
        match self.records {
            None if !records.is_repeated() => places.extend(first..first + self.answer_ids.len()),
            _ => places.extend(self.record_indices().map(|row| first + records.source(row))),
        }
    }
}
