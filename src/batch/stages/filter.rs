//! `--keep` and `--unique`: from the verdicts of a chunk to the rows to write.

use enum_map::Enum;

use super::evaluator::Evaluation;
use crate::audit::{Audit, BlunderKind, Facts, Grade, LabelCheck};
use crate::game::{Board, Game, Player, Symmetries};
use crate::output::{Answers, Rows, Unique, WriteOptions};
use crate::stats::{PREFETCH_DISTANCE, PositionSet, bin};
use crate::verdict::BoardVerdict;

/// In place of an answer's index: such rows are not written.
const DROPPED: u32 = 1 << 31;
/// In place of an answer's index: no row like this one has been seen.
const UNSEEN: u32 = 1 << 30;
/// How many results a move can have: each kind of blunder, each grade, and no grade.
const MOVES: usize = BlunderKind::LENGTH + Grade::LENGTH + 1;
/// How many results a label and a move can have together.
const AUDITS: usize = (LabelCheck::LENGTH + 1) * MOVES;

/// One worker's filter. Rows with the same entry and audit have the same answer, and are all kept or
/// all dropped. So it decides once for each such pair, and then only looks rows up.
pub struct Filter<'a> {
    options: &'a WriteOptions,
    game: Game,
    has_labels: bool,
    /// Under `--unique class`.
    symmetries: Option<Symmetries>,
    /// Whether the last evaluation's entries serve as the answers, with no copy. They do if all rows
    /// are kept, and no two rows share an entry but differ in their audits.
    entries_are_answers: bool,
    /// For each entry and each audit, the index of its answer.
    answer_ids: Vec<u32>,
    /// The two halves of each answer.
    boards: Vec<Option<BoardVerdict>>,
    audits: Vec<Audit>,
    /// How many answers the writer knows.
    answers_written: usize,
    /// How many selections have been made, but not yet written. Their answers must stay.
    unwritten: usize,
}

/// The rows to write, out of some records.
#[derive(Default)]
pub struct Selected {
    /// Whether any record is left out. If so, `records` lists the others.
    is_partial: bool,
    records: Vec<u32>,
    answer_ids: Vec<u32>,
    /// Under `--unique`: the records that are written only if no earlier row has their position.
    candidates: Vec<(u32, Board, Option<Player>)>,
}

