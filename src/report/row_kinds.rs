//! The ways that rows are told apart, and what each kind is called.

use enum_map::{EnumArray, EnumMap};

use super::model::{Part, Tone, Tone::*};
use super::prose::spaced;
use crate::game::Outcome;
use crate::stats::Counts;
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

/// A part for each kind that `name` accepts. They take the `tones` in order.
fn parts<K: EnumArray<u64>, const TONES: usize>(
    counts: Option<EnumMap<K, u64>>,
    tones: [Tone; TONES],
    name: impl Fn(K) -> Option<String>,
) -> Vec<Part> {
    let named = counts.into_iter().flatten().filter_map(|(kind, rows)| Some((name(kind)?, rows)));
    named.zip(tones.into_iter().cycle()).map(|((name, rows), tone)| Part { name, tone, rows }).collect()
}
