//! The choices among boards that take solving: `--balance` and `--keep chances`.

use std::sync::Mutex;

use fastrand::Rng;

use super::lister::{Lister, shuffle_start};
use super::{ListingError, picked};
use crate::batch::Error;
use crate::game::{Board, Selection, SelectionError};
use crate::solve::Detail;
use crate::sync::lock;
use crate::text::counted;
use crate::verdict::{BoardVerdict, Reason, Verdict};

/// The most boards that are solved together.
const BOARDS_AT_ONCE: usize = 1 << 14;
/// A sample does without a value that none of so many boards has.
const BOARDS_TO_RULE_OUT: usize = 10_000;
/// A sample gives up on a rare value after so many boards for each row that is wanted.
const BOARDS_PER_ROW: u64 = 1000;

/// For each of the values -1, 0 and 1, the indices of the kept boards that have it. Where values are
/// not balanced, all count as 0.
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

impl Lister<'_> {
    /// Whether boards must be solved to be chosen.
    pub fn sifts(&self) -> bool {
        self.balance || self.needs_chances()
    }

    /// The indices of all kept boards of the rarest value, and of as many of each other, at random.
    pub fn sift(&self, boards: &[Board]) -> Result<Vec<usize>, Error> {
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
        self.warn_of_missing_values(&by_value, boards.len());
        let (each, mut rng) = (by_value.rarest().1, Rng::with_seed(self.seed));
        by_value.0.iter_mut().for_each(|rows| shuffle_start(rows, each, &mut rng));
        Ok(by_value.take(each))
    }

    /// Draws ever larger samples, until one has enough boards of each value for `wanted` in all.
    pub fn sifted_sample(&self, wanted: u64) -> Result<Vec<Board>, Error> {
        if wanted > Selection::MAX_SAMPLE {
            return Err(SelectionError::TooManyToSample.into());
        }
        let to_rule_out = BOARDS_TO_RULE_OUT as u64;
        let most = wanted.saturating_mul(BOARDS_PER_ROW).clamp(to_rule_out, Selection::MAX_SAMPLE);
        let mut size = wanted.saturating_mul(4).max(if self.balance { to_rule_out } else { 1 });
        let share = |by_value: &ByValue| (wanted / by_value.values().max(1) as u64) as usize;
        loop {
            let boards = self.sample_up_to(size.min(most))?;
            let (mut by_value, mut seen, mut is_enough) = (ByValue::default(), 0, wanted == 0);
            // Solving is the slow part, so it goes in steps and stops as soon as it can.
            let mut steps = boards.chunks((wanted as usize / 8).clamp(16, BOARDS_AT_ONCE));
            while !is_enough && let Some(some) = steps.next() {
                let done = by_value.values() * by_value.rarest().1.min(share(&by_value));
                self.monitor.balance(done as u64, wanted);
                self.add_values(some, seen, wanted, &mut by_value, &|_| {})?;
                seen += some.len();
                let has_all_values = by_value.values() == self.possible_values()
                    || seen >= BOARDS_TO_RULE_OUT
                    || seen == boards.len();
                is_enough = has_all_values && by_value.rarest().1 >= share(&by_value);
            }
            let ((value, found), each) = (by_value.rarest(), share(&by_value));
            let is_last = size >= most || (boards.len() as u64) < size || (found == 0 && size >= to_rule_out);
            if is_enough || (is_last && self.per_ply) {
                self.warn_of_missing_values(&by_value, seen);
                // In the order of the draw, the last rows would all have the rarest value.
                let mut rows = by_value.take(each.min(found));
                shuffle_start(&mut rows, usize::MAX, &mut Rng::with_seed(self.seed));
                return Ok(picked(&boards, &rows));
            }
            if is_last {
                let (wanted, found) = (each as u64, found as u64);
                return Err(match self.balance {
                    true => ListingError::TooFewOfValue { value, wanted, found }.into(),
                    false => SelectionError::TooRare { wanted, found }.into(),
                });
            }
            // Half as many again as the rarest value seems to need.
            let needed = if found == 0 { 0.0 } else { size as f64 * each as f64 / found as f64 };
            size = (size * 2).max((needed * 1.5) as u64);
        }
    }

    fn possible_values(&self) -> usize {
        match self.balance {
            false => 1,
            // A lost position is no chance.
            true if self.fewest_empty() > 1 => 2,
            true => 3,
        }
    }

    /// `by_value` has come of so many `boards`.
    fn warn_of_missing_values(&self, by_value: &ByValue, boards: usize) {
        let missing = (-1..=1).zip(&by_value.0).filter(|(_, rows)| rows.is_empty());
        let missing = Vec::from_iter(missing.map(|(value, _)| value.to_string())).join(" or ");
        if self.balance && !missing.is_empty() && boards > 0 {
            let ply = self.selection.stones.filter(|_| self.per_ply);
            let ply = ply.map_or(String::new(), |ply| format!(" with {}", counted(ply as u64, "mark")));
            let boards = counted(boards as u64, "board");
            self.monitor
                .warning(&format!("the balanced set has no value {missing}{ply}: {boards} gave none"));
        }
    }

    /// Files some boards, whose indices start at `first`, under their values, if they are kept.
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
        let detail = Detail { safe_moves: self.needs_chances(), ..Detail::OUTCOME };
        let mut solutions = self.solve(&positions, detail, expected, searched)?.into_iter();
        for ((state, &board), row) in states.into_iter().zip(boards).zip(first..) {
            let mut verdict = Verdict::unsolved(state);
            if let Some(solution) = verdict.to_move.and_then(|_| solutions.next()) {
                verdict.add_solution(&solution);
            }
            let is_chance = BoardVerdict { board, verdict, turn: None }.is_chance(&game);
            let value = if self.balance { verdict.value(&game) } else { Some(0) };
            if let Some(value) = value.filter(|_| self.admits(verdict.status, is_chance)) {
                by_value.0[(value + 1) as usize].push(row);
            }
        }
        Ok(())
    }
}
