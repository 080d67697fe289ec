//! The summary of some rows, in a form that can be merged exactly with that of other rows.

use super::conflicts::Conflicts;
use super::{Distinct, Example, Finding, Matches, Positions, Summary};

pub(crate) struct PartialSummary {
    /// The examples, and the figures that are plain sums.
    pub summary: Summary,
    /// What the figures that depend on all rows at once are worked out from.
    pub positions: Option<Positions>,
    pub(super) conflicts: Option<Conflicts>,
}

impl PartialSummary {
    /// Adds other rows of the same inputs.
    pub fn merge(mut self, other: PartialSummary) -> PartialSummary {
        self.summary.add(other.summary);
        if let (Some(own), Some(other)) = (&mut self.positions, other.positions) {
            own.merge(other);
        }
        if let (Some(own), Some(other)) = (&mut self.conflicts, other.conflicts) {
            own.merge(other);
        }
        self
    }

    /// The summary, once there are no more rows.
    pub fn finish(self) -> Summary {
        let PartialSummary { mut summary, positions, conflicts } = self;
        if let Some(positions) = positions {
            let ([exact, classes], legal) = (positions.count(), summary.counts.legal());
            summary.distinct = Some(Distinct { boards: exact.boards, classes: classes.boards });
            summary.duplicates =
                Some(Matches { exact: legal - exact.positions, symmetric: legal - classes.positions });
        }
        if let Some(conflicts) = conflicts.map(Conflicts::finish) {
            summary.conflicting_labels = Some(conflicts.len() as u64);
            for (board, verdict, place) in conflicts.into_iter().take(summary.examples_kept()) {
                let example = Example::of_board(board, summary.rules.game.size(), verdict, place);
                summary.examples.entry(Finding::ConflictingLabels).or_default().push(example);
            }
        }
        summary.examples.values_mut().flatten().for_each(|example| example.offset = 0);
        summary.lost_games.iter_mut().for_each(|game| game.offset = 0);
        summary
    }
}
