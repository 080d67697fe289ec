//! The sources of a batch, as one series of chunks.

use std::sync::Arc;

use super::plan::Goal;
use super::{Batch, Error, Monitor};
use crate::detect::{Given, Reading, Review, Sample, Start};
use crate::input::{
    BoardList, Chunk, Chunker, Head, InputError, Layout, Needs, Opened, TableSlice, TableSlices,
};
use crate::input::{CellOrder, Flags, Question, ReadOptions, TextStream};
use crate::input::{Request, Source, Syntax, Table};
use crate::stats::{Input, Skipped};

/// What a worker must know of the source that its chunk is from.
pub struct SourceInfo {
    pub index: usize,
    pub name: String,
    pub syntax: Syntax,
    pub layout: Layout,
    /// Where it starts among the rows that are reviewed. `None` if it has symbols of its own.
    pub review_start: Option<u64>,
}

/// What a worker is to do next.
pub struct Task {
    pub part: Arc<SourceInfo>,
    /// About how many of the source's stored bytes it stands for.
    pub stored_bytes: u64,
    /// Its rows, unless they are a chunk of text.
    pub slice: Option<Box<dyn TableSlice>>,
}

/// How large a task is, and which of its values are read.
pub struct TaskOptions {
    pub chunk_bytes: usize,
    /// The columns whose values are read, besides those of the board.
    pub others: Vec<usize>,
    pub needs: Needs,
    /// Whether any column is read otherwise than it is stored.
    pub is_derived: bool,
}

/// The source that tasks are being taken from.
enum OpenSource<'a> {
    Text(Chunker<'a>),
    Boards(BoardList<'a>),
    Table { table: Arc<dyn Table>, bytes_per_row: f64, slices: Option<TableSlices> },
}

impl OpenSource<'_> {
    /// Its length in bytes of text or in rows of a table. Call it after the last task.
    fn length(&self) -> u64 {
        match self {
            OpenSource::Text(chunker) => chunker.bytes_cut(),
            OpenSource::Boards(list) => list.taken * list.row_bytes() as u64,
            OpenSource::Table { table, .. } => table.rows(),
        }
    }

    fn next(
        &mut self,
        part: &Arc<SourceInfo>,
        chunk: &mut Chunk,
        options: &TaskOptions,
    ) -> Result<Option<Task>, InputError> {
        let task = |stored_bytes, slice| Task { part: Arc::clone(part), stored_bytes, slice };
        match self {
            OpenSource::Text(chunker) => {
                let has_more = chunker.next(chunk, options.chunk_bytes)?;
                Ok(has_more.then(|| task(chunker.stored_bytes(chunk.text.len()), None)))
            }
            OpenSource::Boards(list) => {
                let slice = list.next_slice(options.chunk_bytes);
                Ok(slice.map(|slice| task(slice.rows() * list.row_bytes() as u64, Some(slice))))
            }
            OpenSource::Table { table, bytes_per_row, slices } => {
                if slices.is_none() {
                    let takes_boards = !options.is_derived && part.layout.order == CellOrder::Rows;
                    let request = Request {
                        layout: &part.layout,
                        others: &options.others,
                        needs: options.needs,
                        takes_boards,
                    };
                    *slices = Some(table.slices(request)?);
                }
                let slice = slices.iter_mut().flatten().next().transpose()?;
                Ok(slice.map(|slice| task((slice.rows() as f64 * *bytes_per_row) as u64, Some(slice))))
            }
        }
    }
}

pub struct Feed<'a> {
    #[cfg(feature = "parquet")]
    batch: &'a Batch,
    given: Given<'a>,
    monitor: &'a dyn Monitor,
    later: std::vec::IntoIter<Source<'a>>,
    /// The reading of the first source, which fixes the columns.
    pub reading: Reading,
    current: OpenSource<'a>,
    pub part: Arc<SourceInfo>,
    /// The length of all sources as stored, if known.
    pub stored_bytes: Option<u64>,
    pub inputs: Vec<Input>,
    pub skipped: Skipped,
    /// How far the sources before the open one reach among the rows that are reviewed.
    reviewed: u64,
}

