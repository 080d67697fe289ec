//! A batch that is prepared once and run many times.

use std::io::{Read, Write};
use std::sync::Arc;

use super::plan::precedent::Precedent;
use super::{Batch, Error, Run};
use crate::input::{Flags, Source};
use crate::solve::SolverCache;
use crate::stats::Summary;

/// A [`Batch`] that has found its reading on an example, and keeps that and its solver for many inputs.
///
/// Every input is read as the example was, with no detection. An input with other columns, symbols or recorded
/// rules is an error, and rows that don't fit are findings. Threads may share it.
///
/// ```
/// let prepared = inarow::Batch::default().prepare(&b"id,board\n1,xo.......\n2,x...o...x\n"[..])?;
///
/// let mut output = Vec::new();
/// prepared.analyze(&b"id,board\n3,xxoox.o..\n"[..], &mut output)?;
/// assert!(output.ends_with(b"3,xxoox.o..,in_play,,x,x,1,1,7 8\n"));
/// assert!(prepared.stats(&b"board,id\nxxoox.o..,3\n"[..]).is_err());
/// # Ok::<(), inarow::Error>(())
/// ```
#[derive(Debug)]
pub struct PreparedBatch {
    batch: Batch,
    reading: Flags,
}

impl Batch {
    /// Finds the reading of `example`, to run this batch on many inputs like it.
    pub fn prepare(&self, example: impl Read + Send) -> Result<PreparedBatch, Error> {
        let solvers = SolverCache::default();
        let run = Run { solvers: Some(&solvers), ..Run::new([Source::reader("example", example)]) };
        let mut precedent = Precedent::of(self, run)?;
        precedent.solvers = solvers;
        let reading = precedent.flags.clone();
        Ok(PreparedBatch { batch: Batch { precedent: Some(Arc::new(precedent)), ..self.clone() }, reading })
    }
}

impl PreparedBatch {
    /// How the example was read, and every input will be.
    pub fn reading(&self) -> &Flags {
        &self.reading
    }

    /// Like [`Batch::analyze`].
    pub fn analyze(&self, input: impl Read + Send, output: impl Write + Send) -> Result<Summary, Error> {
        self.batch.analyze(input, output)
    }

    /// Like [`Batch::stats`].
    pub fn stats(&self, input: impl Read + Send) -> Result<Summary, Error> {
        self.batch.stats(input)
    }

    /// Like [`Batch::run`].
    pub fn run(&self, run: Run) -> Result<Summary, Error> {
        self.batch.run(run)
    }
}
