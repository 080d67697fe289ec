//! The sources of a batch, as one series of chunks.

use std::sync::Arc;

use super::{Batch, Error, Monitor};
use crate::input::{Chunk, Chunker, Head, InputError, Layout, Needs, Opened, Outset, Piece, Pieces};
use crate::input::{Reading, Request, Source, Syntax, Table};
use crate::stats::{Input, Skipped};

/// What a worker must know of the source that its chunk is from.
pub struct Part {
    pub index: usize,
    pub name: String,
    pub syntax: Syntax,
    pub layout: Layout,
}

/// What a worker is to do next.
pub struct Task {
    pub part: Arc<Part>,
    /// About how many of the source's stored bytes it stands for.
    pub stored_bytes: u64,
    /// Its rows, unless they are a chunk of text.
    pub piece: Option<Box<dyn Piece>>,
}

/// How the rows are to be handed out.
pub struct Portions {
    pub chunk_bytes: usize,
    /// The columns whose values are read, besides those of the board.
    pub others: Vec<usize>,
    pub needs: Needs,
}

/// The rows of the source that is open.
enum Supply<'a> {
    Text(Chunker<'a>),
    Table { table: Arc<dyn Table>, bytes_per_row: f64, pieces: Option<Pieces> },
}

impl Supply<'_> {
    fn next(
        &mut self,
        part: &Arc<Part>,
        chunk: &mut Chunk,
        portions: &Portions,
    ) -> Result<Option<Task>, InputError> {
        let task = |stored_bytes, piece| Task { part: Arc::clone(part), stored_bytes, piece };
        match self {
            Supply::Text(chunker) => {
                let has_more = chunker.next(chunk, portions.chunk_bytes)?;
                Ok(has_more.then(|| task(chunker.stored_bytes(chunk.text.len()), None)))
            }
            Supply::Table { table, bytes_per_row, pieces } => {
                if pieces.is_none() {
                    let request =
                        Request { layout: &part.layout, others: &portions.others, needs: portions.needs };
                    *pieces = Some(table.pieces(request)?);
                }
                let piece = pieces.iter_mut().flatten().next().transpose()?;
                Ok(piece.map(|piece| task((piece.rows() as f64 * *bytes_per_row) as u64, Some(piece))))
            }
        }
    }
}

pub struct Feed<'a> {
    batch: &'a Batch,
    monitor: &'a dyn Monitor,
    later: std::vec::IntoIter<Source<'a>>,
    /// The reading of the first source, which fixes the columns.
    pub reading: Reading,
    supply: Supply<'a>,
    pub part: Arc<Part>,
    /// The length of all sources as stored, if known.
    pub stored_bytes: Option<u64>,
    pub inputs: Vec<Input>,
    pub skipped: Skipped,
}

impl<'a> Feed<'a> {
    /// Opens the first source and finds its layout.
    pub fn open(
        batch: &'a Batch,
        sources: Vec<Source<'a>>,
        monitor: &'a dyn Monitor,
    ) -> Result<Feed<'a>, Error> {
        let stored_bytes = sources.iter().map(|source| source.bytes).sum();
        let mut later = sources.into_iter();
        let first = later.next().ok_or(Error::Options("there is nothing to read"))?;
        let (reading, supply, part) =
            start(first, 0, |outset| Reading::find(outset, &batch.read, &batch.game))?;
        let mut feed = Feed {
            batch,
            monitor,
            later,
            reading,
            supply,
            part,
            stored_bytes,
            inputs: Vec::new(),
            skipped: Skipped::default(),
        };
        record(&feed.reading, &feed.part, &mut feed.inputs, &mut feed.skipped);
        Ok(feed)
    }

    /// The next task, or `None` when there are no more rows. Text goes into `chunk`.
    pub fn next(&mut self, chunk: &mut Chunk, portions: &Portions) -> Result<Option<Task>, Error> {
        loop {
            let task =
                self.supply.next(&self.part, chunk, portions).map_err(Error::in_source(&self.part.name))?;
            if task.is_some() {
                return Ok(task);
            }
            let Some(source) = self.later.next() else { return Ok(None) };
            let follow = |outset: Outset| self.reading.follow(outset, &self.batch.read, &self.batch.game);
            let reading;
            (reading, self.supply, self.part) = start(source, self.inputs.len(), follow)?;
            record(&reading, &self.part, &mut self.inputs, &mut self.skipped);
            if let [.., before, now] = &self.inputs[..]
                && before.reading != now.reading
            {
                self.monitor.reading(&now.name, &now.reading);
            }
        }
    }

    /// The source that is open, if it is a table.
    #[cfg(feature = "parquet")]
    pub fn table(&self) -> Option<&dyn Table> {
        if let Supply::Table { table, .. } = &self.supply { Some(&**table) } else { None }
    }

    pub fn has_later_sources(&self) -> bool {
        self.later.len() > 0
    }

    pub fn is_compressed(&self) -> bool {
        matches!(&self.supply, Supply::Text(chunker) if chunker.is_compressed())
    }

    /// How much text there is, if all of it has been read already.
    pub fn known_text_bytes(&self) -> Option<usize> {
        let Supply::Text(chunker) = &self.supply else { return None };
        chunker.remaining().filter(|_| !self.has_later_sources())
    }

    /// About how many rows there are, if that can be told before any is read.
    pub fn expected_rows(&self) -> Option<u64> {
        const PROBE: usize = 1 << 30;
        let chunker = match &self.supply {
            Supply::Text(chunker) => chunker,
            Supply::Table { table, .. } if !self.has_later_sources() => return Some(table.rows()),
            Supply::Table { bytes_per_row, .. } => {
                return self.stored_bytes.map(|bytes| (bytes as f64 / bytes_per_row) as u64);
            }
        };
        let stored_share = chunker.stored_bytes(PROBE).max(1) as f64 / PROBE as f64;
        let text_bytes = self
            .known_text_bytes()
            .map(|bytes| bytes as f64)
            .or(self.stored_bytes.map(|bytes| bytes as f64 / stored_share));
        text_bytes.map(|bytes| (bytes / self.reading.frame.row_bytes).round() as u64)
    }
}

fn start<'a>(
    source: Source<'a>,
    index: usize,
    find: impl FnOnce(Outset) -> Result<Reading, InputError>,
) -> Result<(Reading, Supply<'a>, Arc<Part>), Error> {
    let (name, bytes) = (source.name.clone(), source.bytes.unwrap_or(0));
    let open = || -> Result<_, InputError> {
        Ok(match source.open_rows()? {
            Opened::Text(stream) => {
                let mut head = Head::new(stream);
                let reading = find(Outset::Text(&mut head))?;
                let chunker = head.into_chunker(reading.frame.syntax, reading.frame.offset);
                (reading, Supply::Text(chunker))
            }
            Opened::Table(table) => {
                let bytes_per_row = bytes as f64 / table.rows().max(1) as f64;
                (find(Outset::Table(&*table))?, Supply::Table { table, bytes_per_row, pieces: None })
            }
        })
    };
    let (reading, supply) = open().map_err(Error::in_source(&name))?;
    let part = Part { index, name, syntax: reading.frame.syntax, layout: reading.layout.clone() };
    Ok((reading, supply, Arc::new(part)))
}

fn record(reading: &Reading, part: &Part, inputs: &mut Vec<Input>, skipped: &mut Skipped) {
    inputs.push(Input { name: part.name.clone(), reading: reading.flags(), rows: 0 });
    skipped.notes += reading.frame.notes;
    skipped.empty += reading.frame.empty_lines;
}
