//! What a prepared batch keeps of its example.
//!
//! Each input is opened as if it were a later file of the example's batch. Nothing is detected again, so rows
//! that don't fit the example's reading are findings.

use std::sync::Arc;
use std::{fmt, io};

use super::Goal;
use crate::audit::Audits;
use crate::batch::{Batch, Error, Run};
use crate::detect::{AuditReaders, Reading, Sample, Start};
use crate::input::{Flags, InputError, Layout};
use crate::solve::SolverCache;

pub struct Precedent {
    /// The options under which the example was read.
    batch: Batch,
    pub reading: Arc<Reading>,
    pub readers: AuditReaders,
    pub flags: Flags,
    pub solvers: SolverCache,
}

impl fmt::Debug for Precedent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Precedent").field(&self.flags).finish()
    }
}

impl Precedent {
    /// Reads all of the example, so that any question about it is asked now.
    pub fn of(batch: &Batch, mut run: Run) -> Result<Precedent, Error> {
        let batch = batch.under_stored_rules(&mut run)?;
        let started = batch.start(run, Goal::Counts)?;
        let (reading, readers) = (Arc::clone(&started.feed.reading), started.plan.readers.clone());
        started.run(())?;
        let flags = reading.flags_for(&reading.sample, &reading.layout);
        Ok(Precedent { batch, reading, readers, flags, solvers: SolverCache::default() })
    }

    /// The table and the layout of an input to `batch`. Fails unless it is written as the example was.
    pub fn follow(&self, start: Start, batch: &Batch) -> Result<(Sample, Layout), InputError> {
        let refuse = |cause| {
            Err(io::Error::other(format!("{cause}, but the batch was prepared for {}", self.flags)).into())
        };
        let audits = |batch: &Batch| Audits { group_by: None, ..batch.audits.clone() };
        if batch.game != self.batch.game
            || batch.read != self.batch.read
            || audits(batch) != audits(&self.batch)
        {
            return refuse("it comes with other rules or options".into());
        }
        let given = batch.given(Goal::Counts);
        let (sample, layout) = self.reading.follow(start, given)?;
        if let Some(size) = self.reading.other_grid(&sample, given) {
            return refuse(format!("it reads as {}", Flags::of("size", size)));
        }
        // Some differences, such as how a list is punctuated, have no flag and change no meaning.
        let flags = self.reading.flags_for(&self.reading.sample, &layout);
        if flags != self.flags {
            return refuse(format!("it reads as {flags}"));
        }
        Ok((sample, layout))
    }
}
