//! Rates, with how far they can be trusted.

use super::Counts;
use crate::audit::Grade;

/// `part` out of `whole`, which is never 0.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    pub part: u64,
    pub whole: u64,
}

impl Rate {
    pub fn new(part: u64, whole: u64) -> Option<Rate> {
        (whole > 0).then_some(Rate { part, whole })
    }

    /// The blunders among the chances to make one.
    pub fn of_blunders(counts: &Counts) -> Option<Rate> {
        Rate::new(counts.grades?[Grade::Blunder], counts.play?.chances)
    }

    /// The moves that can't be played or understood, among those made while the game was on.
    pub fn of_invalid_moves(counts: &Counts) -> Option<Rate> {
        let grades = counts.grades?;
        let invalid = grades[Grade::Occupied] + grades[Grade::OffBoard] + grades[Grade::Unreadable];
        Rate::new(invalid, grades.values().sum::<u64>() - grades[Grade::GameOver])
    }

    /// The blunders and the invalid moves, among the chances and the invalid moves.
    pub fn of_errors(counts: &Counts) -> Option<Rate> {
        let invalid = Rate::of_invalid_moves(counts)?.part;
        Rate::new(counts.grades?[Grade::Blunder] + invalid, counts.play?.chances + invalid)
    }

    pub fn share(self) -> f64 {
        self.part as f64 / self.whole as f64
    }

    /// Wilson's 95% score interval, which unlike the normal one holds for few trials and at 0% and 100%.
    pub fn interval(self) -> [f64; 2] {
        /// The 97.5th percentile of the standard normal distribution.
        const Z: f64 = 1.959_963_984_540_054;
        let (part, whole) = (self.part as f64, self.whole as f64);
        let reach = Z * (part * (whole - part) / whole + Z * Z / 4.0).sqrt();
        [-reach, reach].map(|reach| ((part + Z * Z / 2.0 + reach) / (whole + Z * Z)).clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::Rate;

    /// The ends are the two chances from which the share is 1.96 standard deviations away.
    #[test]
    fn the_interval_inverts_the_score_test() {
        for (part, whole) in [(81, 263), (1, 29), (15, 148), (999_999, 1_000_000)] {
            let rate = Rate { part, whole };
            let score = |end: f64| (rate.share() - end) / (end * (1.0 - end) / whole as f64).sqrt();
            assert_eq!(rate.interval().map(|end| format!("{:.3}", score(end))), ["1.960", "-1.960"]);
        }
    }
}
