//! What the ways of listing boards share.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Listing, ListingError};
use crate::batch::stages::solve_many::Solving;
use crate::batch::{Batch, Error, Monitor, Run};
use crate::game::{Board, Position, SampleControl, Selection, SelectionError};
use crate::output::Keep;
use crate::solve::{Detail, Limits, Solution, SolverCache, Workload};
use crate::verdict::{Reason, Status, Verdict};

/// About what a row takes while all are held: its board, its move, and its place while balancing.
const ROW_BYTES: u64 = 40;

pub struct Lister<'a> {
    pub selection: Selection,
    pub seed: u64,
    keep: &'a [Keep],
    limits: Limits,
    solvers: &'a SolverCache,
    pub monitor: &'a dyn Monitor,
    cancel: &'a AtomicBool,
}

impl<'a> Lister<'a> {
    pub fn new(
        listing: &Listing,
        batch: &'a Batch,
        run: &'a Run,
        solvers: &'a SolverCache,
    ) -> Result<Lister<'a>, ListingError> {
        let (game, turn) = (batch.game.game(batch.game.usual_size())?, batch.game.turn());
        let (stones, max_stones) = listing.stones.as_ref().map(|it| it.0.clone().into_inner()).unzip();
        Ok(Lister {
            selection: Selection {
                game,
                turn,
                all: listing.all,
                classes: listing.classes,
                stones,
                max_stones,
            },
            seed: listing.seed,
            keep: &batch.write.keep,
            limits: batch.limits,
            solvers,
            monitor: run.monitor.unwrap_or(&()),
            cancel: &run.cancel,
        })
    }

    /// Whether the batch would write a row with `board`.
    pub fn keeps(&self, board: Board) -> bool {
        let Selection { game, turn, .. } = &self.selection;
        self.keep.is_empty()
            || self.keeps_status(Verdict::unsolved(game.check(board, *turn).map_err(Reason::Illegal)).status)
    }

    fn keeps_status(&self, status: Status) -> bool {
        self.keep.is_empty() || self.keep.iter().any(|kind| kind.admits(status, None, None))
    }

    /// The selection without the numbers of marks at which no board is kept. Among all boards, the
    /// drawn ones are too rare to be found by chance.
    fn narrowed(&self) -> Result<Selection, SelectionError> {
        let (marks, cells) = (self.selection.marks()?, self.selection.game.size().cells());
        let keeps_unfilled = [Status::InPlay, Status::XWon, Status::OWon]
            .into_iter()
            .chain(self.selection.all.then_some(Status::Illegal))
            .any(|status| self.keeps_status(status));
        let fewest = match () {
            _ if keeps_unfilled => *marks.start(),
            _ if self.keeps_status(Status::Drawn) => cells,
            _ => cells + 1,
        };
        Ok(Selection { stones: Some(fewest), max_stones: Some(*marks.end()), ..self.selection })
    }

    pub fn sample(&self, wanted: u64) -> Result<Vec<Board>, SelectionError> {
        let keeps = |board| self.keeps(board);
        let control = SampleControl {
            memory: self.limits.set_memory(),
            filter: (!self.keep.is_empty()).then_some(&keeps),
            progress: &|done, total| self.monitor.sample(done, total),
            cancel: self.cancel,
        };
        self.narrowed()?.sample_with(wanted, self.seed, control)
    }

    /// Every board that the batch keeps.
    pub fn hold_all(&self) -> Result<Vec<Board>, Error> {
        let (all, mut boards) = (self.selection.enumerate()?, Vec::new());
        for board in all {
            self.may_go_on(boards.len())?;
            if self.keeps(board) {
                boards.push(board);
            }
        }
        Ok(boards)
    }

    /// Fails if the run is cancelled, or if so many rows are too many to hold.
    pub fn may_go_on(&self, rows: usize) -> Result<(), Error> {
        let most = self.limits.set_memory() / ROW_BYTES;
        if rows as u64 > most {
            return Err(ListingError::TooManyToHold(most).into());
        }
        if self.cancel.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Solves some of about `expected` positions in all. `searched` is as in [`Solving::solve_all`].
    pub fn solve(
        &self,
        positions: &[Position],
        detail: Detail,
        expected: u64,
        searched: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<Solution>, Error> {
        let mut solutions = Vec::new();
        if positions.is_empty() {
            return Ok(solutions);
        }
        let workload = Workload { sample: positions, positions: expected, detail };
        let built = |done, total| self.monitor.table(done, total);
        let solver = self.solvers.prepare(self.selection.game, workload, self.limits, &built);
        Solving { solver: &solver, detail, cancel: self.cancel }.solve_all(
            positions,
            &mut solutions,
            searched,
        );
        self.may_go_on(0)?;
        if solutions.contains(&Solution::UNKNOWN) {
            return Err(ListingError::OutOfBudget.into());
        }
        Ok(solutions)
    }
}
