//! The few lines that close a run.

use super::prose::{bare, value};
use super::row_kinds::{Dimension, listed, set_aside};
use super::{example_cards, findings};
use crate::stats::{Finding, Matches, Rate, Summary};
use crate::text::{counted, printable};
use crate::verdict::Status;

/// The main counts, and whatever the user should know before trusting them.
pub(crate) fn brief(summary: &Summary) -> String {
    let counts = |dimension: Dimension| dimension.listed(&summary.counts);
    let rows = counted(summary.counts.rows, "row");
    let mut lines = vec![counts(Dimension::Status).map_or(rows.clone(), |all| format!("{rows}: {all}"))];

    let mut say =
        |title: &str, text: Option<String>| lines.extend(text.map(|text| format!("{title}: {text}")));
    for dimension in [Dimension::Outcome, Dimension::Labels, Dimension::Moves] {
        say(&dimension.to_string(), counts(dimension));
    }
    let of_chances = |rate: Rate| format!("{} of {}", rate.percent(), counted(rate.whole, "chance"));
    say("Blunder rate", Rate::of_blunders(&summary.counts).map(of_chances));
    // Beside invalid moves, the blunder rate alone would flatter the players.
    let has_invalid = Rate::of_invalid_moves(&summary.counts).is_some_and(|rate| rate.part > 0);
    let errors = Rate::of_errors(&summary.counts).filter(|_| has_invalid);
    say("Error rate", errors.map(|rate| format!("{}, with the invalid moves", rate.percent())));
    if let Some(Matches { exact, symmetric }) = summary.overlap {
        say("Overlap", listed([("exact", exact), ("up to symmetry", symmetric)]).or(Some("none".into())));
    }
    set_aside(summary).into_iter().for_each(|(title, text)| say(title, text));

    let caveats = [findings::unknown_outcomes, findings::assumed_mover, findings::other_starter];
    lines.extend(caveats.into_iter().filter_map(|caveat| caveat(summary)));
    bare(&lines.join("\n"))
}

/// A line for each of the first unreadable rows and broken games, then one for the rest.
pub(crate) fn unreadable_rows(summary: &Summary) -> Vec<String> {
    let mut lines = Vec::new();
    for example in summary.examples.get(&Finding::Unreadable).into_iter().flatten() {
        let cause = example_cards::why_unreadable(example, |held| format!("`{}`", printable(held)));
        let input = value(&summary.inputs[example.input].name);
        lines.push(format!("{input}:{}: unreadable row: {cause}", example.line));
    }
    let mut more = summary.counts.status[Status::Unreadable].saturating_sub(lines.len() as u64);
    for example in summary.examples.get(&Finding::BrokenGame).into_iter().flatten() {
        let (input, expected) = (&summary.inputs[example.input].name, example.expected.as_deref());
        lines.push(format!(
            "{}:{}: broken game: {}",
            value(input),
            example.line,
            expected.unwrap_or_default()
        ));
        more = more.saturating_sub(u64::from(example.verdict.status == Status::Unreadable));
    }
    if more > 0 {
        lines.push(format!("and {}", counted(more, "more unreadable row")));
    }
    lines.into_iter().chain(findings::not_compared(summary)).map(|line| bare(&line)).collect()
}
