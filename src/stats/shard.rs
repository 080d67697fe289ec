//! The counts of some rows, with all that is needed to join them exactly to those of other rows.

use foldhash::HashMap;

use super::examples::{Examples, MAX_EXAMPLES};
use super::{Distinct, Example, Finding, Matches, Positions, Summary};
use crate::audit::Results;
use crate::game::{Board, Player};
use crate::verdict::Verdict;

/// The results that all labels of a position admit, and the first row that has it.
pub(super) type Agreement = (Results, (usize, u64), Verdict);

#[derive(Default)]
pub(super) struct Agreements(pub HashMap<(Board, Option<Player>), Agreement>);

impl Agreements {
    pub fn add(&mut self, position: (Board, Option<Player>), agreement: Agreement) {
        let known = self.0.entry(position).or_insert(agreement);
        (known.0, known.1) = (known.0.common_with(agreement.0), known.1.min(agreement.1));
    }
}

pub(crate) struct Shard {
    /// The figures that are plain sums.
    pub summary: Summary,
    pub positions: Option<Positions>,
    pub(super) examples: Examples,
    pub(super) agreements: Agreements,
}

impl Shard {
    /// Adds other rows of the same inputs.
    pub fn add(mut self, other: Shard) -> Shard {
        self.summary.add_counts(&other.summary);
        self.examples.add(other.examples);
        if let (Some(own), Some(other)) = (&mut self.positions, other.positions) {
            own.add(other);
        }
        self.agreements.0.reserve(other.agreements.0.len());
        other
            .agreements
            .0
            .into_iter()
            .for_each(|(position, agreement)| self.agreements.add(position, agreement));
        self
    }

    /// The summary, with the figures that depend on all rows at once.
    pub fn finish(self) -> Summary {
        let Shard { mut summary, mut examples, positions, agreements } = self;
        if let Some(positions) = positions {
            let ((boards, exact), (classes, symmetric)) =
                (positions.exact.count(), positions.classes.count());
            let legal = summary.counts.legal();
            summary.distinct = Some(Distinct { boards, classes });
            summary.duplicates = Some(Matches { exact: legal - exact, symmetric: legal - symmetric });

            let mut conflicts: Vec<_> =
                agreements.0.into_iter().filter(|(_, (admitted, ..))| admitted.is_empty()).collect();
            summary.conflicting_labels = summary.counts.labels.map(|_| conflicts.len() as u64);
            conflicts.sort_by_key(|&(_, (_, place, _))| place);
            for (position, (_, place, verdict)) in conflicts.into_iter().take(MAX_EXAMPLES) {
                examples.offer(Finding::ConflictingLabels, position, || {
                    Example::of_board(position.0, summary.rules.game.size(), verdict, place)
                });
            }
        }
        summary.examples = examples.into_map();
        summary
    }
}
