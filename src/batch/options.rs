//! What a batch is to do, and on what.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Monitor;
use super::plan::precedent::Precedent;
use crate::audit::Audits;
use crate::input::{GameOptions, ReadOptions, Source};
use crate::options::OptionGroup;
use crate::output::WriteOptions;
use crate::solve::{Limits, SolverCache};

/// A job over many rows. The default finds the boards by itself and adds the usual columns.
///
/// ```
/// use inarow::{Batch, Status};
///
/// let mut output = Vec::new();
/// let summary = Batch::default().analyze(&b"id,board\n1,xxoox.o..\n2,o.oxxx.o.\n"[..], &mut output)?;
/// assert_eq!(
///     String::from_utf8(output)?,
///     "id,board,status,reason,to_move,outcome,plies,win_in,best_moves\n\
///      1,xxoox.o..,in_play,,x,x,1,1,7 8\n\
///      2,o.oxxx.o.,illegal,played_after_win,,,,,\n"
/// );
/// assert_eq!(summary.counts.status[Status::Illegal], 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It runs on the current rayon pool. The output doesn't depend on the number of threads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// Which game the boards belong to.
    pub game: GameOptions,
    /// Where the rows keep their boards.
    pub read: ReadOptions,
    /// What to check besides the boards.
    pub audits: Audits,
    /// What to write.
    pub write: WriteOptions,
    /// What solving may cost.
    pub limits: Limits,
    /// For tests: about how much text a worker takes at a time.
    #[doc(hidden)]
    pub chunk_bytes: Option<usize>,
    /// Where the rows are listed from played games, the move made on each.
    pub(crate) played: Option<Arc<[PlayedMove]>>,
    /// If the batch is prepared, how every input is read.
    pub(crate) precedent: Option<Arc<Precedent>>,
    /// Once the options are filled in from the rules that the sources record, those rules.
    #[cfg(feature = "parquet")]
    pub(crate) stored: Option<Arc<super::plan::stored_rules::StoredRules>>,
}

/// The move that was made on a listed board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlayedMove {
    /// The number of its game, from 1.
    pub game: u32,
    pub cell: u8,
}

impl Batch {
    pub(crate) fn under_preset(mut self) -> Batch {
        self.read.apply_preset(&mut self.game, self.audits.each_move);
        self
    }

    pub(crate) fn groups(&self) -> [&dyn OptionGroup; 5] {
        [&self.game, &self.limits, &self.read, &self.audits, &self.write]
    }

    #[cfg(feature = "parquet")]
    pub(crate) fn groups_mut(&mut self) -> [&mut dyn OptionGroup; 5] {
        [&mut self.game, &mut self.limits, &mut self.read, &mut self.audits, &mut self.write]
    }
}

/// The inputs and outputs of a run of a [`Batch`].
///
/// ```
/// use inarow::{Batch, batch::Run, input::Source};
///
/// let mut run = Run::new([Source::reader("test", &b"xo.......\nx........\n"[..])]);
/// run.against = Some(Source::reader("train", &b".ox......\n"[..]));
/// let overlap = Batch::default().run(run)?.overlap.expect("it was asked for");
/// assert_eq!((overlap.exact, overlap.symmetric), (0, 1));
/// # Ok::<(), inarow::Error>(())
/// ```
#[derive(Default)]
#[non_exhaustive]
pub struct Run<'a> {
    /// The rows, from one source after another. All must have the same columns.
    pub sources: Vec<Source<'a>>,
    /// Where the rows go, with their answers.
    pub output: Option<&'a mut (dyn Write + Send)>,
    /// Whether the summary is to have every figure, also those that the added columns don't give for free.
    pub full_statistics: bool,
    /// A file to look in for the same positions.
    pub against: Option<Source<'a>>,
    /// Who is told how the run goes.
    pub monitor: Option<&'a dyn Monitor>,
    /// Where to keep the solver for later runs, and to find that of an earlier one.
    pub solvers: Option<&'a SolverCache>,
    /// Setting this, from any thread, ends the run with [`Error::Cancelled`](super::Error::Cancelled).
    pub cancel: Arc<AtomicBool>,
    /// Whether only the summary's counts will be read, so that its examples and best moves are worth no search.
    pub(crate) counts_only: bool,
}

impl<'a> Run<'a> {
    /// A run that only counts the rows of `sources`, until other fields are set.
    pub fn new(sources: impl IntoIterator<Item = Source<'a>>) -> Run<'a> {
        Run { sources: sources.into_iter().collect(), ..Run::default() }
    }

    pub(super) fn monitor(&self) -> &'a dyn Monitor {
        self.monitor.unwrap_or(&())
    }
}
