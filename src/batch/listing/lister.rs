//! What the ways of listing boards share.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;

use super::{Listing, ListingError};
use crate::batch::stages::solve_many::Solving;
use crate::batch::{Batch, Error, Monitor, Run};
use crate::game::{Board, Position, SampleControl, Selection, SelectionError};
use crate::output::Keep;
use crate::solve::{Detail, Limits, Solution, SolverCache, Workload};
use crate::verdict::{Reason, Status, Verdict};

/// About what a row takes while all are held: its board, its move, and its place while balancing.
const ROW_BYTES: u64 = 40;

#[derive(Clone, Copy)]
pub struct Lister<'a> {
    pub selection: Selection,
    pub seed: u64,
    pub balance: bool,
    pub per_ply: bool,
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
            balance: listing.balance,
            per_ply: listing.per_ply,
            keep: &batch.write.keep,
            limits: batch.limits,
            solvers,
            monitor: run.monitor.unwrap_or(&()),
            cancel: &run.cancel,
        })
    }

    /// Whether `--keep` wants `board`, as far as the rules alone can tell.
    pub fn keeps(&self, board: Board) -> bool {
        let Selection { game, turn, .. } = &self.selection;
        self.keep.is_empty()
            || self.keeps_status(Verdict::unsolved(game.check(board, *turn).map_err(Reason::Illegal)).status)
    }

    fn keeps_status(&self, status: Status) -> bool {
        self.admits(status, status == Status::InPlay)
    }

    pub fn admits(&self, status: Status, is_chance: bool) -> bool {
        self.keep.is_empty() || self.keep.iter().any(|kind| kind.admits(status, None, None, is_chance))
    }

    /// Whether a position is kept only if it is a chance.
    pub fn needs_chances(&self) -> bool {
        self.keeps_status(Status::InPlay) && !self.admits(Status::InPlay, false)
    }

    /// How many cells a board that is kept has empty at least.
    pub fn fewest_empty(&self) -> usize {
        let full = [Status::XWon, Status::OWon, Status::Drawn, Status::Illegal];
        if full.into_iter().any(|it| self.keeps_status(it)) {
            0
        } else {
            1 + usize::from(self.needs_chances())
        }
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

    /// A sample of `size`, or of as many boards as can be found.
    pub fn sample_up_to(&self, size: u64) -> Result<Vec<Board>, SelectionError> {
        match self.sample(size) {
            Err(SelectionError::TooFew { existing, .. }) => self.sample_up_to(existing.upper_bound()),
            Err(SelectionError::TooRare { found, .. }) if found > 0 || self.per_ply => {
                self.sample_up_to(found)
            }
            drawn => drawn,
        }
    }

    /// Up to `wanted` boards for each number of marks, in random order.
    pub fn sample_each_ply(&self, wanted: u64) -> Result<Vec<Board>, Error> {
        let (marks, mut rng, mut boards) = (self.selection.marks()?, Rng::with_seed(self.seed), Vec::new());
        for ply in 0..=self.selection.game.size().cells().saturating_sub(self.fewest_empty()) {
            // With one seed for all, each ply's boards would be those of the last with one more mark.
            let selection = Selection { stones: Some(ply), max_stones: Some(ply), ..self.selection };
            let one = Lister { selection, seed: rng.u64(..), ..*self };
            if marks.contains(&ply) {
                boards.extend(if self.sifts() {
                    one.sifted_sample(wanted)?
                } else {
                    one.sample_up_to(wanted)?
                });
                self.may_go_on(boards.len())?;
            }
        }
        shuffle_start(&mut boards, usize::MAX, &mut rng);
        Ok(boards)
    }

    /// Every board that [may be kept](Lister::keeps).
    pub fn hold_all(&self) -> Result<Vec<Board>, Error> {
        let (all, mut boards) = (self.selection.enumerate()?, Vec::new());
        self.may_go_on(self.selection.fewest(&|board| self.keeps(board))?)?;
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

/// Makes the first `count` of `items` a random choice of them all. `Rng::shuffle` would depend on the
/// machine's word size.
pub fn shuffle_start<T>(items: &mut [T], count: usize, rng: &mut Rng) {
    for next in 0..count.min(items.len()) {
        items.swap(next, rng.u64(next as u64..items.len() as u64) as usize);
    }
}
