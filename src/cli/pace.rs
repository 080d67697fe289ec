//! How long a job has left, if that can be told.
//!
//! One row may take a million times as long as the next, so the recent rate says little. The estimate
//! comes from the rate of the whole job so far, and is given only once that has stopped changing.

use std::time::Duration;

/// The rate is steady if, over the latter half of the time so far, its highest is at most this times its lowest.
const STEADY: f64 = 1.5;
/// How many rates it takes to tell that.
const FEWEST_RATES: usize = 3;

#[derive(Default)]
pub struct Pace {
    /// Moments in the latter half of the time so far, each with the work done a second until then.
    rates: Vec<(Duration, f64)>,
}

impl Pace {
    /// Takes note of how far the job is. Ask at even intervals, so that a standstill counts too.
    pub fn time_left(&mut self, elapsed: Duration, done: u64, total: u64) -> Option<Duration> {
        let rate = done as f64 / elapsed.as_secs_f64();
        self.rates.retain(|&(then, _)| then >= elapsed / 2);
        self.rates.push((elapsed, rate));
        let rates = || self.rates.iter().map(|&(_, rate)| rate);
        let (least, greatest) = (rates().fold(rate, f64::min), rates().fold(rate, f64::max));
        if self.rates.len() < FEWEST_RATES || greatest > STEADY * least || done >= total {
            return None;
        }
        Duration::try_from_secs_f64((total - done) as f64 / rate).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds left of 10,000 rows, after each second.
    fn estimates(done: impl IntoIterator<Item = u64>) -> Vec<Option<u64>> {
        let mut pace = Pace::default();
        let left = |(second, done)| pace.time_left(Duration::from_secs(second), done, 10_000);
        (1..).zip(done).map(left).map(|left| left.map(|left| left.as_secs())).collect()
    }

    #[test]
    fn even_work_counts_down() {
        assert_eq!(estimates([100, 200, 300, 400, 500]), [None, None, None, Some(96), Some(95)]);
    }

    #[test]
    fn uneven_work_has_no_estimate() {
        for done in [[0; 8], [900; 8], [0, 0, 1, 1, 1, 700, 701, 5000], [10_000; 8]] {
            assert_eq!(estimates(done), [None; 8], "{done:?}");
        }
    }

    #[test]
    fn a_slow_start_is_outgrown() {
        let left = estimates((1..=60u64).map(|second| second.saturating_sub(10) * 100));
        assert_eq!((left[15], left[59]), (None, Some(60)));
    }
}
