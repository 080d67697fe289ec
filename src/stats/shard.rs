//! The counts of some rows, with all that is needed to join them exactly to those of other rows.

use super::conflicts::Conflicts;
use super::examples::{Examples, MAX_EXAMPLES};
use super::{Distinct, Example, Finding, Matches, Positions, Summary};

pub(crate) struct Shard {
    /// The figures that are plain sums.
    pub summary: Summary,
    pub positions: Option<Positions>,
    pub(super) examples: Examples,
    pub(super) conflicts: Option<Conflicts>,
}

impl Shard {
    /// Adds other rows of the same inputs.
    pub fn add(mut self, other: Shard) -> Shard {
        self.summary.add_counts(&other.summary);
        self.examples.add(other.examples);
        self.positions.iter_mut().zip(other.positions).for_each(|(own, other)| own.add(other));
        self.conflicts.iter_mut().zip(other.conflicts).for_each(|(own, other)| own.add(other));
        self
    }

    /// The summary, with the figures that depend on all rows at once.
    pub fn finish(self) -> Summary {
        let Shard { mut summary, mut examples, positions, conflicts } = self;
        if let Some(positions) = positions {
            let ((boards, exact), (classes, symmetric)) =
                (positions.exact.count(), positions.classes.count());
            let legal = summary.counts.legal();
            summary.distinct = Some(Distinct { boards, classes });
            summary.duplicates = Some(Matches { exact: legal - exact, symmetric: legal - symmetric });
        }
        if let Some(conflicts) = conflicts.map(Conflicts::finish) {
            summary.conflicting_labels = Some(conflicts.len() as u64);
            for (board, verdict, place) in conflicts.into_iter().take(MAX_EXAMPLES) {
                let example = || Example::of_board(board, summary.rules.game.size(), verdict, place);
                examples.offer(Finding::ConflictingLabels, (board, verdict.to_move), example);
            }
        }
        summary.examples = examples.into_map();
        summary
    }
}