impl<'a> Feed<'a> {
    /// Opens the first source that has rows, and finds its reading.
    pub fn open(
        batch: &'a Batch,
        goal: Goal,
        sources: Vec<Source<'a>>,
        monitor: &'a dyn Monitor,
    ) -> Result<Feed<'a>, Error> {
        let given = batch.given(goal);
        let stored_bytes = sources.iter().map(|source| source.bytes).sum();
        let (mut later, mut inputs) = (sources.into_iter(), Vec::new());
        let find =
            |start: Start| Reading::find(start, given).map(|reading| (reading.sample.clone(), reading));
        loop {
            let source = later.next().ok_or(Error::Options("there is nothing to read"))?;
            let name = source.name.clone();
            match open(source, given.read, find) {
                Err(InputError::Empty) if later.len() > 0 => inputs.push(without_rows(name)),
                opened => {
                    let (sample, reading, current) = opened.map_err(Error::in_source(&name))?;
                    let layout = reading.layout.clone();
                    let part = SourceInfo {
                        index: inputs.len(),
                        name,
                        syntax: sample.syntax,
                        layout,
                        review_start: Some(0),
                    };
                    let (part, skipped) = (Arc::new(part), Skipped::default());
                    let mut feed = Feed {
                        #[cfg(feature = "parquet")]
                        batch,
                        given,
                        monitor,
                        later,
                        reading,
                        current,
                        part,
                        stored_bytes,
                        inputs,
                        skipped,
                        reviewed: 0,
                    };
                    feed.record(&sample);
                    return Ok(feed);
                }
            }
        }
    }

    fn record(&mut self, sample: &Sample) {
        let flags = self.reading.flags_for(sample, &self.part.layout);
        let reading = flags.to_string();
        if self
            .inputs
            .iter()
            .rfind(|input| !input.reading.is_empty())
            .is_some_and(|last| last.reading != reading)
        {
            self.monitor.reading(&self.part.name, &flags);
        }
        self.inputs.push(Input { name: self.part.name.clone(), reading, rows: 0 });
        self.skipped.notes += sample.notes;
        self.skipped.empty += sample.empty_lines;
    }

    /// The next task, or `None` when there are no more rows. Text goes into `chunk`.
    pub fn next(&mut self, chunk: &mut Chunk, options: &TaskOptions) -> Result<Option<Task>, Error> {
        loop {
            let task =
                self.current.next(&self.part, chunk, options).map_err(Error::in_source(&self.part.name))?;
            if task.is_some() {
                return Ok(task);
            }
            let Some(source) = self.later.next() else { return Ok(None) };
            let name = source.name.clone();
            let follow = |start: Start| {
                #[cfg(feature = "parquet")]
                if let Start::Table(table) = start {
                    self.batch.check_stored_rules(table)?;
                }
                self.reading.follow(start, self.given)
            };
            let (sample, layout, current) = match open(source, self.given.read, follow) {
                Err(InputError::Empty) => {
                    self.inputs.push(without_rows(name));
                    continue;
                }
                opened => opened.map_err(Error::in_source(&name))?,
            };
            self.reviewed +=
                self.part.review_start.map_or(0, |_| Review::length(self.part.syntax, self.current.length()));
            let review_start = (layout == self.reading.layout).then_some(self.reviewed);
            let part =
                SourceInfo { index: self.inputs.len(), name, syntax: sample.syntax, layout, review_start };
            (self.part, self.current) = (Arc::new(part), current);
            self.record(&sample);
        }
    }

    /// The source that is open, if it is a table.
    #[cfg(feature = "parquet")]
    pub fn table(&self) -> Option<&dyn Table> {
        if let OpenSource::Table { table, .. } = &self.current { Some(&**table) } else { None }
    }

    pub fn has_later_sources(&self) -> bool {
        self.later.len() > 0
    }

    #[cfg(feature = "parquet")]
    pub fn later_sources(&self) -> &[Source<'a>] {
        self.later.as_slice()
    }

    pub fn is_compressed(&self) -> bool {
        matches!(&self.current, OpenSource::Text(chunker) if chunker.is_compressed())
    }

    /// How much text there is, if all of it has been read already.
    pub fn known_text_bytes(&self) -> Option<usize> {
        let OpenSource::Text(chunker) = &self.current else { return None };
        chunker.remaining().filter(|_| !self.has_later_sources())
    }

    /// About how many rows there are, if that can be told before any is read.
    pub fn expected_rows(&self) -> Option<u64> {
        const PROBE: usize = 1 << 30;
        let chunker = match &self.current {
            OpenSource::Text(chunker) => chunker,
            OpenSource::Boards(list) => return Some(list.count),
            OpenSource::Table { table, .. } if !self.has_later_sources() => return Some(table.rows()),
            OpenSource::Table { bytes_per_row, .. } => {
                return self.stored_bytes.map(|bytes| (bytes as f64 / bytes_per_row) as u64);
            }
        };
        let stored_share = chunker.stored_bytes(PROBE).max(1) as f64 / PROBE as f64;
        let text_bytes = self
            .known_text_bytes()
            .map(|bytes| bytes as f64)
            .or(self.stored_bytes.map(|bytes| bytes as f64 / stored_share));
        text_bytes.map(|bytes| (bytes / self.reading.sample.row_bytes).round() as u64)
    }
}

