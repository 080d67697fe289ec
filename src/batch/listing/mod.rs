//! The boards of a game, as the source of a batch: all of them, a sample, or those of played games.

mod lister;
mod options;
mod play;
mod sieve;

use std::io::Write;
use std::sync::Arc;

use super::{Batch, Error, Run};
use crate::game::{Board, Game, Total};
use crate::input::{BoardList, Source};
use crate::output::Column;
use crate::solve::SolverCache;
use crate::stats::Summary;
use lister::Lister;
pub use options::{Listing, ListingError, ParseStonesError, StoneRange};

/// A listing that is ready to run.
pub(crate) struct OpenListing {
    pub source: Source<'static>,
    pub game: Game,
    pub total: Total,
}

impl Batch {
    /// Writes boards of the batch's game to `output` with their answers, and counts them.
    pub fn enumerate(&self, listing: &Listing, mut output: impl Write + Send) -> Result<Summary, Error> {
        let (mut batch, solvers) = (self.clone(), SolverCache::default());
        let run = Run { solvers: Some(&solvers), output: Some(&mut output), ..Run::default() };
        let sources = vec![listing.open(&mut batch, &run)?.source];
        batch.run(Run { sources, ..run })
    }
}

impl Listing {
    /// Makes a source of the boards of the batch's game, and sets the batch to read it. `run` gives the monitor,
    /// the solvers and the flag that cancels.
    pub(crate) fn open(&self, batch: &mut Batch, run: &Run) -> Result<OpenListing, Error> {
        if let Some(conflict) = self.conflict(batch.game.to_move.is_some()) {
            return Err(Error::Options(conflict));
        }
        let own_solvers = SolverCache::default();
        let lister = Lister::new(self, batch, run, run.solvers.unwrap_or(&own_solvers))?;
        let (game, mut played, mut class_parts) = (lister.selection.game, None, None);
        let held = |boards: Vec<Board>| (Total::Exactly(boards.len() as u64), boards, None);
        let (total, boards, rest) = match (self.games, self.sample) {
            (Some(games), _) => {
                let (mut boards, mut moves) = lister.play(games, self.mistakes.unwrap_or(1.0))?;
                if let Some(split) = batch.write.split {
                    let (rows, parts) = lister.split_games(split, &boards, &moves);
                    (boards, moves) = (picked(&boards, &rows), picked(&moves, &rows));
                    class_parts = Some(Arc::new(parts));
                }
                if lister.sifts() {
                    let rows = lister.sift(&boards)?;
                    (boards, moves) = (picked(&boards, &rows), picked(&moves, &rows));
                }
                played = Some(moves.into());
                held(boards)
            }
            (_, Some(wanted)) if self.per_ply => held(lister.sample_each_ply(wanted)?),
            (_, Some(wanted)) if lister.sifts() => held(lister.sifted_sample(wanted)?),
            (_, Some(wanted)) => held(lister.sample(wanted)?),
            _ if self.balance => {
                let boards = lister.hold_all()?;
                held(picked(&boards, &lister.sift(&boards)?))
            }
            _ => {
                let boards = lister.selection.enumerate()?;
                let total = boards.total();
                let is_exact = batch.write.keep.is_empty();
                (if is_exact { total } else { Total::AtMost(total.upper_bound()) }, Vec::new(), Some(boards))
            }
        };
        batch.game.size = Some(game.size());
        (batch.played, batch.write.class_parts) = (played, class_parts);
        if rest.is_none() {
            // Held boards are all kept, and finding that out again may take a search.
            batch.write.keep.clear();
        }
        // The board is the first column of every row already.
        batch.write.columns.iter_mut().for_each(|columns| columns.retain(|&column| column != Column::Board));
        let source =
            Source::boards("enumeration", BoardList::new(game.size(), total.upper_bound(), boards, rest));
        Ok(OpenListing { source, game, total })
    }
}

fn picked<T: Copy>(items: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| items[row]).collect()
}