impl<'a> Filter<'a> {
    pub fn new(options: &'a WriteOptions, game: Game, has_labels: bool) -> Filter<'a> {
        Filter {
            options,
            game,
            has_labels,
            symmetries: (options.unique == Some(Unique::Class)).then(|| game.symmetries()),
            entries_are_answers: false,
            answer_ids: Vec::new(),
            boards: Vec::new(),
            audits: Vec::new(),
            answers_written: 0,
            unwritten: 0,
        }
    }

    /// Selects among the records of `evaluation`. `audits` has an item for each, if there are audits,
    /// and `has_skipped` tells whether any is no row.
    pub fn select(
        &mut self,
        evaluation: Evaluation,
        audits: Option<&[Audit]>,
        has_skipped: bool,
        selected: &mut Selected,
    ) {
        selected.is_partial = false;
        selected.answer_ids.clear();
        let is_entry_each = evaluation.is_all_new() && evaluation.entries.len() == evaluation.ids.len();
        let keeps_all = self.options.keep.is_empty() && self.options.unique.is_none();
        self.entries_are_answers = keeps_all && (audits.is_none() || is_entry_each);
        let ids = evaluation.ids.iter().map(|&id| id as usize);
        match audits {
            _ if self.entries_are_answers && !has_skipped => {}
            _ if self.entries_are_answers => {
                selected
                    .answer_ids
                    .extend(ids.map(|id| evaluation.entries[id].map_or(DROPPED, |_| id as u32)));
                selected.remove_dropped();
            }
            // With a quarter of the slots, those of a small game stay in the cache.
            Some(audits) if !self.has_labels => {
                self.look_up::<MOVES>(evaluation, ids.zip(audits.iter().copied()), selected)
            }
            Some(audits) => self.look_up::<AUDITS>(evaluation, ids.zip(audits.iter().copied()), selected),
            None => self.look_up::<1>(evaluation, ids.map(|id| (id, Audit::default())), selected),
        }
    }

    /// Whether `--keep` wants such a row.
    #[inline]
    pub fn keeps(&self, entry: &BoardVerdict, (label, grade, _): Audit) -> bool {
        let keep = &self.options.keep;
        keep.is_empty()
            || keep
                .iter()
                .any(|kind| kind.admits(entry.verdict.status, label, grade, entry.is_chance(&self.game)))
    }

    /// Drops the candidates whose positions are in `earlier`, and adds the others to it.
    pub fn drop_repeats(&mut self, selected: &mut Selected, earlier: &mut PositionSet) {
        if selected.has_candidates() {
            let mut ahead = selected.candidates.iter().skip(PREFETCH_DISTANCE);
            for &(record, board, to_move) in &selected.candidates {
                ahead.next().inspect(|&&(_, board, _)| earlier.prefetch(board));
                let id = &mut selected.answer_ids[record as usize];
                if !earlier.insert(board, to_move) {
                    // No other row has its answer, so its moves need no scores.
                    self.boards[*id as usize] = None;
                    *id = DROPPED;
                }
            }
            selected.candidates.clear();
            selected.remove_dropped();
        }
    }

    /// What the writer needs. Each selection must come here once, in order, with no candidates left.
    /// `last` and `audits` are those of the last call to [`Filter::select`].
    pub fn rows<'s>(
        &'s mut self,
        last: Evaluation<'s>,
        audits: Option<&'s [Audit]>,
        selected: &'s Selected,
        facts: &'s Facts,
    ) -> Rows<'s> {
        let records = selected.is_partial.then_some(&selected.records[..]);
        if self.entries_are_answers {
            let answers = last.answers(audits.unwrap_or_default());
            return Rows {
                records,
                answer_ids: records.map_or(last.ids, |_| &selected.answer_ids),
                answers,
                facts,
            };
        }
        self.unwritten -= 1;
        let first_new = std::mem::replace(&mut self.answers_written, self.boards.len());
        let answers = Answers { boards: &self.boards, audits: &self.audits, move_scores: &[], first_new };
        Rows { records, answer_ids: &selected.answer_ids, answers, facts }
    }

    /// `rows` gives each record's entry and audit. Audits come in `KINDS` kinds.
    fn look_up<const KINDS: usize>(
        &mut self,
        evaluation: Evaluation,
        rows: impl Iterator<Item = (usize, Audit)> + Clone,
        selected: &mut Selected,
    ) {
        if evaluation.is_all_new() && self.unwritten == 0 {
            self.boards.clear();
            self.audits.clear();
            self.answers_written = 0;
        }
        self.unwritten += 1;
        evaluation.update_slots(&mut self.answer_ids, KINDS, UNSEEN);

        let slot = |entry: usize, (label, grade, flags): Audit| {
            let of_move = flags.mistake().map_or(BlunderKind::LENGTH + bin(grade), BlunderKind::into_usize);
            entry * KINDS + (bin(label) * MOVES + of_move) % KINDS
        };
        let known = &self.answer_ids[..];
        selected.answer_ids.extend(rows.clone().map(|(entry, audit)| known[slot(entry, audit)]));
        let any = |ids: &[u32], flag: u32| ids.iter().fold(0, |all, id| all | id) & flag != 0;
        if any(&selected.answer_ids, UNSEEN) {
            for ((id, (entry, audit)), record) in selected.answer_ids.iter_mut().zip(rows).zip(0..) {
                let slot = slot(entry, audit);
                *id = self.answer_ids[slot];
                if *id == UNSEEN {
                    let entry = &evaluation.entries[entry];
                    *id = self.add_answer(entry, audit);
                    let position = match entry {
                        Some(entry) if *id != DROPPED => self.unique_position(entry),
                        _ => None,
                    };
                    // Later rows like a candidate are repeats, whether or not it is one itself.
                    self.answer_ids[slot] = if position.is_some() { DROPPED } else { *id };
                    if let Some((board, to_move)) = position {
                        selected.candidates.push((record, board, to_move));
                    }
                }
            }
        }
        if !selected.has_candidates() && any(&selected.answer_ids, DROPPED) {
            selected.remove_dropped();
        }
    }

    /// Returns the index of the new answer, or [`DROPPED`] if `--keep` wants no such row.
    #[inline]
    fn add_answer(&mut self, entry: &Option<BoardVerdict>, audit: Audit) -> u32 {
        if !entry.as_ref().is_some_and(|entry| self.keeps(entry, audit)) {
            return DROPPED;
        }
        self.boards.push(*entry);
        self.audits.push(audit);
        self.boards.len() as u32 - 1
    }

    /// What `--unique` tells a row apart by. `None` if the row is written in any case.
    #[inline]
    fn unique_position(
        &self,
        BoardVerdict { board, verdict, .. }: &BoardVerdict,
    ) -> Option<(Board, Option<Player>)> {
        (self.options.unique.is_some() && verdict.status.is_legal())
            .then(|| (self.symmetries.as_ref().map_or(*board, |all| all.canonical(*board)), verdict.to_move))
    }
}

impl Selected {
    /// Whether it needs [`Filter::drop_repeats`] before it can be written.
    pub fn has_candidates(&self) -> bool {
        !self.candidates.is_empty()
    }

    /// Which rows go is unpredictable, so every row is copied, and only those that stay are counted.
    fn remove_dropped(&mut self) {
        self.is_partial = true;
        self.records.resize(self.answer_ids.len(), 0);
        let (records, ids, mut kept) = (&mut self.records[..], &mut self.answer_ids[..], 0);
        for record in 0..ids.len() {
            let id = ids[record];
            (records[kept], ids[kept]) = (record as u32, id);
            kept += usize::from(id != DROPPED);
        }
        self.records.truncate(kept);
        self.answer_ids.truncate(kept);
    }
}
