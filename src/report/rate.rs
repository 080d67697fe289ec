//! Rates in words.

use super::prose::percent;
use crate::stats::Rate;

impl Rate {
    pub fn percent(self) -> String {
        percent(self.part, self.whole, 1)
    }

    /// `20.1–31.5%`
    pub fn interval_in_percent(self) -> String {
        let [low, high] = self.interval().map(|end| 100.0 * end);
        // A narrow interval must not look like certainty.
        let decimals =
            (1..6).find(|&decimals| (high - low) * 10f64.powi(decimals) >= 2.0).unwrap_or(6) as usize;
        format!("{low:.decimals$}–{high:.decimals$}%")
    }
}

#[cfg(test)]
mod tests {
    use super::Rate;

    #[test]
    fn an_interval_never_looks_certain() {
        let ends = [0, 20].map(|part| Rate { part, whole: 20 }.interval_in_percent());
        assert_eq!(ends, ["0.0–16.1%", "83.9–100.0%"]);
        assert_eq!(Rate { part: 0, whole: 100_000 }.interval_in_percent(), "0.000–0.004%");
    }
}
