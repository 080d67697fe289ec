//! Summaries of shards, saved as JSON and merged into the summary of the whole.

use std::collections::BTreeMap;

use super::counts::{add_each, add_if_both};
use super::examples::MAX_EXAMPLES;
use super::{Counts, Example, Finding, Summary, rules};

/// Why summaries can't be read or merged.
#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    /// It isn't the JSON of a summary.
    #[error("not a summary from `inarow stats --format json`")]
    NotASummary(#[from] serde_json::Error),
    /// It is from a later release.
    #[error("the summary has format {0}, but this release of inarow reads up to {max}", max = Summary::FORMAT)]
    NewerFormat(u32),
    /// Its counts contradict each other.
    #[error("the summary's counts don't add up")]
    Inconsistent,
    /// The shards were judged in different ways.
    #[error("{flag} is {here} here, but {before} in the shards before. Count them all with the same {flag}")]
    RulesDiffer {
        /// The flag that sets the rule, whether or not it was given.
        flag: &'static str,
        /// Its setting in the summary that is added to.
        before: String,
        /// Its setting in the one that is added.
        here: String,
    },
    /// The shards were compared with different files of this one name.
    #[error("--against {0} held other positions here than for the shards before")]
    AgainstChanged(String),
}

impl Summary {
    /// Adds the rows of `other`, which come after these. Figures that depend on which boards the two
    /// have in common can't be known, and become `None`.
    pub fn merge(&mut self, other: &Summary) -> Result<(), MergeError> {
        self.rules = rules::shared(self, other)?;
        for (finding, theirs) in &other.examples {
            let renumbered = theirs
                .iter()
                .map(|example| Example { input: example.input + self.inputs.len(), ..example.clone() });
            let examples = self.examples.entry(*finding).or_default();
            // As in one run, a board or a value that can't be understood is shown once.
            let is_alike = |one: &Example, other: &Example| match finding {
                Finding::Unreadable => false,
                Finding::UnreadableLabel | Finding::UnreadableMove => one.value == other.value,
                _ => one.board == other.board,
            };
            for example in renumbered {
                if examples.len() < MAX_EXAMPLES && !examples.iter().any(|known| is_alike(known, &example)) {
                    examples.push(example);
                }
            }
        }
        self.inputs.extend_from_slice(&other.inputs);
        self.add_counts(other);
        (self.distinct, self.duplicates, self.conflicting_labels) = (None, None, None);
        self.examples.remove(&Finding::ConflictingLabels);
        Ok(())
    }

    /// Adds every figure that is a plain count of rows or lines.
    pub(super) fn add_counts(&mut self, other: &Summary) {
        self.counts.add(&other.counts);
        add_by_key(&mut self.by_marks, &other.by_marks, Counts::add);
        add_if_both(&mut self.win_in, &other.win_in, |own, other| {
            add_by_key(own, other, |own, other| *own += other)
        });
        add_if_both(&mut self.moves, &other.moves, |own, other| {
            add_each(&mut own.best, &other.best);
            add_if_both(&mut own.played, &other.played, |own, other| add_each(own, other));
        });
        add_if_both(&mut self.overlap, &other.overlap, |own, other| {
            own.exact += other.exact;
            own.symmetric += other.symmetric;
        });
        add_if_both(&mut self.groups, &other.groups, |own, other| own.add(other));
        self.assumed_mover += other.assumed_mover;
        self.legal_with_other_starter += other.legal_with_other_starter;
        self.skipped.notes += other.skipped.notes;
        self.skipped.empty += other.skipped.empty;
        self.skipped.headers += other.skipped.headers;
        self.left_out += other.left_out;
    }
}

pub(super) fn add_by_key<K: Ord + Clone, V: Clone>(
    own: &mut BTreeMap<K, V>,
    other: &BTreeMap<K, V>,
    add: impl Fn(&mut V, &V),
) {
    for (key, value) in other {
        own.entry(key.clone()).and_modify(|own| add(own, value)).or_insert_with(|| value.clone());
    }
}
