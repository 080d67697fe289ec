//! The ways that rows are told apart, and what each kind is called.

use enum_map::{EnumArray, EnumMap};

use super::model::{Part, Tone, Tone::*};
use super::prose::{agree, spaced};
use crate::game::Outcome;
use crate::stats::{Counts, GameResults, Skipped, Summary};
use crate::text::{counted, grouped};
use crate::verdict::Reason;

#[derive(Clone, Copy, PartialEq, strum::Display)]
pub enum Dimension {
    Status,
    #[strum(to_string = "Why illegal")]
    Illegal,
    #[strum(to_string = "Why unreadable")]
    Unreadable,
    #[strum(to_string = "Perfect play")]
    Outcome,
    Labels,
    Moves,
}

impl Dimension {
    /// The kinds that occur, such as `2 x wins, 1 draw`.
    pub fn listed(self, counts: &Counts) -> Option<String> {
        listed(self.parts(counts).into_iter().map(|Part { name, rows, .. }| match &*name {
            "x wins" | "o wins" | "draws" if rows == 1 => (name.trim_end_matches('s').into(), rows),
            "blunder" if rows > 1 => (name + "s", rows),
            _ => (name, rows),
        }))
    }

    /// The rows of each kind, or nothing if they were not worked out.
    pub fn parts(self, counts: &Counts) -> Vec<Part> {
        match self {
            Dimension::Status => {
                parts(Some(counts.status), [Green, Blue, Amber, Grey, Red, Sand], |status| {
                    Some(spaced(status.into()))
                })
            }
            Dimension::Illegal | Dimension::Unreadable => {
                parts(Some(counts.reasons), [Blue, Amber, Red, Sky, Purple, Slate, Green, Sand], |reason| {
                    let is_illegal = matches!(reason, Reason::Illegal(_));
                    (is_illegal == (self == Dimension::Illegal)).then(|| spaced(reason.code()))
                })
            }
            Dimension::Outcome => parts(counts.outcome, [Blue, Amber, Grey, Sand], |outcome| {
                Some(match outcome {
                    Outcome::X | Outcome::O => format!("{outcome} wins"),
                    Outcome::Draw => "draws".into(),
                    Outcome::Unknown => outcome.to_string(),
                })
            }),
            Dimension::Labels => parts(counts.labels, [Blue, Red, Sand], |check| Some(check.to_string())),
            Dimension::Moves => parts(counts.grades, [Blue, Sky, Red, Purple, Slate, Grey, Sand], |grade| {
                Some(spaced(grade.into()))
            }),
        }
    }
}

/// `3 x won, 1 drawn`, without the counts that are 0. `None` if all are.
pub fn listed<K: AsRef<str>>(counts: impl IntoIterator<Item = (K, u64)>) -> Option<String> {
    let items = counts.into_iter().filter(|&(_, count)| count > 0);
    let items: Vec<_> = items.map(|(name, count)| format!("{} {}", grouped(count), name.as_ref())).collect();
    (!items.is_empty()).then(|| items.join(", "))
}

/// `1 title or comment, 2 empty`, or `None` if no line was skipped.
pub fn skipped_lines(Skipped { notes, empty, headers }: Skipped) -> Option<String> {
    listed([
        (agree(notes, "title or comment", "titles or comments"), notes),
        ("empty", empty),
        (agree(headers, "repeated header", "repeated headers"), headers),
    ])
}

/// What was read but is not among the rows, or not among those written.
pub fn set_aside(summary: &Summary) -> [(&'static str, Option<String>); 2] {
    [
        ("Skipped lines", skipped_lines(summary.skipped)),
        ("Left out", (summary.left_out > 0).then(|| counted(summary.left_out, "row"))),
    ]
}

/// How the games ended, such as `3 won by x, 1 drawn`.
pub fn endings(counts: &Counts) -> Option<String> {
    let GameResults { wins, draws, losses, unfinished } = counts.play?.results?;
    listed([("won by x", wins), ("won by o", losses), ("drawn", draws), ("unfinished", unfinished)])
}

/// A part for each kind that `name` accepts. They take the `tones` in order.
fn parts<K: EnumArray<u64>, const TONES: usize>(
    counts: Option<EnumMap<K, u64>>,
    tones: [Tone; TONES],
    name: impl Fn(K) -> Option<String>,
) -> Vec<Part> {
    let named = counts.into_iter().flatten().filter_map(|(kind, rows)| Some((name(kind)?, rows)));
    named.zip(tones.into_iter().cycle()).map(|((name, rows), tone)| Part { name, tone, rows }).collect()
}
