//! Summaries of shards, saved as JSON and merged into the summary of the whole.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::counts::{add_each, add_if_both};
use super::examples::MAX_EXAMPLES;
use super::{Counts, Example, Rules, Summary};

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
    #[error("the summaries were made under different rules: {0}")]
    RulesDiffer(String),
}

impl Summary {
    /// Reads a saved summary of this or any earlier release.
    pub fn from_json(json: &[u8]) -> Result<Summary, MergeError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let Version { format } = serde_json::from_slice(json)?;
        if format > Summary::FORMAT {
            return Err(MergeError::NewerFormat(format));
        }
        let summary: Summary = serde_json::from_slice(json)?;
        let adds_up = |counts: &Counts| {
            counts.status.values().map(|&rows| u128::from(rows)).sum::<u128>() == counts.rows.into()
        };
        let groups = summary.groups.iter().flat_map(|groups| groups.values.values().chain([&groups.others]));
        let is_consistent = groups.chain(summary.by_marks.values()).chain([&summary.counts]).all(adds_up)
            && summary.examples.values().flatten().all(|example| example.input < summary.inputs.len());
        if is_consistent { Ok(summary) } else { Err(MergeError::Inconsistent) }
    }

    /// Adds the rows of `other`, which come after these. Figures that depend on which boards the two
    /// have in common can't be known, and become `None`.
    pub fn merge(&mut self, other: &Summary) -> Result<(), MergeError> {
        if let Some(difference) = difference(&self.rules, &other.rules) {
            return Err(MergeError::RulesDiffer(difference));
        }
        for (finding, theirs) in &other.examples {
            let renumbered = theirs
                .iter()
                .map(|example| Example { input: example.input + self.inputs.len(), ..example.clone() });
            let examples = self.examples.entry(*finding).or_default();
            examples.extend(renumbered);
            examples.truncate(MAX_EXAMPLES);
        }
        self.inputs.extend_from_slice(&other.inputs);
        self.add_counts(other);
        (self.distinct, self.duplicates, self.conflicting_labels) = (None, None, None);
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

/// The first rule that differs, in words.
fn difference(own: &Rules, other: &Rules) -> Option<String> {
    let [Ok(Value::Object(own)), Ok(other)] = [own, other].map(serde_json::to_value) else { return None };
    let (name, value) = own.iter().find(|&(name, value)| other[name] != *value)?;
    Some(crate::text::printable(&format!("{name} is {value} in one and {} in another", other[name])))
}
