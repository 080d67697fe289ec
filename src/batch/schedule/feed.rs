//! The sources of a batch, as one series of tasks.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::later_sources::{LaterSources, Opener, ReadySource};
use super::open_source::{self, OpenSource};
use super::task::{SourceInfo, Task, TaskOptions};
use crate::batch::plan::Goal;
use crate::batch::{Batch, Error, Monitor};
use crate::detect::{Reading, Review, Start};
use crate::input::{Chunk, InputError, Source, TextRecords};
use crate::stats::{Input, Skipped};

pub struct Feed<'a> {
    monitor: &'a dyn Monitor,
    pub later: LaterSources<'a>,
    /// The reading of the first source, which fixes the columns.
    pub reading: Arc<Reading>,
    current: OpenSource<'a>,
    pub source: Arc<SourceInfo>,
    /// The length of all sources as stored, if known.
    pub stored_bytes: Option<u64>,
    pub inputs: Vec<Input>,
    pub skipped: Skipped,
    /// The length of the sources before the open one, as [`Review::length`] measures it.
    reviewed: u64,
}

impl<'a> Feed<'a> {
    /// Opens the first source that has rows, and finds its reading.
    pub fn open(
        batch: &'a Batch,
        goal: Goal,
        sources: Vec<Source<'a>>,
        monitor: &'a dyn Monitor,
        cancel: &Arc<AtomicBool>,
    ) -> Result<Feed<'a>, Error> {
        let given = batch.given(goal);
        let stored_bytes = sources.iter().map(|source| source.bytes).sum();
        let (mut later, mut inputs) = (sources.into_iter(), Vec::new());
        let find = |start: Start| {
            if let Some(precedent) = &batch.precedent {
                let (sample, layout) = precedent.follow(start, batch)?;
                return Ok((sample, (Arc::clone(&precedent.reading), layout)));
            }
            let reading = Arc::new(Reading::find(start, given)?);
            Ok(((*reading.sample).clone(), (Arc::clone(&reading), reading.layout.clone())))
        };
        let (name, (sample, (reading, layout), rows)) = loop {
            let source = later.next().ok_or(Error::Options("there is nothing to read"))?;
            let name = source.name.clone();
            match open_source::open(source, given.read, cancel, find) {
                Err(InputError::Empty) if later.len() > 0 => inputs.push(without_rows(name)),
                opened => break (name.clone(), opened.map_err(Error::in_source(&name))?),
            }
        };
        let ReadySource { rows, syntax, layout, reading: flags, skipped, warning, .. } =
            ReadySource::new(&reading, &sample, layout, rows);
        warning.inspect(|warning| monitor.warning(&format!("{name}: {warning}")));
        let source =
            SourceInfo { index: inputs.len(), name: name.clone(), syntax, layout, review_start: Some(0) };
        inputs.push(Input { name, reading: flags, rows: 0 });
        let later = LaterSources::new(
            Opener { batch, goal, first: Arc::clone(&reading), cancel: Arc::clone(cancel) },
            later,
        );
        let source = Arc::new(source);
        Ok(Feed {
            monitor,
            later,
            reading,
            current: rows,
            source,
            stored_bytes,
            inputs,
            skipped,
            reviewed: 0,
        })
    }

    /// The next task, or `None` when there are no more rows. Text from a stream goes into `chunk`.
    pub fn next(&mut self, chunk: &mut Chunk, options: &TaskOptions) -> Result<Option<Task>, Error> {
        loop {
            let task = self
                .current
                .next(&self.source, chunk, options)
                .map_err(Error::in_source(&self.source.name))?;
            if task.is_some() {
                return Ok(task);
            }
            match self.later.next() {
                None => return Ok(None),
                Some((name, Err(InputError::Empty))) => self.inputs.push(without_rows(name)),
                Some((name, opened)) => self.go_on_to(opened.map_err(Error::in_source(&name))?, name),
            }
        }
    }

    fn go_on_to(&mut self, ready: ReadySource<'a>, name: String) {
        let ReadySource { rows, syntax, layout, flags, reading, skipped, warning } = ready;
        warning.inspect(|warning| self.monitor.warning(&format!("{name}: {warning}")));
        if self.inputs[self.source.index].reading != reading {
            self.monitor.reading(&name, &flags);
        }
        self.reviewed +=
            self.source.review_start.map_or(0, |_| Review::length(self.source.syntax, self.current.length()));
        let review_start = (layout == self.reading.layout).then_some(self.reviewed);
        let source =
            SourceInfo { index: self.inputs.len(), name: name.clone(), syntax, layout, review_start };
        (self.source, self.current) = (Arc::new(source), rows);
        self.inputs.push(Input { name, reading, rows: 0 });
        self.skipped.add(skipped);
    }

    /// The source that is open, if it is a table with Arrow's types.
    #[cfg(feature = "parquet")]
    pub fn table(&self) -> Option<&dyn crate::input::Table> {
        match &self.current {
            OpenSource::Table { table, .. } if table.syntax() == crate::input::Syntax::Table => {
                Some(&**table)
            }
            _ => None,
        }
    }

    pub fn has_later_sources(&self) -> bool {
        !self.later.is_empty()
    }

    pub fn is_compressed(&self) -> bool {
        matches!(&self.current, OpenSource::Text(TextRecords::Stream(chunker)) if chunker.stream.codec.is_some())
    }

    /// How much text there is, if that is known.
    pub fn known_text_bytes(&self) -> Option<u64> {
        match &self.current {
            _ if self.has_later_sources() => None,
            OpenSource::Text(TextRecords::Stream(chunker)) => chunker.remaining().map(|bytes| bytes as u64),
            OpenSource::Text(TextRecords::File(blocks)) => Some(blocks.len()),
            _ => None,
        }
    }

    /// About how many rows there are, if that can be told before any is read.
    pub fn expected_rows(&self) -> Option<u64> {
        const PROBE: usize = 1 << 30;
        let stored_share = match &self.current {
            OpenSource::Text(TextRecords::Stream(chunker)) => {
                chunker.stream.stored_bytes(PROBE).max(1) as f64 / PROBE as f64
            }
            OpenSource::Text(TextRecords::File(_)) => 1.0,
            OpenSource::Boards(list) => return Some(list.count),
            OpenSource::Table { table, .. } if !self.has_later_sources() => return Some(table.rows()),
            OpenSource::Table { bytes_per_row, .. } => {
                return self.stored_bytes.map(|bytes| (bytes as f64 / bytes_per_row) as u64);
            }
        };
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
