//! Numbers of rows by kind.

use std::collections::BTreeMap;

use enum_map::{EnumArray, EnumMap};
use serde::{Deserialize, Deserializer};

use super::add::{add_if_both, add_kinds};
use super::{GameResults, PlayCounts};
use crate::audit::{Grade, LabelCheck};
use crate::game::Outcome;
use crate::verdict::{Reason, Status};

/// How many rows there are of each kind. What was not worked out is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Counts {
    /// All of them.
    pub rows: u64,
    /// By status.
    pub status: EnumMap<Status, u64>,
    /// The illegal and unreadable rows, by reason.
    #[serde(deserialize_with = "read_reasons")]
    pub reasons: EnumMap<Reason, u64>,
    /// The legal rows, by the result of perfect play.
    pub outcome: Option<EnumMap<Outcome, u64>>,
    /// The legal rows, by how their labels fared.
    pub labels: Option<EnumMap<LabelCheck, u64>>,
    /// The legal rows, by the grades of their moves.
    pub grades: Option<EnumMap<Grade, u64>>,
    /// The chances and the kinds of blunder among those moves. A summary of format 1 may lack it.
    pub play: Option<PlayCounts>,
}

/// A summary of format 1 lacks the reasons of gravity.
fn read_reasons<'de, D: Deserializer<'de>>(deserializer: D) -> Result<EnumMap<Reason, u64>, D::Error> {
    Ok(BTreeMap::<Reason, u64>::deserialize(deserializer)?.into_iter().collect())
}

/// Whether a row has a finding: the one test behind `--keep findings`, `--keep clean` and `--strict`.
#[inline]
pub(crate) fn has_finding(status: Status, label: Option<LabelCheck>, grade: Option<Grade>) -> bool {
    !status.is_legal()
        || !matches!(label, None | Some(LabelCheck::Right))
        || !matches!(grade, None | Some(Grade::Best | Grade::Slow))
}

impl Counts {
    /// The rows whose boards real play reaches.
    pub fn legal(&self) -> u64 {
        self.rows - self.status[Status::Illegal] - self.status[Status::Unreadable]
    }

    /// Whether any of the rows has a finding.
    pub(super) fn has_findings(&self) -> bool {
        fn occurring<K: EnumArray<u64>>(counts: Option<EnumMap<K, u64>>) -> impl Iterator<Item = K> {
            counts.into_iter().flatten().filter(|&(_, rows)| rows > 0).map(|(key, _)| key)
        }
        occurring(Some(self.status)).any(|status| has_finding(status, None, None))
            || occurring(self.labels).any(|label| has_finding(Status::InPlay, Some(label), None))
            || occurring(self.grades).any(|grade| has_finding(Status::InPlay, None, Some(grade)))
    }

    pub(crate) fn add(&mut self, other: &Counts) {
        self.rows += other.rows;
        add_kinds(&mut self.status, &other.status);
        add_kinds(&mut self.reasons, &other.reasons);
        add_if_both(&mut self.outcome, &other.outcome, add_kinds);
        add_if_both(&mut self.labels, &other.labels, add_kinds);
        add_if_both(&mut self.grades, &other.grades, add_kinds);
        add_if_both(&mut self.play, &other.play, PlayCounts::add);
    }

    /// With the figures of whole games, if moves are graded.
    pub(super) fn with_games(self, games: u64, results: GameResults) -> Counts {
        let play = self.play.map(|play| PlayCounts { games: Some(games), results: Some(results), ..play });
        Counts { play, ..self }
    }

    /// Drops the figures that `whole` lacks.
    pub(super) fn keep_figures_of(&mut self, whole: &Counts) {
        self.play = self.play.zip(whole.play).map(|(own, whole)| PlayCounts {
            games: whole.games.and(own.games),
            results: whole.results.and(own.results),
            ..own
        });
    }
}
