//! The sources of a batch, as one series of chunks.

use std::sync::Arc;

use super::{Batch, Error, Monitor};
use crate::input::{Chunk, Chunker, Head, InputError, Layout, Reading, Source, Syntax};
use crate::stats::{Input, Skipped};

/// What a worker must know of the source that its chunk is from.
pub struct Part {
    pub index: usize,
    pub name: String,
    pub syntax: Syntax,
    pub layout: Layout,
}

pub struct Feed<'a> {
    batch: &'a Batch,
    monitor: &'a dyn Monitor,
    later: std::vec::IntoIter<Source<'a>>,
    /// The reading of the first source, which fixes the columns.
    pub reading: Reading,
    chunker: Chunker<'a>,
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
        let (reading, chunker, part) = start(first, 0, |head| Reading::find(head, &batch.read, &batch.game))?;
        let mut feed = Feed {
            batch,
            monitor,
            later,
            reading,
            chunker,
            part,
            stored_bytes,
            inputs: Vec::new(),
            skipped: Skipped::default(),
        };
        record(&feed.reading, &feed.part, &mut feed.inputs, &mut feed.skipped);
        Ok(feed)
    }

    /// Refills `chunk`, from the source that `self.part` then describes. Returns about how many
    /// stored bytes it took, or `None` when there are no more rows.
    pub fn next(&mut self, chunk: &mut Chunk, bytes: usize) -> Result<Option<u64>, Error> {
        while !self.chunker.next(chunk, bytes).map_err(Error::in_source(&self.part.name))? {
            let Some(source) = self.later.next() else { return Ok(None) };
            let follow = |head: &mut Head| self.reading.follow(head, &self.batch.read, &self.batch.game);
            let reading;
            (reading, self.chunker, self.part) = start(source, self.inputs.len(), follow)?;
            record(&reading, &self.part, &mut self.inputs, &mut self.skipped);
            if let [.., before, now] = &self.inputs[..]
                && before.reading != now.reading
            {
                self.monitor.reading(&now.name, &now.reading);
            }
        }
        Ok(Some(self.chunker.stored_bytes(chunk.text.len())))
    }

    pub fn is_compressed(&self) -> bool {
        self.chunker.is_compressed()
    }

    /// How much text there is, if all of it has been read already.
    pub fn known_text_bytes(&self) -> Option<usize> {
        self.chunker.remaining().filter(|_| self.later.len() == 0)
    }

    /// About how many rows there are, if that can be told before any is read.
    pub fn expected_rows(&self) -> Option<u64> {
        const PROBE: usize = 1 << 30;
        let stored_share = self.chunker.stored_bytes(PROBE).max(1) as f64 / PROBE as f64;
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
    find: impl FnOnce(&mut Head) -> Result<Reading, InputError>,
) -> Result<(Reading, Chunker<'a>, Arc<Part>), Error> {
    let name = source.name.clone();
    let mut head = Head::new(source.open().map_err(Error::in_source(&name))?);
    let reading = find(&mut head).map_err(Error::in_source(&name))?;
    let (syntax, offset) = (reading.frame.syntax, reading.frame.offset);
    let part = Part { index, name, syntax, layout: reading.layout.clone() };
    Ok((reading, head.into_chunker(syntax, offset), Arc::new(part)))
}

fn record(reading: &Reading, part: &Part, inputs: &mut Vec<Input>, skipped: &mut Skipped) {
    inputs.push(Input { name: part.name.clone(), reading: reading.flags(), rows: 0 });
    skipped.notes += reading.frame.notes;
    skipped.empty += reading.frame.empty_lines;
}
