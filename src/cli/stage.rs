//! One stage of a job on show: as a bar on a terminal, and elsewhere as a line now and then.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressState};

use super::Console;
use super::pace::Pace;
use crate::text::grouped;

/// The name of the stage that counts rows. The others count in units that mean nothing to a user.
pub const ROWS: &str = "Rows";

/// The time until the first line. The gaps between later ones double, up to the longest.
const FIRST_LINE: Duration = Duration::from_secs(10);
const LONGEST_GAP: Duration = Duration::from_secs(300);
/// A stage is long if less than a tenth of it is done after this time.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Stage {
    pub name: &'static str,
    /// It keeps the count also where it is not drawn.
    pub bar: ProgressBar,
    pace: Pace,
    next_line: Duration,
}

impl Stage {
    pub fn start(console: Console, name: &'static str, total: Option<u64>) -> Stage {
        let template = match total {
            Some(_) => "{spinner} {prefix} {wide_bar:.cyan/dim} {done}  {elapsed}{msg}",
            None => "{spinner} {prefix} {done}  {elapsed}",
        };
        let bar = console.bar(total, template);
        let done = move |state: &ProgressState, out: &mut dyn Write| {
            _ = out.write_str(&how_far(name, state.pos(), state.len(), state.elapsed()));
        };
        bar.set_style(bar.style().with_key("done", done));
        bar.set_prefix(name);
        Stage { name, bar, pace: Pace::default(), next_line: FIRST_LINE }
    }

    /// Updates the time left. Returns a line to print, if one is due and no bar is drawn.
    pub fn tick(&mut self, elapsed: Duration) -> Option<String> {
        let (done, total) = (self.bar.position(), self.bar.length());
        let left = total.and_then(|total| self.pace.time_left(elapsed, done, total));
        let left = left.map(|left| format!(", about {} left", HumanDuration(left))).unwrap_or_default();
        self.bar.set_message(left.clone());
        if !self.bar.is_hidden() || elapsed < self.next_line {
            return None;
        }
        self.next_line = elapsed + elapsed.min(LONGEST_GAP);
        let how_far = how_far(self.name, done, total, elapsed);
        Some(format!("{}: {how_far} after {}{left}", self.name, HumanDuration(elapsed)))
    }

    pub fn is_long(&self, elapsed: Duration) -> bool {
        self.name == ROWS
            && elapsed >= PATIENCE
            && self.bar.length().is_none_or(|total| self.bar.position() < total.div_ceil(10))
    }
}

fn how_far(name: &str, done: u64, total: Option<u64>, elapsed: Duration) -> String {
    if name != ROWS {
        return format!("{:.0}%", (100.0 * done as f64 / total.unwrap_or(0).max(1) as f64).floor());
    }
    let rate = done as f64 / elapsed.as_secs_f64().max(0.001);
    let rate = if rate < 10.0 { format!("{rate:.1}") } else { grouped(rate as u64) };
    let of_total = total.map(|total| format!(" of about {}", grouped(total))).unwrap_or_default();
    format!("{}{of_total} at {rate}/s", grouped(done))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(name: &'static str, total: Option<u64>) -> Stage {
        Stage::start(Console::new(true, false), name, total)
    }

    /// The lines of a stage that gets through 100 a second.
    fn lines(mut stage: Stage, seconds: u64) -> Vec<String> {
        let line = |second| {
            stage.bar.set_position(100 * second);
            stage.tick(Duration::from_secs(second))
        };
        (1..=seconds).filter_map(line).collect()
    }

    #[test]
    fn lines_come_late_and_ever_more_rarely() {
        assert!(lines(hidden(ROWS, Some(200_000)), 9).is_empty());
        let all = lines(hidden(ROWS, Some(200_000)), 1000);
        assert_eq!(all[0], "Rows: 1,000 of about 200,000 at 100/s after 10 seconds, about 33 minutes left");
        assert_eq!(all.len(), [10, 20, 40, 80, 160, 320, 620, 920].len());
        assert_eq!(lines(hidden(ROWS, None), 10), ["Rows: 1,000 at 100/s after 10 seconds"]);
        assert_eq!(
            lines(hidden("Playing", Some(4000)), 10),
            ["Playing: 25% after 10 seconds, about 30 seconds left"]
        );
    }

    #[test]
    fn a_long_stage_is_known_early() {
        let stage = hidden(ROWS, Some(1000));
        stage.bar.set_position(99);
        assert!(!stage.is_long(PATIENCE / 2) && stage.is_long(PATIENCE));
        stage.bar.set_position(100);
        assert!(!stage.is_long(PATIENCE));
    }
}
