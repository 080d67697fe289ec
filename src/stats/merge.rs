//! Merging the summaries of parts into that of the whole.

use super::add::{add_by_key, add_each, add_if_both};
use super::examples::add_examples;
use super::shared_rules::shared_rules;
use super::{Counts, Finding, MergeError, Summary};

impl Summary {
    /// Adds the rows of `other`, which come after these. Figures that depend on which boards the two
    /// have in common can't be known, and become `None`.
    pub fn merge(&mut self, other: &Summary) -> Result<(), MergeError> {
        self.rules = shared_rules(self, other)?;
        let mut other = other.clone();
        other.examples.values_mut().flatten().for_each(|example| example.input += self.inputs.len());
        other.lost_games.iter_mut().for_each(|game| game.input += self.inputs.len());
        self.inputs.append(&mut other.inputs);
        self.add(other);
        (self.distinct, self.duplicates, self.conflicting_labels) = (None, None, None);
        // If one summary lacks `play`, so does the total. A group that only the other has must lose it too.
        let groups = self.groups.iter_mut().flat_map(|groups| groups.values.values_mut());
        groups.chain(self.by_marks.values_mut()).for_each(|counts| counts.keep_figures_of(&self.counts));
        self.examples.remove(&Finding::ConflictingLabels);
        Ok(())
    }

    /// Adds the examples of other rows, and every figure that is a plain count. Threads, parts of a
    /// frame and saved summaries all merge through this.
    pub(super) fn add(&mut self, other: Summary) {
        // Only so many are sure to be the right ones.
        self.max_examples = self.max_examples.min(other.max_examples);
        let max = self.examples_kept();
        add_examples(&mut self.examples, other.examples, max);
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
        self.add_lost_games(other.lost_games);
        self.assumed_mover += other.assumed_mover;
        self.legal_with_other_starter += other.legal_with_other_starter;
        self.skipped.add(other.skipped);
        self.left_out += other.left_out;
    }
}
