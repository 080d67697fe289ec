//! A batch over text: the feed, the workers and the output, put together.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::examiner::Examiner;
use super::feed::{Feed, Part};
use super::ordered::{self, Stages};
use super::plan::{Demand, Other, Plan};
use super::{Batch, Error, Run};
use crate::game::Game;
use crate::input::{InputError, Keys, Records, Splitter};
use crate::output::{Column, Format, RowWriter, Written};
use crate::stats::{PositionSet, Positions, Summary, Tally};

/// A chunk, its bounds and its output stay in the second-level cache.
const CHUNK_BYTES: usize = 128 << 10;

/// Gives the positions to compare with, once the game is known.
type Against<'a> = &'a mut dyn FnMut(Game) -> Result<Option<Other>, Error>;

struct Worker<'a> {
    records: Records,
    /// The source of the records, and how many of its stored bytes they took.
    task: Option<(Arc<Part>, u64)>,
    splitter: Splitter,
    examiner: Examiner<'a>,
    writer: Option<RowWriter>,
}

#[derive(Default)]
struct Product {
    written: Written,
    input: usize,
    rows: u64,
    stored_bytes: u64,
}

/// Returns the summary and, if only they are wanted, the legal positions.
pub fn run(
    batch: &Batch,
    run: Run,
    against: Against,
    only_positions: bool,
) -> Result<(Summary, Option<Positions>), Error> {
    let Run { sources, mut output, full_statistics, monitor, .. } = run;
    let monitor = monitor.unwrap_or(&());
    check_options(batch)?;
    let mut feed = Feed::open(batch, sources, monitor)?;
    let (game, name, expected_rows) = (feed.reading.game, feed.part.name.clone(), feed.expected_rows());
    let against = against(game)?;
    let demand = Demand {
        writes_rows: output.is_some(),
        full_statistics,
        only_positions,
        expected_rows,
        against,
        monitor,
    };
    let plan = Plan::new(batch, &feed.reading, demand).map_err(Error::in_source(&name))?;
    monitor.reading(&name, &(feed.reading.flags() + &plan.audit_flags(&feed.reading)));

    let delimiter = Format::delimiter(batch.write.format, feed.part.syntax);
    let keys = Arc::new(keys(&plan, &feed, output.is_some().then_some(delimiter)));
    // Short rows are padded to the header's width, which must not make a chunk's table huge.
    let chunk_bytes =
        batch.chunk_bytes.unwrap_or(CHUNK_BYTES).clamp(1, (32 << 20) / plan.header.len().max(2));
    let is_small = feed.known_text_bytes().is_some_and(|bytes| bytes <= chunk_bytes);
    let threads = if is_small || plan.searches() { 1 } else { rayon::current_num_threads() };

    let writes_rows = output.is_some();
    let hire = || Worker {
        records: Records::default(),
        task: None,
        splitter: Splitter::new(Arc::clone(&keys)),
        examiner: Examiner::new(&plan),
        writer: writes_rows
            .then(|| RowWriter::new(&batch.write, delimiter, &plan.header, &plan.added, game.size())),
    };
    let total_bytes = feed.stored_bytes;
    let fetch = |worker: &mut Worker| {
        worker.task =
            feed.next(&mut worker.records.chunk, chunk_bytes)?.map(|stored| (Arc::clone(&feed.part), stored));
        Ok(worker.task.is_some())
    };
    let rows_done = AtomicU64::new(0);
    let solved = || monitor.rows(rows_done.fetch_add(1, Relaxed) + 1, expected_rows);
    let work = |worker: &mut Worker, product: &mut Product| worker.work(product, &solved);

    // The header waits for the first rows, so that a batch which is refused early writes nothing.
    let mut header = Some(RowWriter::header(delimiter, &plan.header, &plan.added));
    let mut write = |written: &Written, earlier: &mut Option<PositionSet>| {
        let Some(output) = &mut output else { return Ok(0) };
        header.take().map_or(Ok(()), |header| output.write_all(header.bytes()))?;
        written.deliver(output, earlier)
    };
    let mut earlier = batch.write.unique.map(|_| PositionSet::new(game.size()));
    let (mut rows_by_input, mut rows, mut rows_written, mut stored_bytes) = (Vec::new(), 0, 0, 0);
    let deliver = |product: &Product| {
        rows_written += write(&product.written, &mut earlier).map_err(Error::Output)?;
        rows_by_input.resize(product.input + 1, 0);
        rows_by_input[product.input] += product.rows;
        (rows, stored_bytes) = (rows + product.rows, stored_bytes + product.stored_bytes);
        rows_done.store(rows, Relaxed);
        monitor.rows(
            rows,
            total_bytes.map(|total| (rows as f64 * total as f64 / stored_bytes.max(1) as f64) as u64),
        );
        Ok(())
    };
    monitor.rows(0, expected_rows);
    let workers = ordered::run(threads, hire, Stages { fetch, work, deliver })?;
    write(&Written::default(), &mut None).map_err(Error::Output)?;
    output.map_or(Ok(()), |output| output.flush()).map_err(Error::Output)?;

    let tally = workers.into_iter().map(|worker| worker.examiner.finish()).reduce(Tally::add);
    let mut tally = tally.expect("there is a worker");
    let positions = tally.positions.take_if(|_| only_positions);
    let mut summary = tally.finish();
    plan.complete(&mut summary);
    feed.inputs.iter_mut().zip(rows_by_input).for_each(|(input, rows)| input.rows = rows);
    summary.inputs = feed.inputs;
    summary.skipped.notes += feed.skipped.notes;
    summary.skipped.empty += feed.skipped.empty;
    summary.left_out = if writes_rows { rows - rows_written } else { 0 };
    Ok((summary, positions))
}

