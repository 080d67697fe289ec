//! A batch that is prepared once and run many times.

use std::io::{Read, Write};
use std::sync::Arc;

use super::plan::precedent::{Precedent, SMALL_BYTES};
use super::{Batch, Error, Run};
use crate::input::{Flags, Source};
use crate::solve::SolverCache;
use crate::stats::Summary;

/// A [`Batch`] that has found its reading on an example, and keeps that and its solver for many inputs.
///
/// The example says where the boards are, what the symbols and labels mean, and what the moves of up to ten games
/// count from. The rest each input must show for itself, and it may raise the questions of a plain batch. An input
/// with other columns, symbols, rules or another grid is an error. Threads may share it.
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
    solvers: SolverCache,
}

impl Batch {
    /// Finds the reading of `example`, to run this batch on many inputs like it.
    pub fn prepare(&self, example: impl Read + Send) -> Result<PreparedBatch, Error> {
        let solvers = SolverCache::default();
        let run = Run { solvers: Some(&solvers), ..Run::new([Source::reader("example", example)]) };
        let precedent = Precedent::of(self, run)?;
        let reading = precedent.flags();
        Ok(PreparedBatch {
            batch: Batch { precedent: Some(Arc::new(precedent)), ..self.clone() },
            reading,
            solvers,
        })
    }
}

impl PreparedBatch {
    /// How the example was read, and every input will be.
    pub fn reading(&self) -> &Flags {
        &self.reading
    }

    /// Like [`Batch::analyze`].
    pub fn analyze(&self, input: impl Read + Send, mut output: impl Write + Send) -> Result<Summary, Error> {
        self.read(input, Some(&mut output))
    }

    /// Like [`Batch::stats`].
    pub fn stats(&self, input: impl Read + Send) -> Result<Summary, Error> {
        self.read(input, None)
    }

    /// Like [`Batch::run`]. Unlike the other two, it is not much quicker on a small input.
    pub fn run(&self, run: Run) -> Result<Summary, Error> {
        let Run { sources, output, full_statistics, against, monitor, solvers, cancel, counts_only } = run;
        let (output, solvers) = (output.map(|output| output as _), solvers.or(Some(&self.solvers)));
        self.batch.run(Run {
            sources,
            output,
            full_statistics,
            against,
            monitor,
            solvers,
            cancel,
            counts_only,
        })
    }

    /// Without an output, it counts the full statistics.
    fn read(
        &self,
        mut input: impl Read + Send,
        output: Option<&mut (dyn Write + Send)>,
    ) -> Result<Summary, Error> {
        let mut start = Vec::new();
        input.by_ref().take(SMALL_BYTES as u64).read_to_end(&mut start).map_err(Error::in_source("input"))?;
        let full_statistics = output.is_none();
        let quick_run = |batch: &Batch| {
            let mut rows = Vec::new();
            let summary = batch.run(Run {
                output: if full_statistics { None } else { Some(&mut rows) },
                full_statistics,
                solvers: Some(&self.solvers),
                ..Run::new([Source::reader("input", &start[..])])
            })?;
            Ok((rows, summary))
        };
        // A small compressed input may still have too many rows to hold.
        let is_small_text = start.len() < SMALL_BYTES && !is_packed(&start);
        if is_small_text && let Some((rows, summary)) = self.batch.quickly(quick_run) {
            if let Some(output) = output {
                output.write_all(&rows).and_then(|()| output.flush()).map_err(Error::Output)?;
            }
            return Ok(summary);
        }
        let run = Run::new([Source::reader("input", (&start[..]).chain(input))]);
        self.run(Run { output: output.map(|output| output as _), full_statistics, ..run })
    }
}

/// Whether the bytes start as gzip, zstd, zip and Parquet do: with some that are neither printable ASCII nor blank.
fn is_packed(bytes: &[u8]) -> bool {
    !bytes.iter().take(5).all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}
