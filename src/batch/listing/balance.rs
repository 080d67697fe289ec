//! `--balance`: as many boards for each value.

use std::sync::Mutex;

use fastrand::Rng;

use super::ListingError;
use super::lister::Lister;
use crate::batch::Error;
use crate::game::{Board, Selection, SelectionError};
use crate::solve::Detail;
use crate::sync::lock;
use crate::verdict::{Reason, Verdict};

/// The most boards that are solved together.
const BOARDS_AT_ONCE: usize = 1 << 14;
/// A sample does without a value that none of so many boards has.
const BOARDS_TO_RULE_OUT: usize = 10_000;
/// A sample gives up on a rare value after so many boards for each row that is wanted.
const BOARDS_PER_ROW: u64 = 1000;

/// For each of the values -1, 0 and 1, the indices of the boards that have it.
#[derive(Default)]
struct ByValue([Vec<usize>; 3]);

impl ByValue {
    /// How many values occur.
    fn values(&self) -> usize {
        self.0.iter().filter(|rows| !rows.is_empty()).count()
    }

    /// The rarest value that occurs, and how often.
    fn rarest(&self) -> (i8, usize) {
        let counts = (-1..=1).zip(self.0.iter().map(Vec::len));
        counts.filter(|&(_, rows)| rows > 0).min_by_key(|&(_, rows)| rows).unwrap_or_default()
    }

    /// The first `each` of each value, ascending.
    fn take(self, each: usize) -> Vec<usize> {
        let mut rows = Vec::from_iter(self.0.into_iter().flat_map(|rows| rows.into_iter().take(each)));
        rows.sort_unstable();
        rows
    }
}

/// Makes the first `count` of `rows` a random choice of them all. `Rng::shuffle` would depend on the
/// machine's word size.
fn shuffle_start(rows: &mut [usize], count: usize, rng: &mut Rng) {
    for next in 0..count.min(rows.len()) {
        rows.swap(next, rng.u64(next as u64..rows.len() as u64) as usize);
    }
}

impl Lister<'_> {
    /// The indices of all boards of the rarest value, and of as many of each other, at random.
    pub fn balance(&self, boards: &[Board]) -> Result<Vec<usize>, Error> {
        let (mut by_value, done, all) = (ByValue::default(), Mutex::new(0.0), boards.len() as u64);
        let solved = |more| {
            let mut done = lock(&done);
            *done += more;
            self.monitor.balance(*done as u64, all);
        };
        for (number, some) in boards.chunks(BOARDS_AT_ONCE).enumerate() {
            let first = number * BOARDS_AT_ONCE;
            *lock(&done) = first as f64;
            solved(0.0);
            self.add_values(some, first, all, &mut by_value, &|share| solved(share * some.len() as f64))?;
        }
        let (each, mut rng) = (by_value.rarest().1, Rng::with_seed(self.seed));
        by_value.0.iter_mut().for_each(|rows| shuffle_start(rows, each, &mut rng));
        Ok(by_value.take(each))
    }

    /// Draws ever larger samples, until one has enough boards of each value for `wanted` in all.
    pub fn balanced_sample(&self, wanted: u64) -> Result<Vec<Board>, Error> {
        let most =
            wanted.saturating_mul(BOARDS_PER_ROW).clamp(BOARDS_TO_RULE_OUT as u64, Selection::MAX_SAMPLE);
        let mut size = wanted.saturating_mul(4).max(BOARDS_TO_RULE_OUT as u64);
        loop {
            let boards = self.sample_up_to(size.min(most))?;
            let is_last = size >= most || (boards.len() as u64) < size;
            let (mut by_value, mut seen) = (ByValue::default(), 0);
            let share = |by_value: &ByValue| (wanted / by_value.values().max(1) as u64) as usize;
            // Solving is the slow part, so it goes in steps and stops as soon as it can.
            for some in boards.chunks((wanted as usize / 8).clamp(16, BOARDS_AT_ONCE)) {
                self.monitor.balance(3 * by_value.rarest().1.min(share(&by_value)) as u64, wanted);
                self.add_values(some, seen, wanted, &mut by_value, &|_| {})?;
                seen += some.len();
                let has_all_values =
                    by_value.values() == 3 || seen >= BOARDS_TO_RULE_OUT || seen == boards.len();
                let each = share(&by_value);
                if has_all_values && by_value.rarest().1 >= each {
                    // In the order of the draw, the last rows would all have the rarest value.
                    let mut rows = by_value.take(each);
                    shuffle_start(&mut rows, usize::MAX, &mut Rng::with_seed(self.seed));
                    return Ok(rows.into_iter().map(|row| boards[row]).collect());
                }
            }
            if is_last {
                let ((value, found), wanted) = (by_value.rarest(), share(&by_value) as u64);
                return Err(ListingError::TooFewOfValue { value, wanted, found: found as u64 }.into());
            }
            // Half as many again as the rarest value seems to need.
            let needed = size as f64 * share(&by_value) as f64 / by_value.rarest().1.max(1) as f64;
            size = (size * 2).max((needed * 1.5) as u64);
        }
    }

    /// A sample of `size`, or of as many boards as can be found.
    fn sample_up_to(&self, size: u64) -> Result<Vec<Board>, SelectionError> {
        match self.sample(size) {
            Err(SelectionError::TooFew { existing, .. }) => self.sample_up_to(existing.upper_bound()),
            Err(SelectionError::TooRare { found, .. }) if found > 0 => self.sample_up_to(found),
            drawn => drawn,
        }
    }

    /// Files some boards, whose indices start at `first`, under their values. Illegal ones have none.
    fn add_values(
        &self,
        boards: &[Board],
        first: usize,
        expected: u64,
        by_value: &mut ByValue,
        searched: &(dyn Fn(f64) + Sync),
    ) -> Result<(), Error> {
        let Selection { game, turn, .. } = self.selection;
        let states =
            Vec::from_iter(boards.iter().map(|&board| game.check(board, turn).map_err(Reason::Illegal)));
        let positions = Vec::from_iter(states.iter().filter_map(|state| state.ok()?.position()));
        let mut solutions = self.solve(&positions, Detail::OUTCOME, expected, searched)?.into_iter();
        for (state, row) in states.into_iter().zip(first..) {
            let mut verdict = Verdict::unsolved(state);
            if let Some(solution) = verdict.to_move.and_then(|_| solutions.next()) {
                verdict.add_solution(&solution);
            }
            if let Some(value) = verdict.value(&game) {
                by_value.0[(value + 1) as usize].push(row);
            }
        }
        Ok(())
    }
}
