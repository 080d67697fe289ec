//! The few lines that close a run.

use std::fmt::Display;

use crate::game::{First, Outcome};
use crate::stats::{Finding, Summary};
use crate::text::{counted, grouped, printable};
use crate::verdict::Status;

/// `3 x won, 1 drawn`, without the counts that are 0.
fn listed<K: Display>(counts: impl IntoIterator<Item = (K, u64)>) -> String {
    let items = counts.into_iter().filter(|&(_, count)| count > 0);
    let items: Vec<_> = items
        .map(|(name, count)| format!("{} {}", grouped(count), name.to_string().replace('_', " ")))
        .collect();
    items.join(", ")
}

/// The main counts, and whatever the user should know before trusting them.
pub(crate) fn brief(summary: &Summary) -> String {
    let (counts, skipped) = (&summary.counts, summary.skipped);
    let outcome_name = |outcome| match outcome {
        Outcome::X => "x wins",
        Outcome::O => "o wins",
        Outcome::Draw => "draws",
        Outcome::Unknown => "unknown (see --budget)",
    };
    let outcomes = counts.outcome.into_iter().flatten().map(|(outcome, rows)| (outcome_name(outcome), rows));
    let skipped =
        [("title or comment", skipped.notes), ("empty", skipped.empty), ("repeated header", skipped.headers)];
    let overlap = summary
        .overlap
        .into_iter()
        .flat_map(|overlap| [("exact", overlap.exact), ("up to symmetry", overlap.symmetric)]);
    let sections = [
        ("Perfect play", listed(outcomes)),
        ("Labels", listed(counts.labels.into_iter().flatten())),
        ("Moves", listed(counts.grades.into_iter().flatten())),
        ("Overlap", listed(overlap)),
        ("Skipped lines", listed(skipped)),
    ];
    let statuses = if counts.rows > 0 { format!(": {}", listed(counts.status)) } else { String::new() };
    let mut lines = vec![format!("{}{statuses}", counted(counts.rows, "row"))];
    lines.extend(
        sections
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(title, text)| format!("{title}: {text}")),
    );
    if summary.left_out > 0 {
        lines.push(format!("Left out: {}", counted(summary.left_out, "row")));
    }
    if summary.assumed_mover > 0 {
        lines.push(format!(
            "Either side could be to move on {}; x was assumed (see --turn)",
            counted(summary.assumed_mover, "row")
        ));
    }
    if summary.legal_with_other_starter * 7 > counts.status[Status::Illegal]
        && summary.legal_with_other_starter * 20 >= counts.rows
    {
        let other = if summary.rules.first == First::O { First::X } else { First::O };
        let rows = counted(summary.legal_with_other_starter, "illegal row");
        lines.push(format!(
            "{rows} would be legal if {other} had started: see --first {other} and --first either"
        ));
    }
    lines.join("\n")
}

/// A line for each of the first unreadable rows, then one for the rest.
pub(crate) fn unreadable_rows(summary: &Summary) -> Vec<String> {
    let examples = summary.examples.get(&Finding::Unreadable).into_iter().flatten();
    let mut lines: Vec<String> = examples
        .map(|example| {
            let cause = example.verdict.reason.map(|reason| reason.to_string()).unwrap_or_default();
            let column = example.column.as_ref().map(|column| format!(" in {column}")).unwrap_or_default();
            let value = example.value.as_ref().map(|value| format!(": `{value}`")).unwrap_or_default();
            printable(&format!(
                "{}:{}: unreadable row: {cause}{column}{value}",
                summary.inputs[example.input].name, example.line
            ))
        })
        .collect();
    let more = summary.counts.status[Status::Unreadable].saturating_sub(lines.len() as u64);
    if more > 0 {
        lines.push(format!("and {}", counted(more, "more unreadable row")));
    }
    if let Some(other) = summary.rules.against.as_ref().filter(|_| summary.unreadable_against > 0) {
        lines.push(format!(
            "{}: {} not compared",
            printable(other),
            counted(summary.unreadable_against, "unreadable row")
        ));
    }
    lines
}
