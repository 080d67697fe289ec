//! Which groups a report shows, in what order and by what names.

use std::cmp::{Ordering, Reverse};

use super::model::Section;
use super::prose::value;
use crate::stats::{Counts, Rate, Summary, split_values};
use crate::text::{excerpt, grouped};

/// The most groups, or inputs, that are listed in full.
pub const MAX_LISTED: usize = 50;
/// How many are listed when there are more than that.
pub const LISTED_OF_MANY: usize = 15;
/// How many of the best are listed instead, if they are ranked, and how many of the worst.
const LISTED_AT_EACH_END: usize = 10;

pub struct Group<'a> {
    /// Its key in the summary.
    pub name: &'a str,
    /// One for each column.
    pub values: Vec<String>,
    pub counts: &'a Counts,
    /// By error rate, among all groups.
    pub rank: Option<usize>,
}

impl Group<'_> {
    pub fn label(&self) -> String {
        label(&self.values)
    }
}

pub fn label(values: &[String]) -> String {
    values.iter().map(|text| value(&excerpt(text.as_bytes()))).collect::<Vec<_>>().join(", ")
}

/// Every group that has counts of its own, with numbers in their order.
pub fn all(summary: &Summary) -> Vec<Group<'_>> {
    let columns = summary.rules.group_names().len();
    let groups = summary.groups.iter().flat_map(|groups| &groups.values);
    let mut all: Vec<_> = groups
        .map(|(name, counts)| Group { name, values: split_values(name, columns), counts, rank: None })
        .collect();
    let number = |text: &str| text.parse().unwrap_or(f64::INFINITY);
    let compare =
        |(one, other): (&String, &String)| number(one).total_cmp(&number(other)).then(one.cmp(other));
    all.sort_by(|one, other| {
        one.values.iter().zip(&other.values).map(compare).fold(Ordering::Equal, Ordering::then)
    });
    all
}

/// The groups that a report for people lists: all of them or, of many, the best and the worst. Many that can't be
/// ranked are cut to the largest.
pub struct GroupList<'a> {
    /// The names of the columns.
    pub heading: String,
    /// In the order of their ranks, if they have any.
    pub listed: Vec<Group<'a>>,
    /// The rows of no listed group.
    others: Counts,
    /// How many listed groups come before those.
    others_at: usize,
    /// Says what was left off, if any group was.
    pub note: Option<String>,
}

impl GroupList<'_> {
    pub fn of(summary: &Summary) -> Option<GroupList<'_>> {
        let (mut listed, names) = (all(summary), summary.rules.group_names());
        let mut others = summary.groups.as_ref()?.others.clone();
        // The steps of a scale, such as plies, are better left in order.
        let is_number = |text: &String| text.is_empty() || text.parse::<f64>().is_ok();
        let is_scale = names.iter().enumerate().any(|(column, name)| {
            !name.ends_with("agent") && listed.iter().all(|group| is_number(&group.values[column]))
        });
        // An opponent's group holds the moves made against it, so the weakest would come first.
        let has_opponents = names.iter().any(|name| name.ends_with("opponent"));
        let ranked = if is_scale || has_opponents { 0 } else { rank(&mut listed) };

        let (mut others_at, mut note) = (listed.len(), None);
        if listed.len() > MAX_LISTED {
            let all = grouped(listed.len() as u64);
            let mut unlisted = Vec::new();
            let chosen = if ranked > 2 * LISTED_AT_EACH_END {
                others_at = LISTED_AT_EACH_END;
                unlisted.extend(listed.drain(ranked..));
                unlisted.extend(listed.drain(others_at..ranked - LISTED_AT_EACH_END));
                format!("{LISTED_AT_EACH_END} best and the {LISTED_AT_EACH_END} worst")
            } else if ranked > 0 {
                others_at = ranked;
                unlisted.extend(listed.drain(ranked..));
                format!("{ranked} that could go wrong,")
            } else {
                others_at = LISTED_OF_MANY;
                listed.sort_by_key(|group| Reverse(group.counts.rows));
                unlisted.extend(listed.drain(others_at..));
                format!("{LISTED_OF_MANY} largest")
            };
            unlisted.iter().for_each(|group| others.add(group.counts));
            note = Some(format!("The {chosen} of the {all} groups in the CSV and JSON reports."));
        }
        Some(GroupList { heading: label(names), listed, others, others_at, note })
    }

    pub fn is_ranked(&self) -> bool {
        self.listed.iter().any(|group| group.rank.is_some())
    }

    /// Adds the note on unlisted groups to the first section.
    pub fn with_note(&self, mut sections: Vec<Section>) -> Vec<Section> {
        if let (Some(first), Some(note)) = (sections.first_mut(), &self.note) {
            first.note = Some(first.note.as_ref().map_or(note.clone(), |own| format!("{own} {note}")));
        }
        sections
    }

    /// Each listed group with its rank and its label, and one line for all other rows.
    pub fn lines(&self) -> Vec<(Option<usize>, String, &Counts)> {
        let mut lines = Vec::from_iter(self.listed.iter().map(|it| (it.rank, it.label(), it.counts)));
        lines.insert(self.others_at, (None, "all others".into(), &self.others));
        lines
    }

    /// The same without the ranks.
    pub fn wholes(&self) -> Vec<(String, &Counts)> {
        self.lines().into_iter().map(|(_, label, counts)| (label, counts)).collect()
    }
}

/// Sorts groups from the least error rate, and returns how many get a rank. Equal rates share one. A group that
/// could not go wrong has no rate, and goes last.
fn rank(groups: &mut [Group]) -> usize {
    let share = |group: &Group| Rate::of_errors(group.counts).map_or(f64::INFINITY, Rate::share);
    groups.sort_by(|one, other| share(one).total_cmp(&share(other)));
    let shares = Vec::from_iter(groups.iter().map(share).filter(|share| share.is_finite()));
    if shares.len() < 2 {
        return 0;
    }
    for (group, own) in groups.iter_mut().zip(&shares) {
        group.rank = Some(1 + shares.partition_point(|other| other < own));
    }
    shares.len()
}