impl Worker<'_> {
    fn work(&mut self, product: &mut Product, solved: &(dyn Fn() + Sync)) -> Result<(), Error> {
        let (part, stored_bytes) = self.task.take().expect("a task was fetched");
        let mut steps = || -> Result<(), InputError> {
            self.splitter.split(&mut self.records, part.syntax)?;
            let rows = self.examiner.examine(&self.records, part.index, &part.layout, solved)?;
            (product.input, product.rows, product.stored_bytes) = (part.index, rows, stored_bytes);
            match &mut self.writer {
                Some(writer) => writer.write(
                    &mut self.records,
                    part.syntax,
                    &self.examiner.answers(),
                    &mut product.written,
                ),
                None => Ok(()),
            }
        };
        steps().map_err(Error::in_source(&part.name))
    }
}

fn check_options(batch: &Batch) -> Result<(), Error> {
    let Batch { game, read, audits, write, .. } = batch;
    let asks_for = |column| write.columns.as_ref().is_some_and(|columns| columns.contains(&column));
    let conflicts = [
        (read.board.is_some() && read.history.is_some(), "give either --board or --history"),
        (read.turn.is_some() && game.to_move.is_some(), "give either --turn or --to-move"),
        (
            read.delimiter.is_some_and(|byte| b"\"\r".contains(&byte) || !byte.is_ascii()),
            "that can't be a delimiter",
        ),
        (read.base > Some(1), "--base is 0 or 1"),
        (asks_for(Column::LabelOk) && audits.label.is_none(), "the column label_ok needs --label"),
        (asks_for(Column::Grade) && audits.grade.is_none(), "the column grade needs --grade"),
    ];
    conflicts
        .into_iter()
        .find(|&(applies, _)| applies)
        .map_or(Ok(()), |(_, message)| Err(Error::Options(message)))
}

/// Which values of JSON records are needed, and which keys would be lost or doubled in the output.
fn keys(plan: &Plan, feed: &Feed, output: Option<Option<u8>>) -> Keys {
    let mut keys = Keys::new(plan.header.keys());
    if let Some(Some(_delimiter)) = output {
        keys.barred = None;
    } else {
        keys.wanted.fill(false);
        plan.columns_read()
            .chain(feed.reading.layout.columns.iter().copied())
            .for_each(|column| keys.wanted[column] = true);
        keys.barred = Some(output.map_or(Vec::new(), |_| plan.added.names.clone()));
    }
    keys
}
