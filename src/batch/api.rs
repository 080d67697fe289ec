//! The ways to run a [`Batch`].

use std::io::{Read, Write};

use super::plan::Goal;
use super::plan::start::StartedRun;
use super::{Batch, Error, Run};
use crate::input::Source;
use crate::output::{Format, TextSink};
use crate::stats::{PartialSummary, Summary};

/// With no more rows than this, few have the same board.
const FEW_ROWS: u64 = 5000;

impl Batch {
    /// Writes the rows of `input` to `output` with their answers, and counts them.
    pub fn analyze(&self, input: impl Read + Send, mut output: impl Write + Send) -> Result<Summary, Error> {
        let sources = vec![Source::reader("input", input)];
        self.run(Run { sources, output: Some(&mut output), ..Run::default() })
    }

    /// The full statistics of the rows of `input`.
    ///
    /// ```
    /// let summary = inarow::Batch::default().stats(&b"xo.......\n.ox......\n.ox......\n"[..])?;
    /// assert_eq!(summary.distinct, Some(inarow::stats::Distinct { boards: 2, classes: 1 }));
    /// # Ok::<(), inarow::Error>(())
    /// ```
    pub fn stats(&self, input: impl Read + Send) -> Result<Summary, Error> {
        self.run(Run {
            sources: vec![Source::reader("input", input)],
            full_statistics: true,
            ..Run::default()
        })
    }

    /// The general form: several sources, rows and statistics in one pass, and progress.
    pub fn run(&self, run: Run) -> Result<Summary, Error> {
        self.count(run).map(PartialSummary::finish)
    }

    /// Like [`Batch::run`], but the result can still be joined to that of other rows.
    pub(crate) fn count(&self, mut run: Run) -> Result<PartialSummary, Error> {
        let batch = self.under_stored_rules(&mut run)?;
        let output = run.output.take();
        let started = batch.start(run, if output.is_some() { Goal::Rows } else { Goal::Counts })?;
        let Some(output) = output else { return started.run(()) };
        let syntax = started.feed.source.syntax;
        #[cfg(feature = "parquet")]
        if self.write.is_parquet(syntax) {
            return started.write_parquet(output, self.keeps_rows());
        }
        let StartedRun { plan, feed, .. } = &started;
        let delimiter = Format::delimiter(self.write.format, syntax);
        let is_array = self.write.is_json_array(syntax);
        let has_few_rows = feed.expected_rows().is_some_and(|rows| rows <= FEW_ROWS);
        let sink = TextSink::new(output, delimiter, is_array, &plan.header, &plan.added, has_few_rows);
        started.run(sink)
    }

    /// Only Parquet files and frames record rules.
    #[cfg(not(feature = "parquet"))]
    pub(super) fn under_stored_rules(&self, _: &mut Run) -> Result<Batch, Error> {
        Ok(self.clone().under_preset())
    }
}
