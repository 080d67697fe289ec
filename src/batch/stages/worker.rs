//! One thread's work on a task: records, boards, verdicts, tally, filter, output.

use std::sync::atomic::Ordering::Relaxed;

use super::auditor::Auditor;
use super::board_reader::BoardReader;
use super::counter::Counter;
use super::evaluator::Evaluator;
use super::filter::{Filter, Selected};
use super::move_scores::MoveScorer;
use crate::audit::{Audit, Facts};
use crate::batch::Error;
use crate::batch::games::counter::GradedRows;
use crate::batch::games::{GameTickets, Games};
use crate::batch::plan::Plan;
use crate::batch::schedule::handover::Tickets;
use crate::batch::schedule::progress::RowProgress;
use crate::batch::schedule::task::{SourceInfo, Task};
use crate::detect::Review;
use crate::input::{Checker, Chunk, InputError, Records};
use crate::output::{WriteOptions, Writer};
use crate::stats::PartialSummary;

pub struct Worker<'a, W> {
    plan: &'a Plan,
    progress: &'a RowProgress<'a>,
    reader: BoardReader<'a>,
    games: Games<'a>,
    evaluator: Evaluator<'a>,
    auditor: Auditor<'a>,
    counter: Counter<'a>,
    filter: Filter<'a>,
    move_scorer: Option<MoveScorer<'a>>,
    writer: W,
    /// A task of text is one set of records, and one of a table is several, one after another. Only
    /// under `--unique` are several held at once: they wait until earlier tasks have used their tickets.
    held: Vec<(Records, Selected, Facts)>,
}

/// What a task leaves.
#[derive(Default)]
pub struct Done<P> {
    pub product: P,
    /// The number of its source.
    pub input: usize,
    pub rows: u64,
    pub rows_written: u64,
    pub stored_bytes: u64,
}

impl<'a, W: Writer> Worker<'a, W> {
    pub fn new(
        plan: &'a Plan,
        progress: &'a RowProgress<'a>,
        options: &'a WriteOptions,
        reader: BoardReader<'a>,
        writer: W,
    ) -> Self {
        // Boards that are made move by move are already those of the right starter.
        let is_history = plan.checker.is_history && !plan.games.each_move;
        Worker {
            plan,
            progress,
            reader,
            games: Games::new(plan),
            evaluator: Evaluator::new(plan.solving(), Checker { is_history, ..plan.checker }, progress),
            auditor: Auditor::new(plan, progress),
            counter: Counter::new(plan),
            filter: Filter::new(options, plan.checker.game, plan.readers.labels.is_some()),
            move_scorer: MoveScorer::new(plan),
            writer,
            held: vec![Default::default()],
        }
    }

    /// Where the text of the next task goes.
    pub fn chunk(&mut self) -> &mut Chunk {
        self.held[0].0.drop_derived();
        &mut self.held[0].0.chunk
    }

    pub fn work(
        &mut self,
        mut task: Task,
        Tickets { cut, positions, games: mut game_tickets }: Tickets,
        done: &mut Done<W::Product>,
    ) -> Result<(), Error> {
        let slice = task.take_rows(cut, self.chunk());
        let Task { source, stored_bytes, .. } = task;
        (done.input, done.rows, done.rows_written, done.stored_bytes) = (source.index, 0, 0, stored_bytes);
        let (in_source, mut waiting) = (Error::in_source(&source.name), 0);
        let mut slice = slice.map_err(&in_source)?;
        let mut records_left = slice.as_ref().map_or(0, |slice| slice.rows());
        for round in 0.. {
            self.held.resize_with(self.held.len().max(waiting + 1), Default::default);
            let records = &mut self.held[waiting].0;
            let has_records = match &mut slice {
                Some(slice) => slice.next(records),
                None if round == 0 => source.syntax.split(records, self.reader.keys).map(|()| true),
                None => Ok(false),
            };
            if !has_records.map_err(&in_source)? {
                break;
            }
            records_left = records_left.saturating_sub(records.len() as u64);
            game_tickets.is_ending = records_left == 0;
            done.rows += self.select(waiting, &source, &mut game_tickets).map_err(&in_source)? as u64;
            if self.plan.cancel.load(Relaxed) {
                return Err(Error::Cancelled);
            }
            if waiting > 0 || self.held[waiting].1.has_candidates() {
                waiting += 1;
            } else {
                self.write(0, &source, done).map_err(&in_source)?;
            }
        }
        if waiting > 0
            && let Some(ticket) = positions
        {
            let selections = self.held[..waiting].iter_mut().map(|(_, selected, _)| selected);
            ticket
                .with(|earlier| selections.for_each(|selected| self.filter.drop_repeats(selected, earlier)));
            drop(ticket);
            (0..waiting).try_for_each(|index| self.write(index, &source, done)).map_err(&in_source)?;
        }
        // Scoring moves may have been cut short.
        if self.plan.cancel.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        self.writer.seal(&mut done.product).map_err(Error::Output)
    }

    /// Takes one set of held records as far as the choice of rows to write. Returns how many are rows.
    fn select(
        &mut self,
        index: usize,
        source: &SourceInfo,
        tickets: &mut GameTickets,
    ) -> Result<usize, InputError> {
        let (records, selected, facts) = &mut self.held[index];
        let decoded = self.reader.read(records, source)?;
        let records_read = records.len();
        self.games.follow((records, source.index), decoded, tickets, facts)?;
        if records.len() > records_read {
            self.progress.note_rows_made(records_read, records.len());
        }
        self.evaluator.evaluate(decoded);
        let evaluation = self.evaluator.evaluation();
        self.reader.check_sides(records, evaluation)?;
        self.auditor.judge(records, evaluation, self.games.moves(), &facts.rows)?;
        self.games.complete(self.auditor.judged(evaluation), tickets, facts);
        self.auditor.unsettled().iter().for_each(|&record| self.evaluator.give_up(record));
        let audits = self.auditor.audits();
        if let Some(detail) = self.plan.demand.kept_rows {
            let audit = |record| audits.map_or(Audit::default(), |audits| audits[record]);
            self.evaluator.solve_further(detail, |record, entry| self.filter.keeps(entry, audit(record)));
        }
        let evaluation = self.evaluator.evaluation();
        let judged = self.auditor.judged(evaluation);
        let graded = GradedRows { plan: self.plan, records, input: source.index, facts, judged };
        let rows = self.counter.count(graded, &self.reader.decoded, evaluation, tickets);
        self.counter.add_final_counts(&self.evaluator, &self.auditor, false);
        if W::WRITES_ROWS {
            self.filter.select(evaluation, audits, rows < records.len(), selected);
        }
        Ok(rows)
    }

    fn write(
        &mut self,
        index: usize,
        source: &SourceInfo,
        done: &mut Done<W::Product>,
    ) -> Result<(), InputError> {
        if !W::WRITES_ROWS {
            return Ok(());
        }
        let (records, selected, facts) = &mut self.held[index];
        let mut rows = self.filter.rows(self.evaluator.evaluation(), self.auditor.audits(), selected, facts);
        if let Some(scorer) = &mut self.move_scorer {
            rows.answers.move_scores = scorer.update(rows.answers, records.len(), self.progress);
        }
        done.rows_written += rows.answer_ids.len() as u64;
        records.drop_derived();
        self.writer.write(records, source.syntax, rows, &mut done.product)
    }

    /// Its tally, and what it has gathered to confirm the reading.
    pub fn finish(self) -> (PartialSummary, Review) {
        let mut review = self.reader.review;
        review.label_counts = self.auditor.label_counts();
        (self.counter.finish(&self.evaluator, &self.auditor), review)
    }
}
