//! The few lines that close a run.

use super::chapters::{listed, set_aside};
use super::prose::{bare, value};
use super::rate::Rate;
use super::row_kinds::Dimension;
use super::{example_cards, findings};
use crate::stats::{Finding, Summary};
use crate::text::{counted, printable};
use crate::verdict::Status;

/// The main counts, and whatever the user should know before trusting them.
pub(crate) fn brief(summary: &Summary) -> String {
    let counts = |dimension: Dimension| {
        listed(dimension.parts(&summary.counts).into_iter().map(|part| (part.name, part.rows)))
    };
    let rows = counted(summary.counts.rows, "row");
    let mut lines = vec![counts(Dimension::Status).map_or(rows.clone(), |all| format!("{rows}: {all}"))];

    let overlap = summary
        .overlap
        .map(|overlap| listed([("exact", overlap.exact), ("up to symmetry", overlap.symmetric)]));
    let overlap = ("Overlap", overlap.map(|listed| listed.unwrap_or("none".into())));
    let others =
        [overlap].into_iter().chain(set_aside(summary)).map(|(title, text)| (title.to_owned(), text));
    let dimensions = [Dimension::Outcome, Dimension::Labels, Dimension::Moves];
    let figures = dimensions.into_iter().map(|dimension| (dimension.to_string(), counts(dimension)));
    let blunders = Rate::of_blunders(&summary.counts)
        .map(|rate| format!("{} of {}", rate.percent(), counted(rate.whole, "chance")));
    let figures = figures.chain([("Blunder rate".to_owned(), blunders)]);
    lines.extend(figures.chain(others).filter_map(|(title, text)| Some(format!("{title}: {}", text?))));

    let caveats = [findings::unknown_outcomes, findings::assumed_mover, findings::other_starter];
    lines.extend(caveats.into_iter().filter_map(|caveat| caveat(summary)));
    bare(&lines.join("\n"))
}

/// A line for each of the first unreadable rows, then one for the rest.
pub(crate) fn unreadable_rows(summary: &Summary) -> Vec<String> {
    let examples = summary.examples.get(&Finding::Unreadable).into_iter().flatten();
    let mut lines: Vec<String> = examples
        .map(|example| {
            let cause = example_cards::why_unreadable(example, |held| format!("`{}`", printable(held)));
            format!(
                "{}:{}: unreadable row: {cause}",
                value(&summary.inputs[example.input].name),
                example.line
            )
        })
        .collect();
    let more = summary.counts.status[Status::Unreadable].saturating_sub(lines.len() as u64);
    if more > 0 {
        lines.push(format!("and {}", counted(more, "more unreadable row")));
    }
    lines.into_iter().chain(findings::not_compared(summary)).map(|line| bare(&line)).collect()
}