fn without_rows(name: String) -> Input {
    Input { name, reading: String::new(), rows: 0 }
}

/// A source's table, what was found in it, and its rows.
type Found<'a, T> = Result<(Sample, T, OpenSource<'a>), InputError>;

/// Opens a source, and has `find` work out its header and layout from its start.
fn open<'a, T>(
    source: Source<'a>,
    read: &ReadOptions,
    find: impl Fn(Start) -> Result<(Sample, T), InputError>,
) -> Found<'a, T> {
    let bytes = source.bytes.unwrap_or(0);
    let open_text = |stream: TextStream<'a>, path| {
        let mut head = Head::new(stream, read.max_record_bytes());
        head.path = path;
        let (sample, found) = find(Start::Text(&mut head))?;
        let chunker = head.into_chunker(sample.syntax, sample.preamble.len());
        Ok((sample, found, OpenSource::Text(chunker)))
    };
    Ok(match source.open_rows()? {
        Opened::Text(stream) => open_text(stream, None)?,
        Opened::Archive(mut archive) => {
            let names = read.rows.as_ref().map_or_else(|| archive.tables(), |path| vec![path.to_string()]);
            let is_choice = read.rows.is_some() || names.len() > 1;
            only_table(&names, |name| open_text(archive.open(name, bytes)?, is_choice.then(|| name.into())))?
        }
        Opened::Boards(list) => {
            let (sample, found) = find(Start::Boards(&list))?;
            (sample, found, OpenSource::Boards(list))
        }
        Opened::Table(table) => {
            let (sample, found) = find(Start::Table(&*table))?;
            let bytes_per_row = bytes as f64 / table.rows().max(1) as f64;
            (sample, found, OpenSource::Table { table, bytes_per_row, slices: None })
        }
    })
}

/// The one of some sheets or sets of arrays that holds boards, or the question that several make.
fn only_table<'a, T>(names: &[String], mut open: impl FnMut(&str) -> Found<'a, T>) -> Found<'a, T> {
    let tables =
        names.iter().map(|name| (name, open(name))).filter(|(_, it)| !matches!(it, Err(InputError::Empty)));
    let (found, failed): (Vec<_>, Vec<_>) =
        tables.partition(|(_, it)| matches!(it, Ok(_) | Err(InputError::Question(_))));
    if found.len() > 1 {
        let offers = found.iter().map(|(name, _)| (Flags::of("rows", name), format!("the rows of {name}")));
        return Err(Question::new("it has more than one table of boards", offers).into());
    }
    found.into_iter().chain(failed).next().map_or(Err(InputError::Empty), |(_, only)| only)
}
