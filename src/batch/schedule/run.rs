//! The second half of a run: the feed, the workers and the output, put together.

use std::sync::atomic::Ordering::Relaxed;

use super::handover::{Assignment, Handover};
use super::ordered;
use super::progress::RowProgress;
use super::task::TaskOptions;
use super::task_size::TaskSize;
use crate::batch::Error;
use crate::batch::games::scout::Scout;
use crate::batch::plan::start::StartedRun;
use crate::batch::plan::{Goal, solve_until};
use crate::batch::stages::board_reader::BoardReader;
use crate::batch::stages::shown_rows;
use crate::batch::stages::worker::{Done, Worker};
use crate::detect::Review;
use crate::input::{Keys, Needs, Syntax};
use crate::output::Sink;
use crate::stats::{PartialSummary, Positions, Summary};
use crate::sync::Stopwatch;

/// What the tasks that have been delivered add up to.
#[derive(Default)]
struct Totals {
    rows: u64,
    rows_by_input: Vec<u64>,
    rows_written: u64,
    stored_bytes: u64,
}

impl Totals {
    fn add<P>(&mut self, done: &Done<P>) {
        self.rows += done.rows;
        self.rows_by_input.resize(done.input + 1, 0);
        self.rows_by_input[done.input] += done.rows;
        self.rows_written += done.rows_written;
        self.stored_bytes += done.stored_bytes;
    }

    /// Estimates the rows in so many stored bytes, from the rows and bytes so far.
    fn rows_in(&self, stored_bytes: u64) -> u64 {
        (self.rows as f64 * stored_bytes as f64 / self.stored_bytes.max(1) as f64) as u64
    }
}

