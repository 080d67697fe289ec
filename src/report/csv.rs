//! The table of groups as CSV, for a spreadsheet or a plot.

use std::fmt::Display;

use super::group_list;
use crate::audit::{Grade, LabelCheck};
use crate::stats::{Counts, Rate, Summary};
use crate::text::printable;

/// A line for each group, or else one for all rows.
pub fn render(summary: &Summary) -> String {
    let names = summary.rules.group_names();
    let groups = group_list::all(summary).into_iter().map(|group| (group.values, group.counts));
    let rest = summary
        .groups
        .as_ref()
        .map_or(Some(&summary.counts), |groups| Some(&groups.others).filter(|others| others.rows > 0));
    let rest = rest.map(|counts| (vec!["(all others)".to_owned(); names.len()], counts));

    let mut header: Vec<String> = names.iter().map(|name| as_text(name)).collect();
    for (mut name, _) in figures(&summary.counts, summary) {
        while header.contains(&name) {
            name.insert_str(0, "inarow_");
        }
        header.push(name);
    }
    let lines = groups.chain(rest).map(|(values, counts)| {
        let figures = figures(counts, summary).into_iter().map(|(_, figure)| figure);
        values.iter().map(|value| as_text(value)).chain(figures).collect()
    });
    [header].into_iter().chain(lines).map(|fields: Vec<String>| fields.join(",") + "\n").collect()
}

/// A field that a spreadsheet won't run as a formula, whether it parts fields at commas or semicolons.
fn as_text(name: &str) -> String {
    const STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_formula =
        |text: &str| text.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(STARTS);
    let is_number = name.parse::<f64>().is_ok_and(f64::is_finite);
    let guard = |piece: &str| format!("{}{piece}", if is_formula(piece) && !is_number { "'" } else { "" });
    let text = printable(name).split(';').map(guard).collect::<Vec<_>>().join(";");
    if text.contains([',', '"', ';']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// The name and the value of each column that the summary has.
fn figures(counts: &Counts, summary: &Summary) -> Vec<(String, String)> {
    let mut line = CsvLine(Vec::new());
    line.count("rows", counts.rows);
    if let Some(grades) = counts.grades {
        let invalid = Rate::of_invalid_moves(counts);
        if summary.counts.play.is_some_and(|play| play.games.is_some()) {
            let games = counts.play.and_then(|play| play.games);
            line.count("games", games.map(|games| games.to_string()).unwrap_or_default());
        }
        line.count("moves", invalid.map_or(0, |rate| rate.whole));
        if let Some(play) = counts.play {
            line.count("chances", play.chances);
            line.count("blunders", grades[Grade::Blunder]);
            line.rate("blunder_rate", Rate::of_blunders(counts));
            line.kinds("", play.mistakes());
            line.count("missed_wins", play.missed_wins);
            line.count("missed_blocks", play.missed_blocks);
        }
        line.count("invalid", invalid.map_or(0, |rate| rate.part));
        line.rate("invalid_rate", invalid);
        line.kinds("grade_", grades);
    }
    if let Some(labels) = counts.labels {
        let wrong = labels[LabelCheck::Wrong];
        line.kinds("label_", labels);
        line.rate("wrong_label_rate", Rate::new(wrong, wrong + labels[LabelCheck::Right]));
    }
    line.kinds("status_", counts.status);
    line.kinds("outcome_", counts.outcome.into_iter().flatten());
    // These come last, so that each earlier column is where programs have found it.
    if counts.play.is_some() {
        line.rate("error_rate", Rate::of_errors(counts));
    }
    if summary.counts.play.is_some_and(|play| play.results.is_some()) {
        let results = counts.play.and_then(|play| play.results);
        for (name, games) in results.unwrap_or_default().named() {
            line.count(name, results.map(|_| games.to_string()).unwrap_or_default());
        }
    }
    line.0
}

struct CsvLine(Vec<(String, String)>);

impl CsvLine {
    fn count(&mut self, name: &str, count: impl Display) {
        self.0.push((name.into(), count.to_string()));
    }

    fn kinds(&mut self, prefix: &str, counts: impl IntoIterator<Item = (impl Display, u64)>) {
        for (kind, rows) in counts {
            self.count(&format!("{prefix}{kind}"), rows);
        }
    }

    /// The share and the ends of its interval, which are blank if there was nothing to take it over.
    fn rate(&mut self, name: &str, rate: Option<Rate>) {
        let shares = rate.map(|rate| [rate.share(), rate.interval()[0], rate.interval()[1]]);
        let shares = shares.map(|shares| shares.map(|share| format!("{share:.6}"))).unwrap_or_default();
        self.0.extend(["", "_low", "_high"].map(|end| format!("{name}{end}")).into_iter().zip(shares));
    }
}
