//! The sources after the first. Workers open small files ahead of their turn, since opening and checking
//! is most of the work on those.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::open_source::{self, OpenSource};
use crate::batch::plan::Goal;
use crate::batch::{Batch, Error};
use crate::detect::{Reading, Sample, Start};
use crate::input::{Flags, InputError, Layout, Source, Syntax};
use crate::stats::Skipped;
use crate::sync::lock;

/// A larger file is left until its turn, as opening it may take much memory.
const MAX_AHEAD_BYTES: u64 = 4 << 20;
/// Well below the 256 open files that macOS allows by default.
const MAX_AHEAD_FILES: usize = 64;

/// A source that is open, and how it is read.
pub struct ReadySource<'a> {
    pub rows: OpenSource<'a>,
    pub syntax: Syntax,
    pub layout: Layout,
    pub flags: Flags,
    /// The flags as text.
    pub reading: String,
    /// The lines above its rows.
    pub skipped: Skipped,
    pub warning: Option<String>,
}

impl<'a> ReadySource<'a> {
    pub fn new(first: &Reading, sample: &Sample, layout: Layout, rows: OpenSource<'a>) -> ReadySource<'a> {
        let flags = first.flags_for(sample, &layout);
        let skipped = Skipped { notes: sample.notes, empty: sample.empty_lines, ..Skipped::default() };
        let (syntax, warning) = (sample.syntax, sample.warning.clone());
        ReadySource { rows, syntax, layout, reading: flags.to_string(), flags, skipped, warning }
    }
}

/// What opens a source under the reading of the first.
#[derive(Clone)]
pub struct Opener<'a> {
    pub batch: &'a Batch,
    pub goal: Goal,
    pub first: Arc<Reading>,
    pub cancel: Arc<AtomicBool>,
}

impl<'a> Opener<'a> {
    fn open(&self, source: Source<'a>) -> Result<ReadySource<'a>, InputError> {
        let given = self.batch.given(self.goal);
        let (sample, layout, rows) = open_source::open(source, given.read, &self.cancel, |start: Start| {
            #[cfg(feature = "parquet")]
            if let Start::Table(table) = start {
                self.batch.check_stored_rules(table)?;
            }
            self.first.follow(start, given)
        })?;
        Ok(ReadySource::new(&self.first, &sample, layout, rows))
    }

    /// Opens a source, unless another thread has got to it first.
    pub fn open_ahead(&self, upcoming: &Mutex<Upcoming<'a>>) {
        let mut upcoming = lock(upcoming);
        if let Some(source) = upcoming.closed.take() {
            upcoming.opened = Some(self.open(source));
        }
    }
}

/// A source whose turn is near: either still closed, or what came of opening it.
pub struct Upcoming<'a> {
    closed: Option<Source<'a>>,
    opened: Option<Result<ReadySource<'a>, InputError>>,
}

pub struct LaterSources<'a> {
    pub opener: Opener<'a>,
    near: VecDeque<(String, Arc<Mutex<Upcoming<'a>>>)>,
    far: std::vec::IntoIter<Source<'a>>,
}

impl<'a> LaterSources<'a> {
    pub fn new(opener: Opener<'a>, sources: std::vec::IntoIter<Source<'a>>) -> LaterSources<'a> {
        LaterSources { opener, near: VecDeque::new(), far: sources }
    }

    pub fn is_empty(&self) -> bool {
        self.near.is_empty() && self.far.len() == 0
    }

    /// All of them, as long as none has been taken or looked ahead to.
    #[cfg(feature = "parquet")]
    pub fn as_slice(&self) -> &[Source<'a>] {
        self.far.as_slice()
    }

    /// Fails as the first faulty source would on its turn to be opened. A pipe can't be tried.
    pub fn try_all(&self, cancel: &AtomicBool) -> Result<(), Error> {
        for source in
            self.far.as_slice().iter().filter_map(Source::again).take_while(|_| !cancel.load(Relaxed))
        {
            let name = source.name.clone();
            match self.opener.open(source) {
                Ok(_) | Err(InputError::Empty) => {}
                Err(fault) => return Err(Error::in_source(&name)(fault)),
            }
        }
        Ok(())
    }

    /// A source for a worker to [open ahead](Opener::open_ahead), a few tasks before its turn.
    pub fn look_ahead(&mut self) -> Option<Arc<Mutex<Upcoming<'a>>>> {
        let mut upcoming = None;
        while self.far.as_slice().first().is_some_and(is_small_file)
            && self.near.len() < MAX_AHEAD_FILES.min(4 * rayon::current_num_threads())
        {
            let source = self.far.next()?;
            let (name, slot) =
                (source.name.clone(), Arc::new(Mutex::new(Upcoming { closed: Some(source), opened: None })));
            self.near.push_back((name, Arc::clone(&slot)));
            upcoming = Some(slot);
        }
        upcoming
    }

    /// The name of the next source, and that source opened.
    pub fn next(&mut self) -> Option<(String, Result<ReadySource<'a>, InputError>)> {
        let Some((name, upcoming)) = self.near.pop_front() else {
            return self.far.next().map(|source| (source.name.clone(), self.opener.open(source)));
        };
        self.opener.open_ahead(&upcoming);
        let opened = lock(&upcoming).opened.take();
        Some((name, opened.expect("only a panic leaves it unopened")))
    }
}

fn is_small_file(source: &Source) -> bool {
    source.is_file() && source.bytes.is_some_and(|bytes| bytes <= MAX_AHEAD_BYTES)
}