impl StartedRun<'_> {
    /// Evaluates and counts every row, and hands those to write to `sink`.
    pub fn run<S: Sink>(mut self, mut sink: S) -> Result<PartialSummary, Error> {
        let memory = self.plan.scope.memory.clone();
        memory.take(self.plan.scope.against.as_ref().map_or(0, Positions::budgeted_bytes));
        let mut review = self.new_review();
        // A part of a Dask or lazy frame knows how many rows the whole has.
        let is_one_table = self.feed.source.syntax == Syntax::Table && !self.feed.has_later_sources();
        let whole_rows = if is_one_table { self.feed.expected_rows().unwrap_or(0) } else { 0 };

        let (results, totals) = self.run_workers(&mut sink, &review)?;
        let (partials, reviews): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let mut partial = partials.into_iter().reduce(PartialSummary::merge).expect("there is a worker");
        memory.check()?;

        let StartedRun { batch, monitor, goal, feed, plan } = &self;
        let (solver, solve) = (plan.solver.as_deref(), solve_until(&plan.cancel));
        reviews.into_iter().for_each(|part| review.add(part));
        let (given, name) = (batch.given(*goal), &feed.source.name);
        review.check_rules(&feed.reading, given).map_err(Error::in_source(name))?;
        plan.suspects.iter().try_for_each(|suspect| suspect.check(true)).map_err(Error::in_source(name))?;
        if batch.precedent.is_none() {
            review
                .confirm((&feed.reading, &plan.readers), given, (totals.rows, whole_rows), solver, &solve)
                .map_err(Error::in_source(name))?;
        }
        shown_rows::complete(plan, &mut partial.summary);
        if plan.cancel.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        sink.finish().map_err(Error::Output)?;
        monitor.searched(solver.map_or(0, |solver| solver.nodes()));
        self.complete(&mut partial.summary, totals);
        Ok(partial)
    }

    /// Returns what each worker has counted.
    fn run_workers<S: Sink>(
        &mut self,
        sink: &mut S,
        review: &Review,
    ) -> Result<(Vec<(PartialSummary, Review)>, Totals), Error> {
        let (keys, chunk_bytes) = (self.keys(sink.needs()), self.chunk_bytes(S::CHUNK_BYTES));
        let deriver = self.feed.reading.sample.deriver(self.columns_read());
        let others = self.stored_columns_read(deriver.is_needed());
        let StartedRun { batch, monitor, feed, plan, .. } = self;
        let (plan, writer) = (&*plan, sink.writer());
        let is_small = feed.known_text_bytes().is_some_and(|bytes| bytes <= chunk_bytes as u64);
        let threads = if is_small || plan.searches() { 1 } else { rayon::current_num_threads() };
        let progress = RowProgress::start(*monitor, plan.solving_passes(), feed.expected_rows());
        let new_reader = || BoardReader::new(plan, &keys, deriver.clone(), review.clone());
        let new_worker = || Worker::new(plan, &progress, &batch.write, new_reader(), writer.clone());
        let (total_bytes, opener) = (feed.stored_bytes, feed.later.opener.clone());

        let mut task_size = None;
        if S::SHOWS_ROWS
            && let Some(solver) = plan.solver.as_ref().filter(|solver| solver.searches())
        {
            // The header, since even the first row may take long.
            sink.deliver(&mut Default::default()).map_err(Error::Output)?;
            task_size = Some(TaskSize::new(solver, feed.reading.sample.row_bytes as usize, chunk_bytes));
        }
        let mut options = TaskOptions {
            size: plan.checker.game.size(),
            chunk_bytes,
            others,
            needs: sink.needs(),
            is_derived: deriver.is_needed(),
        };
        let serial = Stopwatch::default();
        let handover = Handover::new(plan, batch.write.unique.is_some(), &serial);
        let mut scout = Scout::new(plan, new_reader);
        let fetch = |worker: &mut Worker<_>| {
            options.chunk_bytes = task_size.as_mut().map_or(chunk_bytes, TaskSize::next);
            handover.assign(feed, &options, scout.as_mut(), worker.chunk())
        };

        let work = |worker: &mut Worker<S::Writer>, Assignment { task, tickets, upcoming }, done: &mut _| {
            worker.work(task, tickets, done)?;
            if let Some(upcoming) = upcoming {
                opener.open_ahead(&upcoming);
            }
            Ok(())
        };

        let mut totals = Totals::default();
        let deliver = |done: &mut Done<_>| {
            plan.scope.memory.check()?;
            sink.deliver(&mut done.product).map_err(Error::Output)?;
            totals.add(done);
            progress.delivered(totals.rows, total_bytes.map(|bytes| totals.rows_in(bytes)));
            Ok(())
        };
        let results = ordered::run(threads, &serial, new_worker, fetch, work, deliver, Worker::finish)?;
        monitor.serial(serial.total());
        Ok((results, totals))
    }

    /// Adds to a summary what no worker knows.
    fn complete(&self, summary: &mut Summary, totals: Totals) {
        if self.goal != Goal::Positions {
            self.plan.complete(summary);
        }
        summary.inputs.clone_from(&self.feed.inputs);
        summary.inputs.iter_mut().zip(totals.rows_by_input).for_each(|(input, rows)| input.rows = rows);
        summary.skipped.add(self.feed.skipped);
        summary.left_out = if self.goal == Goal::Rows { totals.rows - totals.rows_written } else { 0 };
    }

    /// About how much text a worker takes at a time, where the sink would like `usual`.
    fn chunk_bytes(&self, usual: usize) -> usize {
        // A decompressor's state moves to another core with each chunk, so that should be rare.
        let usual = if self.feed.is_compressed() { usual.max(1 << 20) } else { usual };
        // Each record becomes several rows.
        let usual = if self.plan.games.each_move { usual / 12 } else { usual };
        // Short rows are padded to the header's width, which must not make a chunk's table huge.
        self.batch.chunk_bytes.unwrap_or(usual).clamp(1, (32 << 20) / self.plan.header.len().max(2))
    }

    /// The columns whose values are read, the board's included.
    fn columns_read(&self) -> impl Iterator<Item = usize> {
        self.plan.columns_read().chain(self.feed.reading.layout.columns.iter().copied())
    }

    /// The columns of the source that hold those which are read, with or without the board's.
    fn stored_columns_read(&self, with_board: bool) -> Vec<usize> {
        let board = if with_board { &self.feed.reading.layout.columns[..] } else { &[] };
        let columns = self.plan.columns_read().chain(board.iter().copied());
        columns.map(|column| self.plan.header.stored_column(column)).collect()
    }

    fn new_review(&self) -> Review {
        let is_covered = self.feed.reading.sample.is_spread && !self.feed.has_later_sources();
        Review::new(self.columns_read().collect(), is_covered || self.batch.precedent.is_some())
    }

    /// Which values of JSON records are needed, and which keys would be lost or doubled in the output.
    fn keys(&self, needs: Needs) -> Keys {
        let mut keys = Keys::new(self.plan.header.keys(), self.feed.reading.sample.path.clone());
        keys.read = self.stored_columns_read(true);
        if matches!(needs, Needs::Values | Needs::Arrays) {
            keys.barred = None;
        } else {
            keys.wanted.fill(false);
            keys.read.iter().for_each(|&column| keys.wanted[column] = true);
            keys.barred =
                Some(if self.goal == Goal::Rows { self.plan.added.names.clone() } else { Vec::new() });
        }
        keys
    }
}
